package expr

import (
	"maps"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/hclfile"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/addrs"
)

// The names of the relations.
const (
	Resources  = "resources"
	Uses       = "uses"
	UsedBy     = "used_by"
	Configured = "configured"
	Document   = "document"
	Argument   = "argument"
	Statements = "statements"
)

// Relation is a function that reads the plan. Its last argument is a constant string.
type Relation struct {
	Params []string
	// GivesInstances is set if the result is a list of them.
	GivesInstances bool
	// Example is a last argument, for messages.
	Example string
}

// Relations holds each by its name.
var Relations = map[string]Relation{
	Resources:  {Params: []string{"type"}, GivesInstances: true, Example: "aws_vpc"},
	Uses:       {Params: []string{"resource", "argument"}, GivesInstances: true, Example: "vpc_id"},
	UsedBy:     {Params: []string{"resource", "type.argument"}, GivesInstances: true, Example: "aws_flow_log.vpc_id"},
	Configured: {Params: []string{"resource", "argument"}, Example: "kms_key_id"},
	Document:   {Params: []string{"resource", "argument"}, Example: "policy"},
	Argument:   {Params: []string{"resource", "argument"}, Example: "metadata_options.http_tokens"},
	Statements: {Params: []string{"resource", "argument"}, Example: "policy"},
}

// IsRelation reports whether a function is one.
func IsRelation(function string) bool {
	return Relations[function].Params != nil
}

// addressStep reads the attribute by which a relation knows an instance.
var addressStep = hcl.Traversal{hcl.TraverseAttr{Name: "address"}}

// Call is a call of a relation.
type Call struct {
	Syntax *hclsyntax.FunctionCallExpr
	// Type and Argument are what its last argument names. Either may be empty. A data source's type starts with "data.".
	Type, Argument string
}

func relationCalls(syntax hclsyntax.Expression, ctx *hcl.EvalContext) (calls []Call) {
	for _, call := range CallsOf(syntax) {
		if IsRelation(call.Name) {
			calls = append(calls, ParseCall(call, ctx))
		}
	}
	return calls
}

// ParseCall takes a call of a relation. If its last argument is no constant string, it names nothing.
func ParseCall(syntax *hclsyntax.FunctionCallExpr, ctx *hcl.EvalContext) Call {
	call := Call{Syntax: syntax}
	switch text := LastArgument(syntax, ctx); syntax.Name {
	case Resources:
		call.Type = text
	case UsedBy:
		call.Type, call.Argument = CutUser(text)
	default:
		call.Argument = text
	}
	return call
}

// LastArgument returns that of a call, or "" if it is no constant string.
func LastArgument(call *hclsyntax.FunctionCallExpr, ctx *hcl.EvalContext) string {
	if len(call.Args) == 0 {
		return ""
	}
	return Text(Constant(call.Args[len(call.Args)-1], ctx))
}

// CutMode splits the "data." from the start of a type.
func CutMode(text string) (mode, rest string) {
	if rest, isData := strings.CutPrefix(text, "data."); isData {
		return addrs.Data, rest
	}
	return addrs.Managed, text
}

// CutUser splits the last argument of used_by. The type keeps its "data.".
func CutUser(text string) (userType, argument string) {
	_, rest := CutMode(text)
	_, argument, _ = strings.Cut(rest, ".")
	return strings.TrimSuffix(text, "."+argument), argument
}

// narrowIsKnown makes isknown of a list of instances tell whether the list is decided. Nearly every instance has some
// part that is unknown or sensitive.
func narrowIsKnown(syntax hclsyntax.Expression) {
	for _, call := range CallsOf(syntax, "isknown") {
		if len(call.Args) != 1 || call.ExpandFinal {
			continue
		}
		inner, isCall := Unwrap(call.Args[0]).(*hclsyntax.FunctionCallExpr)
		if isCall && Relations[inner.Name].GivesInstances {
			length := *inner
			length.Name, length.Args = "length", []hclsyntax.Expression{inner}
			call.Args[0] = &length
		}
	}
}

// markRelations lets try take the result of a relation as it takes a variable.
func markRelations(syntax hclsyntax.Expression) {
	replace(syntax, func(node hclsyntax.Expression) hclsyntax.Expression {
		if call, isCall := node.(*hclsyntax.FunctionCallExpr); isCall && IsRelation(call.Name) {
			return &fetchExpr{wrap(call)}
		}
		return node
	})
}

