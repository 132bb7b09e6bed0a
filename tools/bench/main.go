//go:build unix

// Command bench times whole commands beside their peers, or at two sizes, and prints Markdown tables.
// Run it from the top of the checkout, through make bench.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"regexp"
	"slices"
	"strings"
)

// A group is workloads that are chosen together.
type group struct {
	name      string
	workloads []workload
	// growth is whether the sides are two sizes, and not peers.
	growth bool
	// skipsWarmUp is for rounds that take minutes, and whose set-up has warmed the caches.
	skipsWarmUp bool
	// sumsMemory is for runs that are long enough to sample the memory of all their processes.
	sumsMemory bool
}

// groups has reviews first: Linux counts our own peak memory into that of each child.
func groups() []group {
	return []group{
		{name: "review", workloads: reviewWorkloads()},
		{name: "relations", workloads: relationWorkloads()},
		{name: "growth-review", workloads: reviewGrowthWorkloads(), growth: true},
		{name: "growth-rules", workloads: rulesGrowthWorkloads(), growth: true},
		{name: "provider", workloads: providerWorkloads()},
		{name: "growth-provider", workloads: slices.Concat(planGrowthWorkloads(), providerGrowthWorkloads()), growth: true},
		{name: "monorepo", workloads: monorepoWorkloads()},
		{name: "growth-monorepo", workloads: monorepoGrowthWorkloads(), growth: true},
		{name: "one-root", workloads: oneRootWorkloads(), sumsMemory: true},
		{name: "saved", workloads: savedPlanWorkloads(), skipsWarmUp: true, sumsMemory: true},
		{name: "aws", workloads: awsWorkloads(), skipsWarmUp: true, sumsMemory: true},
		{name: "fresh", workloads: otherFreshWorkloads(), skipsWarmUp: true, sumsMemory: true},
		{name: "growth-fresh", workloads: freshGrowthWorkloads(), growth: true, skipsWarmUp: true, sumsMemory: true},
		{name: "pipeline", workloads: pipelineWorkloads()},
		{name: "growth-pipeline", workloads: pipelineGrowthWorkloads(), growth: true, skipsWarmUp: true},
	}
}

func main() {
	names := flag.String("group", "", "run these groups, with commas between them; -list shows them")
	only := flag.String("only", "", "run the workloads whose name matches this regular expression")
	runs := flag.Int("runs", 0, "timed runs of each side, in place of each workload's own number")
	small := flag.Bool("small", false, "try the workloads once at a small size, and keep no result")
	prepare := flag.Bool("prepare", false, "only do the set-up, of which the slow parts are kept for later runs")
	list := flag.Bool("list", false, "only list the groups and their workloads")
	report := flag.Bool("report", false, "only print the latest result of each workload, from earlier runs")
	chart := flag.String("chart", "", "also draw the ratios to the peers in this SVG file")
	flag.Parse()
	log.SetFlags(log.Ltime)

	chosen := choose(*names, *only)
	var measured []measurement
	failed := false
	switch {
	case *list:
		for _, g := range chosen {
			for _, w := range g.workloads {
				fmt.Printf("%-16s %s (%d runs)\n", g.name, w.name, w.runs)
			}
		}
	case *report:
		measured = loadResults(chosen)
	default:
		measured, failed = runAll(chosen, *runs, *small, *prepare)
	}

	peers := slices.DeleteFunc(slices.Clone(measured), func(m measurement) bool { return m.Growth })
	printOrigins(os.Stdout, measured)
	printComparison(os.Stdout, peers)
	printGrowth(os.Stdout, slices.DeleteFunc(measured, func(m measurement) bool { return !m.Growth }))
	if *chart != "" {
		write(*chart, drawChart(peers))
	}
	if failed {
		os.Exit(1)
	}
}

func choose(names, only string) []group {
	pattern, err := regexp.Compile(only)
	if err != nil {
		log.Fatal(err)
	}
	chosen := groups()
	if names != "" {
		wanted := strings.Split(names, ",")
		chosen = slices.DeleteFunc(chosen, func(g group) bool { return !slices.Contains(wanted, g.name) })
		if len(chosen) != len(wanted) {
			log.Fatalf("%q names a group that does not exist, or names one twice; -list shows them", names)
		}
	}
	for i := range chosen {
		chosen[i].workloads = slices.DeleteFunc(chosen[i].workloads, func(w workload) bool { return !pattern.MatchString(w.name) })
	}
	if !slices.ContainsFunc(chosen, func(g group) bool { return len(g.workloads) > 0 }) {
		log.Fatalf("no workload matches %q", only)
	}
	return chosen
}

// runAll goes on after a workload has failed, so that one fault does not cost the others their results.
func runAll(chosen []group, runs int, small, prepareOnly bool) (measured []measurement, failed bool) {
	l := newLab(small)
	defer l.close()
	if small {
		runs = 1
	}
	run := func(g group, w workload) {
		defer func() {
			if problem := recover(); problem != nil {
				log.Printf("FAILED %s: %v", w.name, problem)
				failed = true
			}
		}()
		log.Printf("%s: %s", g.name, w.name)
		l.sumsMemory = g.sumsMemory
		sides := w.sides(l)
		if prepareOnly {
			return
		}
		results := l.measure(g, w, sides, runs)
		if !small {
			saveResults(w, results)
		}
		measured = append(measured, results...)
	}
	for _, g := range chosen {
		for _, w := range g.workloads {
			run(g, w)
		}
	}
	return measured, failed
}
