package progress

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/logtext"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/process"
)

// Ask prints the root's output so far and then a question, and returns the line that is typed, or "" if ctx ends first.
// Other roots go on meanwhile, and what they print follows the answer.
func (r *Root) Ask(ctx context.Context, question string, answers io.Reader) string {
	p := r.run
	p.asking.Lock()
	defer p.asking.Unlock()
	if ctx.Err() != nil {
		return ""
	}
	// A second "yes" to one question must not answer the next.
	if p.hasAsked {
		process.DiscardTyped(answers)
	}
	p.hasAsked = true

	p.mu.Lock()
	p.postponed = &strings.Builder{}
	text := logtext.Harmless(r.held.String() + question)
	r.held.Reset()
	if p.screen != nil {
		fmt.Fprint(p.out, p.screen.update("", ""))
	}
	fmt.Fprint(p.out, text)
	p.mu.Unlock()
	defer func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		lines := p.postponed.String()
		p.postponed = nil
		p.print("\n" + lines)
	}()

	typed := make(chan string, 1)
	go func() {
		// A terminal hands over one line at a time, so nothing is read ahead.
		line, _ := bufio.NewReader(answers).ReadString('\n')
		typed <- strings.TrimSpace(line)
	}()
	select {
	case line := <-typed:
		return line
	case <-ctx.Done():
		return ""
	}
}
