package secrets

import (
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/redact"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/addrs"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/rawjson"
)

// No search can find a secret that has been through base64gzip, upper or split. Terraform hides such a result only
// while the secret has its mark. Where the mark is lost, the source shows which arguments the result can reach, and
// their values become secrets themselves, less what the files spell out.

// addTransformed also drops from c.keys those that the files spell out.
func (p Plan) addTransformed(c *collection, resources []Resource) {
	if p.Origin.Source == nil {
		return
	}
	tree, err := p.Origin.Source()
	if err != nil {
		return
	}
	transformations := tree.Transformations()
	if len(transformations)+len(c.keys) == 0 {
		return
	}
	written := writtenTexts(append(tree.Literals(), p.Public...))
	maps.DeleteFunc(c.keys, func(key string, _ bool) bool { return written[key] })

	instances := map[string][]Change{}
	for _, r := range resources {
		block := addrs.WithoutKeys(r.Address)
		instances[block] = append(instances[block], r.Change)
	}
	known, hasPart := c.finder(), c.partFinder()
	addKey := func(key string) {
		if !written[key] && hasPart(key) {
			c.addTraced(key)
		}
	}
	for _, t := range transformations {
		if !c.holdsSecret(t.Sources, instances) {
			continue
		}
		isCopy := func(text string) bool { return t.OnlyTemplates && known.AppearIn(text) }
		for _, message := range p.Messages[t.Block] {
			if !written[message] {
				c.add(message)
			}
		}
		changes, path := instances[t.Block], t.Path
		if t.Block == "" {
			changes, path = []Change{p.Outputs[path[0]]}, nil
		}
		for _, change := range changes {
			for _, value := range slices.Concat(valuesAt(change.Before, path), valuesAt(change.After, path)) {
				eachKey(value, addKey)
				for text := range textsIn(value, rawjson.Everything) {
					c.addUnwritten(text, written, isCopy)
				}
			}
		}
	}
}

// holdsSecret reports whether the plan bears out that one of the sources is a secret.
func (c *collection) holdsSecret(sources config.SecretSources, instances map[string][]Change) bool {
	isSensitive := func(read config.Reading) bool {
		return slices.ContainsFunc(instances[read.Address], func(change Change) bool { return IsMarked(read, change.Sensitive) })
	}
	return sources.HasSecret(isSensitive, func(read config.Reading) bool { return c.hiddenOutputs[read] })
}

// IsMarked reports whether anything of what is read from a resource is sensitive, by the resource's mask.
func IsMarked(read config.Reading, sensitive *rawjson.Mask) bool {
	return sensitive != nil && (read.Name == "" || sensitive.Part(read.Name) != nil)
}

// addUnwritten adds each line of a text that is neither written in the files nor an identifier.
func (c *collection) addUnwritten(text string, written map[string]bool, isCopy func(text string) bool) {
	if redact.IsJSON(text) || isCopy(text) {
		return
	}
	for _, line := range linesOf(text) {
		if !written[line] && !isIdentifier(line) {
			c.addTraced(line)
		}
	}
}

// writtenTexts returns the lines of the strings, the numbers and the keys in the values.
func writtenTexts(values []cty.Value) map[string]bool {
	texts, lines := newCollection(), map[string]bool{}
	texts.addValues(values)
	for text := range texts.values {
		for _, line := range linesOf(text) {
			lines[line] = true
		}
	}
	return lines
}

// valuesAt follows a path through objects, and through the lists of nested blocks between them.
func valuesAt(value rawjson.Value, path []string) (values []rawjson.Value) {
	switch {
	case value.IsNull():
	case len(path) == 0:
		values = append(values, value)
	case value[0] == '[':
		for _, element := range value.Elements() {
			values = append(values, valuesAt(element, path)...)
		}
	default:
		values = valuesAt(value.Member(path[0]), path[1:])
	}
	return values
}
