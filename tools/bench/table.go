//go:build unix

package main

import (
	"fmt"
	"io"
)

func (s timedSide) cell() string {
	seconds := s.seconds()
	if len(s.Samples) == 1 {
		return fmt.Sprintf("%.3g s, %.0f MB", seconds.median, s.megabytes())
	}
	return fmt.Sprintf("%.3g s (%.3g–%.3g), %.0f MB", seconds.median, seconds.low, seconds.high, s.megabytes())
}

func printOrigins(w io.Writer, measured []measurement) {
	printed := map[string]bool{}
	for _, m := range measured {
		if !printed[m.Origin] {
			fmt.Fprintln(w, m.Origin)
		}
		printed[m.Origin] = true
	}
}

func printComparison(w io.Writer, measured []measurement) {
	if len(measured) > 0 {
		fmt.Fprint(w, "\n| Workload | Runs | Ours | Peer | Theirs | Ratio | Goal |\n|---|--:|---|---|---|--:|--:|\n")
	}
	for _, m := range measured {
		ours := fmt.Sprintf("%s | %d | %s", m.Name, len(m.Sides[0].Samples), m.Sides[0].cell())
		for _, peer := range m.Sides[1:] {
			fmt.Fprintf(w, "| %s | %s | %s | **%.2fx** | %gx |\n", ours, peer.Name, peer.cell(), m.ratio(peer), peer.Goal)
			ours = "| |"
		}
	}
}

func printGrowth(w io.Writer, measured []measurement) {
	if len(measured) > 0 {
		fmt.Fprint(w, "\n| Feature | Runs | Usual size | Time | Ten times | Time | Growth |\n|---|--:|--:|---|--:|---|--:|\n")
	}
	for _, m := range measured {
		usual, large := m.Sides[0], m.Sides[1]
		fmt.Fprintf(w, "| %s | %d | %s | %s | %s | %s | %.1fx |\n", m.Name, len(usual.Samples), usual.Name, usual.cell(), large.Name, large.cell(), m.ratio(large))
	}
}
