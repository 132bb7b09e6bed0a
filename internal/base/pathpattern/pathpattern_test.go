package pathpattern

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestPatterns(t *testing.T) {
	t.Parallel()
	top := t.TempDir()
	dir := filepath.Join(top, "root")
	glob := func(glob string) Pattern { return New(dir, "./"+GlobText(glob)) }
	wildcards := func(text string) Pattern { return FromWildcards(filepath.Join(top, text)) }
	for _, test := range []struct {
		pattern                      Pattern
		spelt, base, matches, misses string
	}{
		{New(dir, `..\a`), "a", "a", "a a/b", "ab root/a"},
		{New(dir, "a/"+AnyText+"/b"), "root/a/**/b", "root/a", "root/a/b root/a/x/y/b/c", "root/b root/a/xb"},
		{New(dir, AnyName+".json"), "root/*.json", "root", "root/a.json", "root/a/b.json"},
		{New(dir, "a/"+AnyText+"/../b"), "root/**/b", "root", "root/b root/a/x/b", "b"},
		{glob("**/*.y{a,}ml"), "root/**/*.y*ml", "root", "root/a.yml root/a/b.yaml", "root/a.json"},
		{glob("{a/b,c}.txt"), "root/**.txt", "root", "root/a/b.txt root/c.txt", "c.txt"},
		{glob("{../a,b}.txt"), "****.txt", ".", "a.txt root/b.txt", "a.json"},
		{wildcards("a/*/b"), "a/**/b", "a", "a/x/b a/x/y/b/c", "a/b"},
		{wildcards("a/**/*.yaml"), "a/**/**.yaml", "a", "a/x.yaml a/x/y.yaml", "x.yaml"},
	} {
		p := test.pattern
		if p.String() != filepath.ToSlash(top)+"/"+test.spelt || p.Base != filepath.Join(top, test.base) {
			t.Errorf("got %s below %s, want %s below %s", p, p.Base, test.spelt, test.base)
		}
		if p.IsLiteral() == strings.Contains(test.spelt, "*") {
			t.Errorf("%s: IsLiteral is %t", p, p.IsLiteral())
		}
		for files, want := range map[string]bool{test.matches: true, test.misses: false} {
			for file := range strings.FieldsSeq(files) {
				if p.Matches(filepath.Join(top, file)) != want {
					t.Errorf("%s matches %s: want %t", p, file, want)
				}
			}
		}
	}
}

func TestAnUnknownStartMayBeAnywhere(t *testing.T) {
	t.Parallel()
	p := New(t.TempDir(), AnyText+"/a.json")
	if elsewhere := t.TempDir(); p.Base != "" || !p.Matches(filepath.Join(elsewhere, "a.json")) || p.Matches(elsewhere) {
		t.Errorf("got %s below %q", p, p.Base)
	}
}
