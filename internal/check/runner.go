package check

import (
	"context"
	"fmt"
	"maps"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/net/http/httpproxy"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/process"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/redact"
)

// DefaultConcurrency is how many attempts a runner has going at once, unless told otherwise.
const DefaultConcurrency = 32

const allowVariable = "TF_ASSERT_ALLOW_COMMANDS"

// Runner runs checks. It is safe for concurrent use.
type Runner struct {
	inherited []string
	slots     chan struct{}
	// refusal says why no check may run, if none may.
	refusal  string
	dialer   net.Dialer
	proxyFor func(*url.URL) (*url.URL, error)
}

// NewRunner returns a runner whose commands inherit env. It obeys TF_ASSERT_ALLOW_COMMANDS and the proxy variables.
func NewRunner(env []string, concurrency int) *Runner {
	return &Runner{
		inherited: env,
		slots:     make(chan struct{}, concurrency),
		refusal:   refusal(os.Getenv(allowVariable)),
		proxyFor:  httpproxy.FromEnvironment().ProxyFunc(),
	}
}

func refusal(setting string) string {
	allowed, err := strconv.ParseBool(strings.TrimSpace(setting))
	switch {
	case setting == "" || allowed:
		return ""
	case err != nil:
		return fmt.Sprintf("The check was not run, because %s is %q. Set it to true or false.", allowVariable, setting)
	}
	return fmt.Sprintf("The check was not run, because %s is false. "+
		"Run this where commands are allowed, or remove the check.", allowVariable)
}

// RunCommands runs the commands concurrently, and returns their outcomes by name. They share one allowance of output.
func (r *Runner) RunCommands(ctx context.Context, c Commands) map[string]Outcome {
	if c.ExitCodes == nil {
		c.ExitCodes = []int64{0}
	}
	env := slices.Clip(r.inherited)
	for _, variables := range []map[string]string{c.Environment, c.SensitiveEnvironment} {
		for name, value := range variables {
			env = append(env, name+"="+value)
		}
	}
	secrets := slices.AppendSeq(credentialsIn(env), maps.Values(c.SensitiveEnvironment))
	b := newBlock(r, c.Settings, DefaultCommandTimeout, secrets)

	var (
		outcomes = make(map[string]Outcome, len(c.ByName))
		mu       sync.Mutex
		running  sync.WaitGroup
	)
	for name, args := range c.ByName {
		running.Go(func() {
			// A secret may hold a slash or a space, so it is masked before the name is cut.
			program := filepath.Base(process.ShownProgram(b.secrets.Hide(args[0], maskText), c.WorkingDir))
			outcome := b.check(ctx, program, commandProbe{block: b, spec: &c, args: args, env: env}.run)
			mu.Lock()
			defer mu.Unlock()
			outcomes[name] = outcome
		})
	}
	running.Wait()
	return outcomes
}

// RunHTTP sends the request, on a new connection for each attempt.
func (r *Runner) RunHTTP(ctx context.Context, h HTTP) Outcome {
	b := newBlock(r, h.Settings, DefaultNetworkTimeout, h.sensitiveValues())
	// The path is masked only as it stands, so that a request for /health does not hide the word health.
	var paths []string
	if len(h.URL.Path) > 1 {
		paths = []string{h.URL.Path, h.URL.EscapedPath()}
	}
	b.unquotable = redact.ForOutput(slices.Concat(h.sensitiveValues(), h.unquotableValues()), paths...)
	return b.check(ctx, b.secrets.Hide(h.URL.Host, maskText), httpProbe{block: b, spec: &h}.run)
}

// RunTCP connects, and closes the connection without sending anything.
func (r *Runner) RunTCP(ctx context.Context, t TCP) Outcome {
	b := newBlock(r, t.Settings, DefaultNetworkTimeout, nil)
	return b.check(ctx, t.Address, func(ctx context.Context, _ *capture) attempt {
		connection, err := r.dialer.DialContext(ctx, "tcp", t.Address)
		if err != nil {
			reason := explainNetwork(stageConnection, t.Address, err, b.elapsedTimeout(ctx))
			return attempt{status: Failed, failure: failure{reason: reason}}
		}
		_ = connection.Close()
		return attempt{status: Passed}
	})
}
