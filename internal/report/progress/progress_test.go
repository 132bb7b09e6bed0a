package progress

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/terminal"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/report/result"
	"github.com/terraformproviderassert/terraform-provider-assert/tools/reporttest"
)

func TestProgressInALog(t *testing.T) {
	t.Parallel()
	const line, output = "[2/2] network: changed (2 create, 1 output) in 13.5s\n", "a\n: :error::b\n"
	varying := regexp.MustCompile(`\d+:tfassert_\d+`)
	for marker, want := range map[string]string{
		"CI=true":             line + output + "\n",
		"GITHUB_ACTIONS=true": "::group::" + line + output + "::endgroup::\n",
		"TF_BUILD=True":       "##[group]" + line + output + "##[endgroup]\n",
		"GITLAB_CI=true":      "\x1b[0Ksection_start:N_2[collapsed=true]\r\x1b[0K" + line + output + "\x1b[0Ksection_end:N_2\r\x1b[0K\n",
	} {
		var log strings.Builder
		p := New(&log, reporttest.Environment(marker), 2)
		fmt.Fprint(p.Start("network"), "\na\r::error::b")
		p.Notice("##vso[a.b]")
		p.Finish(result.Root{Name: "app", Status: result.Skipped})
		p.Finish(reporttest.SampleRun().Roots[1])
		p.Close()
		if diff := cmp.Diff("##vso [a.b]\n[1/2] app: skipped\n"+want, varying.ReplaceAllString(log.String(), "N")); diff != "" {
			t.Errorf("%s:\n%s", marker, diff)
		}
	}
}

// fakeTerminal shows what a real one would, for the sequences that the display uses.
type fakeTerminal struct {
	mu   sync.Mutex
	text string
}

func (s *fakeTerminal) Write(content []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	text, erases := strings.CutPrefix(string(content), clearLine)
	for erases {
		s.text = s.text[:strings.LastIndexByte(s.text, '\n')+1]
		if text, erases = strings.CutPrefix(text, lineUp+clearToEnd); erases {
			s.text = strings.TrimSuffix(s.text, "\n")
		}
	}
	s.text += text
	return len(content), nil
}

func (s *fakeTerminal) want(t *testing.T, want string) {
	t.Helper()
	synctest.Wait()
	s.mu.Lock()
	defer s.mu.Unlock()
	if diff := cmp.Diff(want, s.text); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func sized(columns, rows int) *screen {
	return &screen{size: func() (int, int) { return columns, rows }}
}

// startTwoRoots takes 11 seconds.
func startTwoRoots(p *Progress) {
	network := p.Start("network")
	network.Phase("plan")
	fmt.Fprint(network, "No changes.")
	data := p.Start("data")
	data.Phase("apply")
	fmt.Fprint(data, "Error: no.")
	data.ResourceStarted("aws_subnet.a", "creating")
	time.Sleep(time.Second)
	data.ResourceStarted("module.db.aws_db_instance.main", "updating")
	time.Sleep(10 * time.Second)
	data.ResourceStarted("aws_iam_role.b", "creating")
	data.ResourceEnded("aws_subnet.a")
}

func TestProgressOnATerminal(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		var s fakeTerminal
		p := newProgress(&s, nil, 3, sized(100, 24), false)
		startTwoRoots(p)
		time.Sleep(50 * time.Second)
		s.want(t, "network  plan  1m1s\n"+
			"data     apply 1m1s  updating module.db.aws_db_instance.main (1m0s, +1 more)\n"+
			"0 of 3 done, 2 running, 1m1s")

		p.Finish(result.Root{Name: "network", Status: result.Unchanged})
		p.Finish(result.Root{Name: "data", Status: result.Failed})
		p.Notice("Stopping.")
		const above = "[1/3] network: unchanged\n[2/3] data: failed\nError: no.\n\nStopping.\n"
		s.want(t, above+"2 of 3 done, 1 stopped, 1m1s")

		p.Close()
		time.Sleep(time.Minute)
		s.want(t, above+"\n")
	})
}

func TestATerminalShowsTheWarningsOfAnUnchangedRoot(t *testing.T) {
	t.Parallel()
	var s fakeTerminal
	p := newProgress(&s, nil, 2, sized(100, 24), false)
	_, _ = p.Start("dns").Write([]byte("Warning: Deprecated\n"))
	p.Finish(result.Root{Name: "dns", Status: result.Unchanged})
	p.Close()
	if !strings.Contains(s.text, "Warning: Deprecated") {
		t.Errorf("the terminal shows %q", s.text)
	}
}

