package config

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/addrs"
)

// SecretSources lists all that reaches a value and cannot be shown to be public. It is empty for a value that is made
// only of literals, of variables that are not sensitive, and of ids and names. No address has instance keys.
type SecretSources struct {
	// Variable is set for a variable that is sensitive or ephemeral.
	Variable bool
	// Inline is set for a secret that the files make themselves, as by the function sensitive.
	Inline bool
	// Attributes are those that a provider's schema may call sensitive. The files do not say which it does.
	Attributes []Reading
	// StateOutputs are those that a terraform_remote_state has read.
	StateOutputs []Reading
	// Unread is set for a module that is not installed or has errors.
	Unread bool
}

// Reading is an attribute or an output that is read from a block. An empty Name stands for all of them.
type Reading struct{ Address, Name string }

// IsEmpty reports whether nothing secret can reach the value.
func (s SecretSources) IsEmpty() bool {
	return !s.Variable && !s.Inline && !s.Unread && len(s.Attributes)+len(s.StateOutputs) == 0
}

// HasSecret reports whether one of the sources is known to be a secret. The two functions judge what is read.
func (s SecretSources) HasSecret(isSecretAttribute, isSecretOutput func(Reading) bool) bool {
	return s.Variable || s.Inline ||
		slices.ContainsFunc(s.Attributes, isSecretAttribute) || slices.ContainsFunc(s.StateOutputs, isSecretOutput)
}

// SecretsInOutput returns what may reach an output of the root that is not sensitive. Terraform rejects such an output
// if it has a sensitive mark, so a marked secret counts only where it passes through something that can drop the mark.
func (t *Tree) SecretsInOutput(name string) SecretSources {
	search := newSecretSearch()
	search.output(secretScope{node: t, keepsMarks: true}, name)
	return search.run()
}

// SecretsInBlock returns what may reach the arguments of a resource, a data source or an action.
func (t *Tree) SecretsInBlock(address string) SecretSources {
	node, _ := t.Find(address)
	resource := t.Resource(address)
	if resource == nil {
		return SecretSources{Unread: true}
	}
	search := newSecretSearch()
	search.configuration(node, resource.Block)
	return search.run()
}

// SecretsInArgument returns what may reach one argument of a resource, a data source or an action.
func (t *Tree) SecretsInArgument(address, name string) SecretSources {
	node, _ := t.Find(address)
	resource := t.Resource(address)
	if resource == nil {
		return SecretSources{Unread: true}
	}
	search := newSecretSearch()
	search.arguments(node, resource.Block, func(other string) bool { return other == name })
	return search.run()
}

// SecretsInProviders returns what may reach the provider blocks that a resource may use. For an address that is not a
// resource's, it takes all provider blocks.
func (t *Tree) SecretsInProviders(address string) SecretSources {
	search := newSecretSearch()
	search.found.Unread = !t.eachProviderBlock(address, search.configuration)
	return search.run()
}

// eachProviderBlock visits the blocks that [Tree.SecretsInProviders] takes, and reports whether it could read them all.
func (t *Tree) eachProviderBlock(address string, visit func(*Tree, Block)) (isComplete bool) {
	names, isComplete := t.providerNames(address), true
	for node := range t.All() {
		if node.Module == nil {
			isComplete = isComplete && names != nil
			continue
		}
		for key, provider := range node.Module.Providers {
			if name, _, _ := strings.Cut(key, "."); names == nil || names[name] {
				visit(node, *provider)
			}
		}
	}
	return isComplete
}

// providerNames returns the local names of a resource's provider, in its module and in those above.
func (t *Tree) providerNames(address string) map[string]bool {
	resource := t.Resource(address)
	if resource == nil {
		return nil
	}
	names := map[string]bool{resource.ProviderName: true}
	for node, _ := t.Find(address); node.Call != nil; node = node.Parent {
		if passed := node.Call.Expression("providers"); passed != nil {
			eachReference(passed, func(provider hcl.Traversal) { names[provider.RootName()] = true })
		}
	}
	return names
}

// secretSearch follows each expression at most once in each scope.
type secretSearch struct {
	found SecretSources
	queue []secretStep
	seen  map[secretStep]bool
	// stopsAtResources keeps the search out of the arguments of the resources that it meets.
	stopsAtResources bool
	parts            int
}

type secretStep struct {
	scope secretScope
	expr  hclsyntax.Expression
}

type secretScope struct {
	node *Tree
	// forEach is what each.value comes from, or nil.
	forEach hclsyntax.Expression
	// keepsMarks is set if a sensitive mark would get from here to the output at which the search started.
	keepsMarks bool
}

func newSecretSearch() *secretSearch {
	return &secretSearch{seen: map[secretStep]bool{}}
}

func (s *secretSearch) add(scope secretScope, expr hclsyntax.Expression) {
	if step := (secretStep{scope, expr}); expr != nil && !s.seen[step] {
		s.seen[step] = true
		s.queue = append(s.queue, step)
	}
}

// addPart adds what some steps take from the value of an expression.
func (s *secretSearch) addPart(scope secretScope, expr hclsyntax.Expression, steps hcl.Traversal) {
	// A part is not remembered as an expression is, so this bounds the work on locals that name each other.
	const mostParts = 1000
	if s.parts++; len(steps) == 0 || s.parts > mostParts {
		s.add(scope, expr)
		return
	}
	s.found.Unread = s.found.Unread || len(scope.node.Module.Problems) > 0
	picker{
		reference: func(reference hcl.Traversal) { s.reference(scope, reference) },
		whole:     func(expr hclsyntax.Expression) { s.add(scope, expr) },
	}.pick(expr, steps)
}

