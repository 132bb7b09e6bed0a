package expr

import (
	"github.com/hashicorp/hcl/v2"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/hclfile"
)

// Selection is what is read of an object. Nil selects nothing.
type Selection struct {
	// Whole is set if the object is used in any other way than by naming an attribute.
	Whole bool
	// Named holds what is read of each attribute that is named.
	Named map[string]*Selection
	// Source is the first step that names the object.
	Source hcl.Range
}

// Has reports whether an attribute may be read.
func (s *Selection) Has(name string) bool {
	return s != nil && (s.Whole || s.Named[name] != nil)
}

// Attribute returns what is read of an attribute that s has.
func (s *Selection) Attribute(name string) *Selection {
	var read Selection
	if named := s.Named[name]; named != nil {
		read = *named
	}
	read.Whole = read.Whole || s.Whole
	return &read
}

// add selects all of what the names at the start of steps lead to.
func (s *Selection) add(steps hcl.Traversal) {
	for _, step := range steps {
		name := hclfile.StepName(step)
		if name == "" {
			break
		}
		if s.Named == nil {
			s.Named = map[string]*Selection{}
		}
		if s.Named[name] == nil {
			s.Named[name] = &Selection{Source: step.SourceRange()}
		}
		s = s.Named[name]
	}
	s.Whole = true
}
