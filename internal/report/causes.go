package report

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/logtext"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
)

// cause says why some roots failed or were left out.
type cause struct {
	status  result.RootStatus
	names   []string
	message string
}

// causes returns the worst first. Roots with the same status and message become one, since a single fault can fail
// or skip a thousand of them.
func causes(r *result.Result) []cause {
	statuses := make(map[string]result.RootStatus, len(r.Roots))
	upstreams := map[string]bool{}
	for _, root := range r.Roots {
		statuses[root.Name] = root.Status
		if root.SkippedBecause != "" {
			upstreams[root.SkippedBecause] = true
		}
	}
	var found groups[[2]string, cause]
	for _, root := range worstRootsFirst(r) {
		message := rootMessage(root)
		switch status, inRun := statuses[root.SkippedBecause]; {
		case root.SkippedBecause == "" || !inRun:
		case len(upstreams) > maxListed:
			message = "It comes after a root that did not succeed. The JSON report says which."
		default:
			message = fmt.Sprintf("It comes after %s, which did not succeed (%s).", root.SkippedBecause, status)
		}
		if message != "" {
			found.add([2]string{string(root.Status), message}, cause{status: root.Status, message: message}, root.Name)
		}
	}
	list := make([]cause, len(found.list))
	for i, same := range found.list {
		list[i] = same.first
		list[i].names = same.names
	}
	return list
}

func (c cause) title() string {
	return logtext.OneLine(firstFew(c.names) + ": " + string(c.status))
}

func causeTable(r *result.Result) *table {
	t := &table{columns: []string{"Status", "Root", "Message"}, labelled: true}
	for _, c := range causes(r) {
		status := cell{text: strings.ToUpper(string(c.status)), color: statusColor(c.status)}
		t.add(status, cell{text: firstFew(c.names)}, cell{text: c.message})
	}
	return t
}

// rootMessage says why a root did not succeed, and what to do.
func rootMessage(root result.Root) string {
	if root.Lock == nil {
		return root.Message
	}
	return strings.TrimSpace(root.Message + "\n" + describeLock(root.Lock))
}

var fractionOfSecond = regexp.MustCompile(`\.\d+`)

func describeLock(lock *result.Lock) string {
	held := "The state is locked by " + cmp.Or(lock.Holder, "another run")
	if lock.Operation != "" {
		held += " (" + strings.ToLower(strings.TrimPrefix(lock.Operation, "OperationType")) + ")"
	}
	if lock.Created != "" {
		held += " since " + fractionOfSecond.ReplaceAllString(lock.Created, "")
	}
	if lock.ID != "" {
		held += ".\nThe lock's ID is " + lock.ID
	}
	wayOut := "Wait for that run to end, or add -- -lock-timeout=10m to wait for it."
	if lock.UnlockCommand != "" {
		wayOut += "\nOnly if it has ended for certain, run:\n  " + lock.UnlockCommand
	}
	return held + ".\n" + wayOut
}
