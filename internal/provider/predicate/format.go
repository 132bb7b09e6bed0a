package predicate

import (
	"errors"
	"io"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"go.yaml.in/yaml/v3"
)

func formatPredicates() []Predicate {
	return []Predicate{
		{
			Name: "valid_json", Meaning: "a string is valid JSON", True: `"[1, 2]"`, False: `"{ a: 1 }"`,
			Parameters: []Parameter{subject("json", String)},
			decide:     ofOne(isJSON),
		},
		{
			Name: "valid_yaml", Meaning: "a string is valid YAML", True: `"ports: [80, 443]"`,
			False: `"ports: [80, 443"`,
			Notes: "Each document must be a mapping, a list or empty. " +
				"A lone scalar gives `false`, because nearly any text is one.",
			Parameters: []Parameter{subject("yaml", String)},
			decide:     ofOne(isYAML),
		},
		{
			Name: "expired", Meaning: "a time has passed", True: `"2020-01-01T00:00:00Z"`,
			False: `"2999-01-01T00:00:00Z"`,
			Notes: "It reads the clock in plan and again in apply, and Terraform refuses an apply in which the " +
				"answer has changed. For an answer that holds for the whole run, " +
				"compare with `plantimestamp()` through `timecmp`.",
			Parameters: []Parameter{{Name: "timestamp", Kind: String, Description: "A time in RFC 3339 format. " +
				"Any other text is an error."}},
			decide: func(args arguments) (Answer, error) {
				moment, err := time.Parse(time.RFC3339, args.text(0))
				if err != nil {
					return Undecided, argumentError(0, `must be a time in RFC 3339 format, `+
						`such as "2030-01-31T12:00:00Z"`)
				}
				return answer(moment.Before(time.Now())), nil
			},
		},
	}
}

// isJSON accepts a repeated name and an escape for half a character, as Terraform's jsondecode does.
func isJSON(text string) bool {
	return jsontext.Value(text).IsValid(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
}

// isYAML reads nodes and not values, because the library compares each key of a mapping with every other.
func isYAML(text string) bool {
	decoder := yaml.NewDecoder(strings.NewReader(text))
	for {
		var document yaml.Node
		if err := decoder.Decode(&document); err != nil {
			return errors.Is(err, io.EOF)
		}
		for _, top := range document.Content {
			if top.Kind == yaml.ScalarNode && top.ShortTag() != "!!null" || !isWellFormed(top) {
				return false
			}
		}
	}
}

// isWellFormed checks what the parser does not: that each scalar fits its tag, and that no key is repeated.
func isWellFormed(node *yaml.Node) bool {
	if node.Kind == yaml.ScalarNode {
		return node.Decode(new(any)) == nil
	}
	keys := map[string]bool{}
	for i, child := range node.Content {
		if node.Kind == yaml.MappingNode && i%2 == 0 && child.Kind == yaml.ScalarNode {
			if keys[child.Value] {
				return false
			}
			keys[child.Value] = true
		}
		if !isWellFormed(child) {
			return false
		}
	}
	return true
}
