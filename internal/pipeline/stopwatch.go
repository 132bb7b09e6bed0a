package pipeline

import (
	"context"
	"io"
	"time"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/report"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/progress"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
)

// stopwatch shows a root's progress, and adds up the time that it spends in each phase.
type stopwatch struct {
	*progress.Root
	seconds *result.Seconds
	// running points at the phase that began at since.
	running *float64
	since   time.Time
}

// Phase stops the clock of the phase before, and starts that of this one.
func (s *stopwatch) Phase(name string) {
	s.stop()
	s.running = map[string]*float64{
		"init": &s.seconds.Init, "plan": &s.seconds.Plan, "review": &s.seconds.Review, "apply": &s.seconds.Apply,
	}[name]
	s.since = time.Now()
	s.Root.Phase(name)
}

func (s *stopwatch) stop() {
	if s.running != nil {
		*s.running += time.Since(s.since).Round(time.Millisecond).Seconds()
		s.running = nil
	}
}

// confirm asks whether a root's changes are to be applied. The wait counts towards no phase.
func (s *stopwatch) confirm(ctx context.Context, answers io.Reader, root result.Root, findings []result.Finding) bool {
	s.Phase("approval")
	return s.Ask(ctx, report.Question(root, findings), answers) == "yes"
}
