package examples_test

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"
)

const repositoryURL = "https://github.com/terraformproviderassert/terraform-provider-assert"

var (
	// registryPage matches the pages that a registry shows.
	registryPage = regexp.MustCompile(`^docs/(index|(guides|resources|data-sources|ephemeral-resources|functions)/[^/]+)\.md$`)
	// registryTarget matches those that a relative link reaches on both. Each registry drops the .md. OpenTofu's has no
	// pages for ephemeral resources, and neither has one named index.
	registryTarget = regexp.MustCompile(`^docs/(guides|resources|data-sources|functions)/[^/]+\.md$`)
	ownURL         = regexp.MustCompile(`^` + regexp.QuoteMeta(repositoryURL) + `/(?:blob|tree)/main/(.*)`)
	frontMatter    = regexp.MustCompile(`(?s)^---\n.*?\n---\n`)
	notInAnchor    = regexp.MustCompile(`[^\pL\pN_ -]`)
)

// linksAndAnchors returns where a page's links lead, and the anchors of its headings.
func linksAndAnchors(page string) (links, anchors []string) {
	source := []byte(frontMatter.ReplaceAllString(page, ""))
	document := goldmark.New(goldmark.WithExtensions(extension.GFM)).Parser().Parse(text.NewReader(source))
	_ = ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		switch node := node.(type) {
		case *ast.Link:
			links = append(links, string(node.Destination))
		case *ast.Image:
			links = append(links, string(node.Destination))
		case *ast.Heading:
			title := notInAnchor.ReplaceAllString(strings.ToLower(string(node.Lines().Value(source))), "")
			anchors = append(anchors, strings.ReplaceAll(title, " ", "-"))
		}
		return ast.WalkContinue, nil
	})
	for _, match := range regexp.MustCompile(`<a id="([^"]+)"`).FindAllStringSubmatch(page, -1) {
		anchors = append(anchors, match[1])
	}
	return links, anchors
}

// checkLink takes the page's path from the top of the repository. It trusts links to other sites.
func checkLink(page, link string) error {
	own := ownURL.FindStringSubmatch(link)
	if own != nil {
		link = own[1]
	}
	parsed, err := url.Parse(link)
	if err != nil || parsed.IsAbs() {
		return err
	}
	target := path.Join(path.Dir(page), parsed.Path)
	switch {
	case own != nil:
		target = parsed.Path
	case parsed.Path == "":
		target = page
	case !registryPage.MatchString(page):
	// The address of the front page ends in "docs" with no slash, so a relative link starts a folder too high.
	case page == "docs/index.md" || !registryTarget.MatchString(target):
		return fmt.Errorf("it is dead on a registry, so write %s/blob/main/%s", repositoryURL, target)
	}
	file := filepath.Join("..", target)
	if _, err := os.Stat(file); err != nil || parsed.Fragment == "" {
		return err
	}
	content, err := os.ReadFile(file)
	if _, anchors := linksAndAnchors(strings.ReplaceAll(string(content), "\r\n", "\n")); !slices.Contains(anchors, parsed.Fragment) {
		return errors.Join(err, errors.New("there is no such heading"))
	}
	return nil
}

func TestNoLinkIsDead(t *testing.T) {
	t.Parallel()
	for file, content := range pages(t) {
		page := path.Join("examples", filepath.ToSlash(file))
		links, _ := linksAndAnchors(content)
		for _, link := range links {
			if err := checkLink(page, link); err != nil {
				t.Errorf("%s links to %s: %v", page, link, err)
			}
		}
		if registryPage.MatchString(page) && !strings.Contains(frontMatter.FindString(content), "\npage_title: ") {
			t.Errorf("%s has no page_title for the registries' menus", page)
		}
	}
}

func TestDeadLinksAreFound(t *testing.T) {
	t.Parallel()
	const guide = "docs/guides/rules.md"
	for _, dead := range [][2]string{
		{guide, "missing.md"},
		{guide, "rules"},
		{guide, "#missing"},
		{guide, "rules.md#missing"},
		{guide, "../benchmarks.md"},
		{guide, "../index.md"},
		{guide, "../ephemeral-resources/assert.md"},
		{guide, repositoryURL + "/tree/main/examples/missing"},
		{"docs/index.md", "guides/rules.md"},
		{"README.md", "docs/missing.md"},
	} {
		if checkLink(dead[0], dead[1]) == nil {
			t.Errorf("%s passed in %s", dead[1], dead[0])
		}
	}
}

func TestTheREADMEListsEveryGuide(t *testing.T) {
	t.Parallel()
	links, _ := linksAndAnchors(readText(t, "../README.md"))
	for file := range pages(t) {
		if page := path.Join("examples", filepath.ToSlash(file)); path.Dir(page) == "docs/guides" && !slices.Contains(links, page) {
			t.Errorf("README.md does not link to %s", page)
		}
	}
}
