// Package progress shows how far a run is while it lasts: as a live display on a terminal, and as plain lines or
// collapsible groups in a log. It keeps the output of each root together.
package progress

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/logtext"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/terminal"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/ci"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
)

const (
	redrawInterval = 250 * time.Millisecond
	// logInterval leaves a busy machine some slack to name the running roots every 30 seconds.
	logInterval = 20 * time.Second
)

// Progress tells whoever watches a run how far it is. It is safe for concurrent use.
//
// It ignores write errors, since a run must not depend on being watched. For a closed stderr
// to be an error and not the end of the process, the program must handle SIGPIPE.
type Progress struct {
	out io.Writer
	// ci is nil outside a CI system.
	ci      ci.System
	colors  terminal.Palette
	started time.Time
	total   int
	// screen is nil in a log.
	screen *screen

	// asking lets one root ask at a time.
	asking   sync.Mutex
	hasAsked bool

	mu sync.Mutex
	// running has the oldest root first.
	running      []*Root
	done, failed int
	endsInBlank  bool
	// postponed holds what is to be printed once a question has its answer. It is nil if none is open.
	postponed *strings.Builder
	// timer is nil after Close.
	timer *time.Timer
}

// New follows a run of total roots on out, which should be stderr. Call Close before writing a report.
func New(out io.Writer, getenv func(string) string, total int) *Progress {
	system := ci.Detect(getenv)
	var live *screen
	if system == nil && terminal.Is(out, getenv) {
		live = &screen{size: func() (int, int) { return terminal.Size(out) }}
	}
	return newProgress(out, system, total, live, terminal.PaletteFor(out, getenv))
}

func newProgress(out io.Writer, system ci.System, total int, live *screen, colors terminal.Palette) *Progress {
	p := &Progress{
		out: out, ci: system, colors: colors, screen: live,
		started: time.Now(), total: total, endsInBlank: true,
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.timer = time.AfterFunc(p.interval(), p.tick)
	return p
}

// Start counts the named root as running, until Finish.
func (p *Progress) Start(name string) *Root {
	p.mu.Lock()
	defer p.mu.Unlock()
	root := &Root{run: p, name: name, phase: "starting", since: time.Now(), resources: map[string]runningResource{}}
	p.running = append(p.running, root)
	return root
}

// Finish prints a root's outcome and, below it, what was held of its output.
// The root need not have been started. On a terminal, where nothing folds, an unchanged root's output is left out
// unless it has a warning, for whose details the report points here.
func (p *Progress) Finish(root result.Root) {
	p.mu.Lock()
	defer p.mu.Unlock()
	var output string
	if i := slices.IndexFunc(p.running, func(r *Root) bool { return r.name == root.Name }); i >= 0 {
		output = p.running[i].held.String()
		p.running = slices.Delete(p.running, i, i+1)
	}
	output = strings.Trim(logtext.Harmless(output), "\n")
	p.done++
	if root.Status.Stopped() {
		p.failed++
	}
	line := fmt.Sprintf("[%d/%d] %s", p.done, p.total, report.RootLine(root, p.colors))
	switch {
	case output == "" || p.screen != nil && root.Status == result.Unchanged && !strings.Contains(output, "Warning: "):
		p.print(line + "\n")
	case p.ci != nil:
		start, end := p.ci.Group(p.done, line)
		p.print(start + output + "\n" + end)
	default:
		p.print(line + "\n" + output + "\n\n")
	}
}

// Notice prints a message on lines of its own.
func (p *Progress) Notice(message string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.print(strings.TrimRight(logtext.Harmless(message), "\n") + "\n")
}

// Close removes the live display. Notices may still follow.
func (p *Progress) Close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.timer != nil {
		p.timer.Stop()
		p.timer = nil
		if p.screen != nil && !p.endsInBlank {
			p.print("\n") // The report follows on the same screen.
		}
		p.print("")
	}
}

func (p *Progress) interval() time.Duration {
	if p.screen != nil {
		return redrawInterval
	}
	return logInterval
}

func (p *Progress) tick() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.timer == nil {
		return
	}
	p.timer.Reset(p.interval())
	if p.screen != nil || p.postponed != nil {
		p.print("")
		return
	}
	var lines strings.Builder
	fmt.Fprintf(&lines, "Still running: %s\n", p.totals())
	for _, root := range p.running {
		fmt.Fprintf(&lines, "  %s\n", root.status().sentence())
	}
	p.print(lines.String())
}

func (p *Progress) totals() string {
	counts := fmt.Sprintf("%d of %d done", p.done, p.total)
	if len(p.running) > 0 {
		counts += fmt.Sprintf(", %d running", len(p.running))
	}
	if p.failed > 0 {
		counts += fmt.Sprintf(", %d stopped", p.failed)
	}
	return counts + ", " + elapsed(p.started)
}

// print writes whole lines above the live display.
func (p *Progress) print(lines string) {
	if p.postponed != nil {
		p.postponed.WriteString(lines)
		return
	}
	if lines != "" {
		p.endsInBlank = strings.HasSuffix(lines, "\n\n")
	}
	if p.screen != nil {
		lines = p.screen.update(lines, p.display())
	}
	if lines != "" {
		fmt.Fprint(p.out, lines)
	}
}

func (p *Progress) display() string {
	if p.timer == nil || p.postponed != nil {
		return ""
	}
	statuses := make([]rootStatus, len(p.running))
	for i, root := range p.running {
		statuses[i] = root.status()
	}
	return p.screen.draw(statuses, p.totals(), p.colors)
}

func elapsed(since time.Time) string {
	return time.Since(since).Truncate(time.Second).String()
}
