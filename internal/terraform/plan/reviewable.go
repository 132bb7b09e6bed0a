package plan

import (
	"errors"
	"strings"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/addrs"
)

var (
	errNewerFormat = errors.New("its format_version is neither 0.x nor 1.x\nUse a newer tfassert")
	errNewerMode   = errors.New("it has a resource whose mode is not managed, data or ephemeral, so no rule could match that\nUse a newer tfassert")
	errDeferred    = errors.New("it defers some changes to a later plan, so it does not say what will exist\nPlan without -allow-deferral")
	errFiltered    = withRemedy(errors.New("its planned_values has resources that its resource_changes lacks, so it was filtered or edited"))
)

// checkReviewable refuses a plan that may do something that no rule would see.
func (d *document) checkReviewable(resources []*Resource) error {
	if major, _, _ := strings.Cut(d.formatVersion, "."); major != "0" && major != "1" {
		return errNewerFormat
	}
	for name, section := range d.sections {
		if strings.HasPrefix(name, "deferred_") && !section.isNull() && string(section.raw) != "[]" {
			return errDeferred
		}
	}
	planned := 0
	for i, resource := range resources {
		if resource.Mode != addrs.Managed && resource.Mode != addrs.Data && resource.Mode != addrs.Ephemeral {
			return errNewerMode
		}
		if i < len(d.changes) && resource.Mode == addrs.Managed && resource.Does&^Move != Delete {
			planned++
		}
	}
	if d.planned.Root.countManaged() > planned {
		return errFiltered
	}
	return nil
}

func (m *plannedModuleJSON) countManaged() (count int) {
	for _, resource := range m.Resources {
		if resource.Mode == addrs.Managed {
			count++
		}
	}
	for i := range m.Children {
		count += m.Children[i].countManaged()
	}
	return count
}
