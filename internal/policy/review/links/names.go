package links

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan"
)

// names finds the instances that a string identifies.
type names struct {
	// byID is keyed by each known id and ARN.
	byID map[string][]*plan.Resource
	// byName holds the instances whose id is not known yet, by the name that it may turn out to be.
	byName map[string][]*plan.Resource
}

// identifying holds the attributes by which one resource names another.
var identifying = map[string]bool{
	"id": true, "arn": true, "name": true, "bucket": true, "identifier": true, "cluster_identifier": true, "function_name": true,
}

// idArgument gives the argument that the provider documents to become the id, for types that are often named by text.
var idArgument = map[string]string{"aws_s3_bucket": "bucket", "aws_iam_role": "name"}

func indexNames(side plan.Side, resources []*plan.Resource) *names {
	n := &names{byID: map[string][]*plan.Resource{}, byName: map[string][]*plan.Resource{}}
	hasARN := map[*plan.Resource]bool{}
	for _, resource := range resources {
		object, _ := resource.Select(side, identifying).Unmark()
		if !object.IsKnown() || object.IsNull() || !object.Type().IsObjectType() {
			continue
		}
		attributes := object.AsValueMap()
		_, hasARN[resource] = attributes["arn"]
		id, hasID := attributes["id"]
		for name, value := range attributes {
			switch text, isText := knownText(value); {
			case !isText:
			case name == "id" || name == "arn" || name == idArgument[resource.Type]:
				n.byID[text] = appendOnce(n.byID[text], resource)
			case hasID && !id.IsKnown():
				n.byName[text] = appendOnce(n.byName[text], resource)
			}
		}
	}
	// A bucket's versioning and policy have the bucket's id as their own, and whatever holds that id means the bucket.
	// Such a companion has no ARN, and holds the id in an argument.
	for _, index := range []map[string][]*plan.Resource{n.byID, n.byName} {
		for text, sharing := range index {
			if len(sharing) > 1 && slices.ContainsFunc(sharing, func(r *plan.Resource) bool { return hasARN[r] }) {
				index[text] = slices.DeleteFunc(sharing,
					func(r *plan.Resource) bool { return !hasARN[r] && hasBesideID(side, r, text) })
			}
		}
	}
	return n
}

// appendOnce relies on all that concerns one resource being added before the next.
func appendOnce(resources []*plan.Resource, r *plan.Resource) []*plan.Resource {
	if len(resources) > 0 && resources[len(resources)-1] == r {
		return resources
	}
	return append(resources, r)
}

// hasBesideID reports whether an attribute other than the id is that text.
func hasBesideID(side plan.Side, r *plan.Resource, text string) bool {
	others := map[string]bool{}
	for name := range r.AttributeNames(side) {
		if name != "id" {
			others[name] = true
		}
	}
	object, _ := r.Select(side, others).Unmark()
	return slices.ContainsFunc(object.AsValueSlice(), func(value cty.Value) bool {
		own, _ := knownText(value)
		return own == text
	})
}
