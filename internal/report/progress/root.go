package progress

import (
	"bytes"
	"cmp"
	"fmt"
	"time"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/logtext"
)

// Root follows one running root. It is safe for concurrent use.
type Root struct {
	run       *Progress
	name      string
	phase     string
	since     time.Time
	resources map[string]runningResource
	// held is the output that has not been printed yet.
	held bytes.Buffer
}

type runningResource struct {
	action string
	since  time.Time
}

// Phase names what the root does from now on, such as "init", "plan", "review" or "apply".
func (r *Root) Phase(phase string) {
	r.run.mu.Lock()
	defer r.run.mu.Unlock()
	r.phase = phase
	r.since = time.Now()
	clear(r.resources)
}

// ResourceStarted notes that Terraform began something, such as "creating" or "reading", on a resource.
// The next phase ends whatever is still running.
func (r *Root) ResourceStarted(address, action string) {
	r.run.mu.Lock()
	defer r.run.mu.Unlock()
	r.resources[address] = runningResource{action: action, since: time.Now()}
}

// ResourceEnded notes that Terraform is no longer at work on a resource.
func (r *Root) ResourceEnded(address string) {
	r.run.mu.Lock()
	defer r.run.mu.Unlock()
	delete(r.resources, address)
}

// Write takes the root's output, in pieces of any size, and never fails. A lone root's lines are printed as they
// come. Those of one among several are held until it finishes, so that they do not mix.
func (r *Root) Write(output []byte) (int, error) {
	r.run.mu.Lock()
	defer r.run.mu.Unlock()
	r.held.Write(output)
	if end := bytes.LastIndexByte(output, '\n'); end >= 0 && r.run.total == 1 {
		unfinished := len(output) - end - 1
		r.run.print(logtext.Harmless(string(r.held.Next(r.held.Len() - unfinished))))
	}
	return len(output), nil
}

func (r *Root) status() rootStatus {
	status := rootStatus{name: logtext.OneLine(r.name), phase: logtext.OneLine(r.phase), elapsed: elapsed(r.since)}
	var address string
	var oldest runningResource
	for candidate, resource := range r.resources {
		if address == "" || cmp.Or(resource.since.Compare(oldest.since), cmp.Compare(candidate, address)) < 0 {
			address, oldest = candidate, resource
		}
	}
	if address == "" {
		return status
	}
	status.action = logtext.OneLine(oldest.action)
	status.address = logtext.OneLine(address)
	status.waited = elapsed(oldest.since)
	if others := len(r.resources) - 1; others > 0 {
		status.waited += fmt.Sprintf(", +%d more", others)
	}
	return status
}