// instanceReads returns what an expression reads of the instances that its relations give: the attributes that it
// names, or everything once an instance goes anywhere but through lists and loops.
//
// Always giving everything would not only be slower. Nearly every instance has an unknown or a sensitive part, which
// would make the result of try unknown, and hide that of length in a message.
func instanceReads(syntax hclsyntax.Expression) *Selection {
	f := instanceFinder{read: &Selection{}}
	f.read.add(addressStep)
	f.useWhole(f.find(syntax))
	return f.read
}

// nesting says where a value holds instances: not at all, as the value itself, or in lists that nest one less deep.
type nesting int

const (
	noInstance nesting = iota
	instance
	instanceList
)

func (n nesting) inList() nesting {
	if n == noInstance {
		return n
	}
	return n + 1
}

type instanceFinder struct {
	read *Selection
	// loops holds the variables of for expressions by name, and the items of splats by node.
	loops map[any]nesting
}

func (f instanceFinder) find(node hclsyntax.Expression) nesting {
	switch e := Unwrap(node).(type) {
	case *hclsyntax.ScopeTraversalExpr:
		return f.follow(f.loops[e.Traversal.RootName()], e.Traversal[1:])
	case *hclsyntax.RelativeTraversalExpr:
		return f.follow(f.find(e.Source), e.Traversal)
	case *hclsyntax.AnonSymbolExpr:
		return f.loops[e]
	case *hclsyntax.IndexExpr:
		f.useWhole(f.find(e.Key))
		return f.element(f.find(e.Collection))
	case *hclsyntax.SplatExpr:
		return f.with(e.Item, f.element(f.find(e.Source))).find(e.Each).inList()
	case *hclsyntax.TupleConsExpr:
		return f.findInAny(e.Exprs...).inList()
	case *hclsyntax.ConditionalExpr:
		f.useWhole(f.find(e.Condition))
		return f.findInAny(e.TrueResult, e.FalseResult)
	case *hclsyntax.ForExpr:
		body := f.with(e.KeyVar, noInstance).with(e.ValVar, f.element(f.find(e.CollExpr)))
		if e.CondExpr != nil {
			f.useWhole(body.find(e.CondExpr))
		}
		if e.KeyExpr != nil {
			return f.useWhole(body.findInAny(e.KeyExpr, e.ValExpr))
		}
		return body.find(e.ValExpr).inList()
	case *hclsyntax.FunctionCallExpr:
		return f.findInCall(e)
	}
	places, isKnownKind := operands(Unwrap(node))
	f.read.Whole = f.read.Whole || !isKnownKind
	for _, place := range places {
		f.useWhole(f.find(*place))
	}
	return noInstance
}

func (f instanceFinder) findInCall(call *hclsyntax.FunctionCallExpr) nesting {
	switch arguments := f.findInAny(call.Args...); {
	case call.ExpandFinal:
		return f.useWhole(arguments)
	case Relations[call.Name].GivesInstances:
		return instanceList
	case IsRelation(call.Name), call.Name == "length" && arguments >= instanceList:
		return noInstance
	case call.Name == "try", call.Name == "concat":
		return arguments
	case call.Name == "one":
		return f.element(arguments)
	case call.Name == "flatten":
		return min(arguments, instanceList)
	default:
		return f.useWhole(arguments)
	}
}

// findInAny is for a value that is one of several.
func (f instanceFinder) findInAny(nodes ...hclsyntax.Expression) (found nesting) {
	for _, node := range nodes {
		other := f.find(node)
		if other != found && min(other, found) != noInstance {
			found, other = f.useWhole(found), noInstance
		}
		found = max(found, other)
	}
	return found
}

func (f instanceFinder) follow(from nesting, steps hcl.Traversal) nesting {
	for i, step := range steps {
		if from == instance && hclfile.StepName(step) != "" {
			f.read.add(steps[i:])
			return noInstance
		}
		from = f.element(from)
	}
	return from
}

func (f instanceFinder) element(of nesting) nesting {
	if of < instanceList {
		return f.useWhole(of)
	}
	return of - 1
}

// useWhole is for a value that goes where it is not followed.
func (f instanceFinder) useWhole(value nesting) nesting {
	f.read.Whole = f.read.Whole || value != noInstance
	return noInstance
}

func (f instanceFinder) with(variable any, value nesting) instanceFinder {
	loops := map[any]nesting{}
	maps.Copy(loops, f.loops)
	loops[variable] = value
	return instanceFinder{f.read, loops}
}
