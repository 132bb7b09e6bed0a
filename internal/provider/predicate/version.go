package predicate

import (
	"regexp"
	"strings"

	"github.com/hashicorp/go-version"
)

func versionPredicates() []Predicate {
	return []Predicate{{
		Name: "version_matches", Meaning: "a version satisfies a constraint", True: `"v2.39.5", ">= 2.20, < 3"`,
		False: `"2.9.0", "~> 2.20"`,
		Notes: "`~> 5` allows any 5.x. A pre-release, such as `1.2.0-rc1`, satisfies a range only if each of its " +
			"bounds is a pre-release of the same version. A vendor's suffix, as in `v1.29.3-eks-adc7111`, " +
			"counts as one, so cut it off first: `regex(\"^v?[0-9.]+\", var.cluster_version)`.",
		Parameters: []Parameter{
			{Name: "version", Kind: String, Description: "One version. A leading `v`, and space around it, " +
				"are ignored. Any other text, such as a git hash, is an error."},
			{Name: "constraint", Kind: String, Description: "A constraint as in `required_providers`, with `=`, " +
				"`!=`, `>`, `>=`, `<`, `<=` and `~>`, joined by commas."},
		},
		decide: func(args arguments) (Answer, error) {
			matches, err := VersionMatches(args.text(0), args.text(1))
			return answer(matches), err
		},
	}}
}

// majorOnly finds "~> 5". For a provider, Terraform reads that as "~> 5.0", but go-version would let 6 through.
var majorOnly = regexp.MustCompile(`(~>\s*v?\d+)\s*(,|$)`)

// versionStart keeps out a git hash or a date, which go-version would read as a major version and a pre-release.
var versionStart = regexp.MustCompile(`^v?\d+(\.\d|$)`)

// VersionMatches reports whether a version satisfies a constraint in Terraform's syntax.
// Space around the version is ignored, because it is often a command's output.
func VersionMatches(text, constraint string) (bool, error) {
	text = strings.TrimSpace(text)
	parsed, err := version.NewVersion(text)
	if err != nil || !versionStart.MatchString(text) {
		return false, argumentError(0, `must be one version, such as "1.2.3" or "v1.2"`)
	}
	constraints, err := version.NewConstraint(majorOnly.ReplaceAllString(constraint, "${1}.0${2}"))
	if err != nil {
		return false, argumentError(1, `must be a version constraint, such as ">= 1.2, < 2" or "~> 1.2"`)
	}
	return constraints.Check(parsed), nil
}