func TestTheDisplayFitsAnyTerminal(t *testing.T) {
	t.Parallel()
	roots := slices.Repeat([]rootStatus{{
		name: "envs/東京/production/payments", phase: "apply", elapsed: "1m1s",
		action: "creating", address: `module.db.aws_db_instance.main["東京"]`, waited: "58s",
	}}, 30)
	for size := 1; size < 140; size++ {
		display := sized(size, size).draw(roots, "0 of 30 done, 30 running, 1m1s", false)
		lines := strings.Split(display, "\n")
		if len(lines) > max(1, size/2) || slices.ContainsFunc(lines, func(line string) bool { return terminal.Width(line) >= size }) {
			t.Errorf("%d columns and rows show:\n%s", size, display)
		}
		if size >= 50 {
			reporttest.WantAll(t, display, "payments", "apply 1m1s", `main["東京"]`)
		}
	}
}

func TestALogNamesTheRunningRootsEvery30Seconds(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		var s fakeTerminal
		p := New(&s, reporttest.Environment(), 3)
		startTwoRoots(p)
		time.Sleep(39 * time.Second)
		p.Close()
		time.Sleep(time.Minute)
		const lines = "Still running: 0 of 3 done, 2 running, %[1]ds\n  network: plan for %[1]ds\n" +
			"  data: apply for %[1]ds, updating module.db.aws_db_instance.main (%ds, +1 more)\n"
		s.want(t, fmt.Sprintf(lines, 20, 19)+fmt.Sprintf(lines, 40, 39))
	})
}

func TestOnlyALoneRootsOutputAppearsAsItComes(t *testing.T) {
	t.Parallel()
	const early = "first\n## [error]\n"
	for total, want := range map[int][2]string{
		1: {early, early + "[1/1] a: applied\nlast\n\n"},
		2: {"", "[1/2] a: applied\n" + early + "last\n\n"},
	} {
		synctest.Test(t, func(t *testing.T) {
			var s fakeTerminal
			p := New(&s, reporttest.Environment(), total)
			defer p.Close()
			root := p.Start("a")
			for _, piece := range []string{"fir", "st\n#", "#[error]\nla", "st"} {
				fmt.Fprint(root, piece)
			}
			s.want(t, want[0])
			p.Finish(result.Root{Name: "a", Status: result.Applied})
			s.want(t, want[1])
		})
	}
}

func TestProgressKeepsEachRootsOutputTogether(t *testing.T) {
	t.Parallel()
	const roots = 100
	var log strings.Builder
	p := New(&log, reporttest.Environment("GITHUB_ACTIONS=true"), roots)
	var running sync.WaitGroup
	for i := range roots {
		running.Go(func() {
			name := fmt.Sprint("root", i)
			fmt.Fprint(p.Start(name), strings.Repeat(name+"\n", 50))
			p.Finish(result.Root{Name: name, Status: result.Applied})
		})
	}
	running.Wait()
	p.Close()
	for i := range roots {
		name := fmt.Sprint("root", i)
		reporttest.WantAll(t, log.String(), fmt.Sprintf("::group::[%d/100] ", i+1), name+": applied\n"+strings.Repeat(name+"\n", 50)+"::endgroup::\n")
	}
}

func TestProgressOutlivesAClosedStream(t *testing.T) {
	t.Parallel()
	p := newProgress(reporttest.ClosedStream{}, nil, 1, sized(80, 24), false)
	fmt.Fprint(p.Start("a"), "Done.\n")
	p.Notice("Still here.")
	p.Finish(result.Root{Name: "a", Status: result.Applied})
	p.Close()
	if p.done != 1 {
		t.Errorf("counted %d roots", p.done)
	}
}

func TestNoProgressHoldsACommand(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		random := reporttest.Seeded()
		for total := range reporttest.Rounds(2000) {
			var log fakeTerminal
			p := New(&log, reporttest.Environment(), 1+total%2)
			name := reporttest.AwkwardText(random)
			root := p.Start(name)
			root.ResourceStarted(reporttest.AwkwardText(random), reporttest.AwkwardText(random))
			fmt.Fprint(root, reporttest.AwkwardText(random))
			fmt.Fprint(root, reporttest.AwkwardText(random))
			time.Sleep(30 * time.Second)
			fmt.Fprint(root, reporttest.AwkwardText(random))
			p.Finish(result.Root{Name: name, Status: result.Failed})
			p.Close()
			reporttest.WantHarmless(t, log.text)
		}
	})
}