func (s *secretSearch) run() SecretSources {
	for ; len(s.queue) > 0; s.queue = s.queue[1:] {
		scope, expr := s.queue[0].scope, s.queue[0].expr
		s.found.Unread = s.found.Unread || len(scope.node.Module.Problems) > 0
		scope.keepsMarks = scope.keepsMarks && callsIn(expr, "nonsensitive") == nil
		s.found.Inline = s.found.Inline || !scope.keepsMarks && callsIn(expr, "sensitive") != nil
		eachReference(expr, func(reference hcl.Traversal) { s.reference(scope, reference) })
	}
	return s.found
}

// configuration adds all that a block gives its provider. An argument such as password is a secret even if nothing
// secret reaches it.
func (s *secretSearch) configuration(node *Tree, block Block) {
	scope := secretScope{node: node, forEach: block.Expression("for_each")}
	eachArgument(block.Arguments(), func(name string, expr hclsyntax.Expression) {
		s.add(scope, expr)
		if isCredential(name) {
			alone := newSecretSearch()
			alone.add(scope, expr)
			s.found.Inline = s.found.Inline || alone.run().IsEmpty()
		}
	})
}

// eachArgument visits the arguments of a body and of its nested blocks.
func eachArgument(body *hclsyntax.Body, visit func(name string, expr hclsyntax.Expression)) {
	for name, attribute := range body.Attributes {
		visit(name, attribute.Expr)
	}
	for _, block := range body.Blocks {
		eachArgument(block.Body, visit)
	}
}

// reference skips the variable of a loop or of a dynamic block, whose collection is followed as a whole.
func (s *secretSearch) reference(scope secretScope, reference hcl.Traversal) {
	address, steps := SplitReference(reference)
	node, name := scope.node, StepName(reference, 1)
	switch kind := reference.RootName(); {
	case kind == "each" && name != "key":
		s.add(scope, scope.forEach)
	case kind == "local" && node.Module.Locals[name] != nil:
		s.addPart(secretScope{node: node, keepsMarks: scope.keepsMarks}, node.Module.Locals[name].Expr, steps)
	case kind == "var" && node.Module.Variables[name] != nil:
		variable := node.Module.Variables[name]
		s.found.Variable = s.found.Variable || variable.Ephemeral || variable.Sensitive && !scope.keepsMarks
		if node.Call != nil {
			caller := secretScope{node.Parent, node.Call.Expression("for_each"), scope.keepsMarks}
			s.addPart(caller, node.Call.Argument(name), steps)
		}
	case kind == "module" && node.Children[name] != nil:
		s.module(secretScope{node: node.Children[name], keepsMarks: scope.keepsMarks}, steps)
	case node.Module.Resources[address] != nil:
		if !s.stopsAtResources {
			s.resource(scope, node.Module.Resources[address], steps)
		}
	case slices.Contains([]string{"local", "var", "module", addrs.Data, addrs.Ephemeral}, kind):
		s.found.Unread = true
	}
}

func (s *secretSearch) module(inside secretScope, steps hcl.Traversal) {
	child := inside.node
	switch output := child.Call.FirstAttribute(steps); {
	case child.Module == nil && isName(output):
		s.arguments(child.Parent, child.Call.Block, isPartOfName)
	case child.Module == nil:
		s.found.Unread = true
	case output != "":
		s.output(inside, output)
	default:
		for name := range child.Module.Outputs {
			s.output(inside, name)
		}
	}
}

func (s *secretSearch) output(scope secretScope, name string) {
	output := scope.node.Module.Outputs[name]
	if output == nil {
		s.found.Unread = true
		return
	}
	s.found.Inline = s.found.Inline || output.Sensitive && !scope.keepsMarks
	s.add(scope, output.Expression("value"))
}

func (s *secretSearch) resource(scope secretScope, resource *Resource, steps hcl.Traversal) {
	path := append(resource.AttributePath(steps), "", "")
	attribute, address := path[0], scope.node.prefix()+resource.Address
	if resource.Type == "terraform_remote_state" && (attribute == "outputs" || attribute == "") {
		s.found.StateOutputs = append(s.found.StateOutputs, Reading{address, path[1]})
		s.add(secretScope{scope.node, resource.Expression("for_each"), scope.keepsMarks}, resource.Argument("defaults"))
		if attribute != "" {
			return
		}
	}
	isPublic := scope.keepsMarks || isName(attribute) || hasNoSensitiveAttribute(resource.Type, attribute)
	if !isPublic || resource.Mode == addrs.Ephemeral {
		s.found.Attributes = append(s.found.Attributes, Reading{address, attribute})
	}
	// A provider can copy any argument to an attribute that it computes, and the copy has no mark.
	switch argument := resource.Argument(attribute); {
	case argument != nil:
		s.add(secretScope{scope.node, resource.Expression("for_each"), scope.keepsMarks}, argument)
	case isName(attribute):
		s.arguments(scope.node, resource.Block, isPartOfName)
	default:
		s.arguments(scope.node, resource.Block, func(string) bool { return true })
	}
}

func (s *secretSearch) arguments(node *Tree, block Block, selects func(name string) bool) {
	scope := secretScope{node: node, forEach: block.Expression("for_each")}
	eachArgument(block.Arguments(), func(name string, expr hclsyntax.Expression) {
		if selects(name) {
			s.add(scope, expr)
		}
	})
}
