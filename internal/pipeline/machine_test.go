package pipeline

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/pipeline/workdir"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
)

// world is the infrastructure behind a random graph of roots. Each root has one value, which comes from its
// configuration and from the values that some roots before it have now.
type world struct {
	*fakeProject
	mu    sync.Mutex
	nodes []*node
	// reviewing is set while plans are those that a person approves.
	reviewing bool
	running   int
}

type node struct {
	*fakeRoot
	// upstream holds all roots that come before it, however far, and reads a few of them.
	upstream, reads []*node
	config, value   string
	// reviewed is the value that the approved plan would give it, or "" if no plan passed.
	reviewed string
	// fault is what goes wrong next.
	fault   string
	applies int
}

// deleting is a configuration whose plan the rules forbid.
const deleting = "deleting"

func (n *node) desired() string {
	var read []string
	for _, other := range n.reads {
		read = append(read, other.value)
	}
	return n.config + fmt.Sprint(read)
}

func newWorld(t *testing.T, random *rand.Rand) *world {
	t.Helper()
	w := &world{fakeProject: newFakeProject(t)}
	w.options.Jobs = 1 + random.IntN(3)
	for range 2 + random.IntN(5) {
		n := &node{config: "a"}
		var after []*fakeRoot
		for _, earlier := range w.nodes {
			if random.IntN(3) == 0 {
				after = append(after, earlier.fakeRoot)
				n.upstream = append(append(n.upstream, earlier), earlier.upstream...)
			}
		}
		n.reads = slices.DeleteFunc(slices.Clone(n.upstream), func(*node) bool { return random.IntN(2) == 0 })
		n.value = n.desired()
		n.fakeRoot = w.add(func(context.Context) (object, workdir.Planned, error) { return w.plan(n) }, after...)
		n.apply = func(planned object) error { return w.apply(n, planned) }
		n.adopt = func() error { return w.adopt(n) }
		w.nodes = append(w.nodes, n)
	}
	random.Shuffle(len(w.roots), func(i, j int) { w.roots[i], w.roots[j] = w.roots[j], w.roots[i] })
	return w
}

// enter lets other roots run meanwhile, and holds the world until its result is called.
func (w *world) enter() (leave func()) {
	w.mu.Lock()
	if w.running++; w.running > w.options.Jobs {
		w.t.Errorf("%d roots run, and %d may", w.running, w.options.Jobs)
	}
	w.mu.Unlock()
	runtime.Gosched()
	w.mu.Lock()
	return func() {
		w.running--
		w.mu.Unlock()
	}
}

func (w *world) plan(n *node) (object, workdir.Planned, error) {
	defer w.enter()()
	switch {
	case n.fault == "plan":
		return nil, workdir.Planned{}, &workdir.Failure{Ending: "plan failed"}
	case n.fault == "panic":
		panic("a bug")
	case n.config == deleting:
		return change("delete", object{"id": n.value}, nil), workdir.Planned{MayChange: true}, nil
	}
	if w.reviewing {
		n.reviewed = n.desired()
	}
	action := map[bool]string{true: "no-op", false: "update"}[n.value == n.desired()]
	return change(action, object{"input": n.value}, object{"input": n.desired()}), workdir.Planned{MayChange: true}, nil
}

func (w *world) adopt(n *node) error {
	defer w.enter()()
	if n.fault == "checkout" {
		return workdir.Outdated("It is another commit.")
	}
	return nil
}

func (w *world) apply(n *node, planned object) error {
	defer w.enter()()
	after, _ := planned["resource_changes"].([]any)[0].(object)["change"].(object)["after"].(object)
	if after == nil || after["input"] != n.reviewed {
		w.t.Errorf("%s is applied with %v, but %q was reviewed", n.Name, after, n.reviewed)
		return nil
	}
	if suffix := n.desired()[len(n.config):]; !strings.HasSuffix(n.reviewed, suffix) {
		w.t.Errorf("%s is applied with %q, but the roots before it now give %q", n.Name, n.reviewed, suffix)
	}
	for _, upstream := range n.upstream {
		if upstream.value != upstream.reviewed {
			w.t.Errorf("%s is applied before %s has what was reviewed", n.Name, upstream.Name)
		}
	}
	if n.fault == "checkout" && !w.reviewing {
		w.t.Errorf("%s is applied in another checkout", n.Name)
	}
	if n.fault == "apply" {
		return &workdir.Failure{Ending: "apply failed"}
	}
	n.value = n.reviewed
	n.applies++
	return nil
}

// disturb gives some roots another configuration, and some a fault.
func (w *world) disturb(random *rand.Rand, editOneIn int) {
	faults := []string{"plan", "apply", "checkout", "panic"}
	for _, n := range w.nodes {
		if random.IntN(editOneIn) == 0 {
			n.config = []string{"a", "b", "c", "d", "e", "f", deleting}[random.IntN(7)]
		}
		if n.fault = ""; random.IntN(10) == 0 {
			n.fault = faults[random.IntN(len(faults))]
		}
	}
}

// audit checks that a result tells the truth.
func (w *world) audit(res *result.Result) {
	w.t.Helper()
	for _, n := range w.nodes {
		status := res.Roots[slices.Index(w.roots, n.fakeRoot)].Status
		if n.applies > 1 || (n.applies == 1) != (status == result.Applied) {
			w.t.Errorf("%s was applied %d times, and is %s", n.Name, n.applies, status)
		}
		if res.Passed() && (n.value != n.reviewed || !strings.HasSuffix(n.value, n.desired()[len(n.config):])) {
			w.t.Errorf("the run passed, but %s has %q", n.Name, n.value)
		}
	}
}

func TestOnlyReviewedChangesAreApplied(t *testing.T) {
	t.Parallel()
	seen := map[result.RootStatus]bool{}
	for seed := range uint64(80) {
		random := rand.New(rand.NewPCG(seed, 0))
		w := newWorld(t, random)
		w.disturb(random, 2)
		w.reviewing = true
		if seed%4 == 0 {
			w.audit(w.run("deploy"))
		} else {
			w.run("plan")
			w.reviewing = false
			if n := w.nodes[random.IntN(len(w.nodes))]; seed%3 == 0 {
				swapped, _ := json.Marshal(change("update", object{}, object{"input": "swapped"}))
				_ = os.WriteFile(w.planFile(n.fakeRoot), swapped, 0o600)
			}
			// The second apply resumes the first.
			for range 2 {
				w.disturb(random, 10)
				res := w.run("apply")
				w.audit(res)
				for _, root := range res.Roots {
					seen[root.Status] = true
				}
			}
		}
		if t.Failed() {
			t.Fatalf("seed %d", seed)
		}
	}
	if len(seen) != 6 {
		t.Errorf("the runs reached only %v", seen)
	}
}

func TestRoundsOfPlanAndApplyReachTheConfiguration(t *testing.T) {
	t.Parallel()
	for seed := range uint64(10) {
		random := rand.New(rand.NewPCG(seed, 1))
		w := newWorld(t, random)
		for _, n := range w.nodes {
			n.config = fmt.Sprint(random.IntN(3))
		}
		// Each round settles at least one more layer.
		for range w.nodes {
			w.reviewing = true
			w.run("plan")
			w.reviewing = false
			if w.run("apply").Passed() {
				break
			}
		}
		for _, n := range w.nodes {
			if n.value != n.desired() {
				t.Errorf("seed %d: %s has %q, want %q", seed, n.Name, n.value, n.desired())
			}
		}
	}
}
