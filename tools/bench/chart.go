//go:build unix

package main

import (
	"fmt"
	"html"
	"math"
	"strings"
)

// drawChart draws a bar for each ratio, from a tie, on a logarithmic scale.
func drawChart(measured []measurement) string {
	const width, labelEdge, tie, perDoubling, rowHeight, top = 980, 530, 570, 55, 22, 48
	x := func(ratio float64) float64 { return tie + perDoubling*math.Log2(ratio) }

	var bars strings.Builder
	y := top
	for _, m := range measured {
		for _, peer := range m.Sides[1:] {
			ratio, colour := m.ratio(peer), "#2f6fb3"
			if ratio < 1 {
				colour = "#c0532f"
			}
			label := html.EscapeString(strings.ReplaceAll(m.Name+" / "+peer.Name, "`", ""))
			fmt.Fprintf(&bars, `<text x="%d" y="%d" text-anchor="end">%s</text>`+"\n", labelEdge, y+12, label)
			fmt.Fprintf(&bars, `<rect x="%.0f" y="%d" width="%.0f" height="15" fill="%s"/>`+"\n", min(x(ratio), tie), y, math.Abs(x(ratio)-tie), colour)
			fmt.Fprintf(&bars, `<text x="%.0f" y="%d">%.2fx</text>`+"\n", max(x(ratio), tie)+5, y+12, ratio)
			y += rowHeight
		}
	}

	var svg strings.Builder
	fmt.Fprintf(&svg, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" font-family="sans-serif" font-size="12">`+"\n", width, y+10)
	fmt.Fprintf(&svg, `<rect width="100%%" height="100%%" fill="white"/>`+"\n"+`<text x="%d" y="18" font-weight="bold">Times as fast as the peer</text>`+"\n", tie)
	for ratio := 1.0; ratio <= 64; ratio *= 2 {
		fmt.Fprintf(&svg, `<path d="M%.0f %dV%d" stroke="#ddd"/><text x="%[1]f" y="%[4]d" text-anchor="middle" fill="#666">%gx</text>`+"\n", x(ratio), top-6, y, top-10, ratio)
	}
	return svg.String() + bars.String() + "</svg>\n"
}
