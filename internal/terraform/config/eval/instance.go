package eval

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/addrs"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/config"
)

// Planned is a resource instance as a plan leaves it.
type Planned interface {
	Address() string
	// Attributes returns an object without marks. If only is not empty, it may lack the other attributes.
	Attributes(only string) cty.Value
}

// instance is a planned instance with its place in the source.
type instance struct {
	planned Planned
	module  *module
	block   *config.Resource
	key     addrs.Key
}

// value returns the instance as an expression sees it, with only one attribute if one is named.
func (i *instance) value(only string) cty.Value {
	return i.track(i.planned.Attributes(only))
}

// track gives its origin to each part of the instance's attributes.
func (i *instance) track(attributes cty.Value) cty.Value {
	if !isCollection(attributes) {
		return cty.DynamicVal.Mark(&origin{read: &attributeRead{instance: i}, readiness: KnownAfterApply})
	}
	return mapElements(attributes, func(key, value cty.Value) cty.Value {
		read := &attributeRead{instance: i, attribute: key.AsString()}
		isID := i.block.Mode == addrs.Managed && (read.attribute == "id" || read.attribute == "arn")
		if (isID || read.isARN() || read.isPolicyDocument()) && !value.IsKnown() {
			return i.unknownID(read)
		}
		return trackPart(value, read)
	})
}

var (
	plannedNull     = null.Mark(&origin{precision: roughType})
	plannedSequence = &origin{precision: listOrSet}
	plannedObject   = &origin{precision: roughType}
)

func trackPart(value cty.Value, read *attributeRead) cty.Value {
	switch {
	case value.IsNull():
		return plannedNull
	case !value.IsKnown():
		return cty.DynamicVal.Mark(&origin{read: read, readiness: KnownAfterApply})
	case !isCollection(value):
		return value.Mark(&origin{read: read})
	}
	tracked := mapElements(value, func(key, element cty.Value) cty.Value {
		return trackPart(element, read.then(hcl.TraverseIndex{Key: key}))
	})
	if isSequence(value.Type()) {
		return tracked.Mark(plannedSequence)
	}
	return tracked.Mark(plannedObject)
}

// stringIDs holds the providers in which every id is a string. In others it may be a number.
var stringIDs = []string{
	"aws",
	"azuread",
	"azurerm",
	"google",
	"kubernetes",
	"local",
	"null",
	"random",
	"terraform",
	"time",
	"tls",
}

// unknownID is an id, an ARN or a policy document that apply will make, and so is neither null nor empty.
func (i *instance) unknownID(read *attributeRead) cty.Value {
	from, id := &origin{read: read, readiness: KnownAfterApply}, cty.DynamicVal
	provider, _, _ := strings.Cut(i.block.Type, "_")
	if slices.Contains(stringIDs, provider) {
		id = cty.UnknownVal(cty.String)
	}
	if i.module.evaluation.plan.AsPlanned {
		return id.Mark(from)
	}
	from.notNull, from.isID = true, true
	if read.isARN() {
		id = id.Refine().NotNull().StringPrefixFull("arn:").NewValue()
	} else if id.Type() == cty.String {
		id = id.RefineNotNull()
	}
	return id.Mark(from)
}

// isARN leaves out most names that end in _arn, since those may be empty.
func (r *attributeRead) isARN() bool {
	return strings.HasPrefix(r.instance.block.Type, "aws_") && slices.Contains([]string{"arn", "iam_arn", "issuer_arn"}, r.attribute)
}

// idArguments gives the argument that becomes the id, for types that only add something to another resource. Modules take
// that resource's id from them, to wait for them too.
var idArguments = map[string]string{
	"aws_ecr_lifecycle_policy": "repository", "aws_ecr_repository_policy": "repository", "aws_kms_key_policy": "key_id",
	"aws_sns_topic_policy": "arn", "aws_sqs_queue_policy": "queue_url",
}

// ArgumentBehind returns the argument whose value an attribute has, if that is configured.
func ArgumentBehind(resourceType, attribute string) string {
	switch {
	case resourceType == "terraform_data" && attribute == "output":
		return "input"
	case attribute != "id" || resourceType == "aws_s3_bucket_object":
		return attribute
	case strings.HasPrefix(resourceType, "aws_s3_bucket_"):
		return "bucket"
	case strings.HasPrefix(resourceType, "azurerm_subnet_") && strings.HasSuffix(resourceType, "_association"):
		return "subnet_id"
	}
	return cmp.Or(idArguments[resourceType], attribute)
}

// isSet reports whether an unknown attribute counts as a value other than null. A provider fills in the attributes of what
// it makes, but a data source may find nothing, and what only repeats an argument is as that argument is.
func (r *attributeRead) isSet(planned cty.Value) (isSet, known bool) {
	if r.instance == nil {
		return true, true
	}
	if given, isRepeated := r.repeated(planned); isRepeated && (r.instance.block.Type == "terraform_data" || !given.IsNull()) {
		return isConfigured(given)
	}
	isAlwaysThere := r.instance.block.Mode == addrs.Managed || slices.Contains([]string{"id", "arn", "json"}, r.attribute)
	known = isAlwaysThere && len(r.path) == 0
	return known, known
}

// isConfigured reports whether a value is other than null.
func isConfigured(value cty.Value) (configured, known bool) {
	switch read := originOf(value).read; {
	case value.IsKnown() || !mayBeNull(value):
		return !value.IsNull(), true
	case read != nil:
		return read.isSet(value)
	}
	return false, false
}

// arguments returns the values that the source gives an argument, whose path leads through nested blocks.
func (i *instance) arguments(path []string) []cty.Value {
	if sketch := i.module.evaluation.plan.Sketch; sketch != nil {
		return within(i.module.sketched(i), path)
	}
	scope := i.module.scopeOf(i.block.Block, i.key)
	if expr := i.block.Argument(path[0]); expr != nil {
		return within(scope.argument(expr), path[1:])
	}
	return valuesAt(scope, i.block.Arguments(), path)
}

// repeated returns the part of an argument that an attribute only repeats, if that is how the attribute got its value.
// So aws_s3_bucket_versioning.a.bucket comes from the bucket too.
func (r *attributeRead) repeated(planned cty.Value) (cty.Value, bool) {
	name := ArgumentBehind(r.instance.block.Type, r.attribute)
	if r.instance.module.evaluation.plan.Sketch == nil && r.instance.block.Argument(name) == nil {
		return cty.NilVal, false
	}
	values := r.instance.arguments([]string{name})
	if len(values) != 1 {
		return cty.NilVal, false
	}
	scope := r.instance.module.scope()
	given := scope.work.apart(func() outcome {
		part := outcome{value: values[0]}
		for _, step := range r.path {
			if index, isIndex := step.(hcl.TraverseIndex); isIndex {
				part = scope.index(part, outcome{value: attachUnknown(index.Key)})
			} else {
				part = scope.step(part, step)
			}
		}
		return part
	})
	return given, !planned.IsKnown() || given.IsKnown() && slices.Equal(formsOf(given), formsOf(planned))
}
