package relay

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/base/process"
	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/cli"
)

// launcher starts a provider as Terraform would in one root.
//
// It does not use the client of go-plugin, which cannot end a provider when we are killed. The provider listens in a
// private folder, in place of the TLS handshake that costs more than a small provider's whole start.
type launcher struct {
	provider  installed
	workdir   cli.Workdir
	socketDir string
}

// plugin is a running provider.
type plugin struct {
	address  string
	child    *process.Child
	stderr   *crashLog
	protocol int
	// connection is nil if the handshake failed.
	connection *grpc.ClientConn
	// lastValidated is the instance whose configuration it has checked last.
	lastValidated atomic.Pointer[instance]
}

// handshakeLine is the first line that a plugin prints, if it speaks gRPC without TLS.
var handshakeLine = regexp.MustCompile(`^1\|([56])\|unix\|([^|]+)\|grpc(\||\s*$)`)

func (l launcher) environment() []string {
	name := strings.ToUpper(strings.ReplaceAll(filepath.Base(l.provider.address), "-", "_"))
	return l.workdir.With(
		// The higher GOGC that Terraform gets would cost memory once for each provider block.
		"GOGC="+cmp.Or(os.Getenv("GOGC"), "100"),
		"TF_PLUGIN_MAGIC_COOKIE=d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2",
		"PLUGIN_PROTOCOL_VERSIONS=6,5", "PLUGIN_CLIENT_CERT=", "PLUGIN_UNIX_SOCKET_DIR="+l.socketDir,
		// A provider writes a trace by default, which Terraform reads and drops.
		"TF_LOG_SDK=off", "TF_LOG_PROVIDER_"+name+"=off",
	).Env
}

// start returns the process also with an error, if there is one to stop.
func (l launcher) start(ctx context.Context) (*plugin, error) {
	p := &plugin{address: l.provider.address, stderr: new(crashLog)}
	stdout := &firstLine{line: make(chan string, 1)}
	var err error
	p.child, err = process.Start(process.Command{
		Args: []string{l.provider.program}, Dir: l.workdir.Dir, Env: l.environment(),
		Stdout: stdout, Stderr: p.stderr, EndWithParent: true,
	})
	if err != nil {
		return nil, err
	}
	var handshake []string
	select {
	case line := <-stdout.line:
		handshake = handshakeLine.FindStringSubmatch(line)
	case <-p.child.Exited():
	case <-time.After(time.Minute):
	case <-ctx.Done():
	}
	if handshake == nil {
		return p, errors.New("it gave no handshake that the relay understands")
	}
	p.protocol = int(handshake[1][0] - '0')
	// A provider from before 2023 listens in the temporary folder.
	socket := handshake[2]
	if info, err := os.Stat(socket); err != nil || filepath.Dir(socket) != l.socketDir && info.Mode()&0o022 != 0 {
		return p, errors.Join(err, errors.New("other users could connect to it"))
	}
	p.connection, err = grpc.NewClient("unix:"+socket,
		grpc.WithTransportCredentials(insecure.NewCredentials()), grpc.WithNoProxy(), grpc.WithIdleTimeout(0),
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(math.MaxInt32), grpc.MaxCallSendMsgSize(math.MaxInt32)))
	if err == nil {
		go p.drainOutput()
	}
	return p, err
}

// drainOutput reads what the provider's code prints, which its library sends over the connection. It would block.
func (p *plugin) drainOutput() {
	output := &grpc.StreamDesc{ServerStreams: true}
	stream, err := p.connection.NewStream(context.Background(), output, "/plugin.GRPCStdio/StreamStdio")
	if err == nil {
		err = stream.SendMsg(new(message))
	}
	for err == nil {
		err = stream.RecvMsg(new(message))
	}
}

// stop gives the provider as long to end as Terraform does.
func (p *plugin) stop() {
	if p.connection != nil {
		ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
		defer cancel()
		_ = p.connection.Invoke(ctx, "/plugin.GRPCController/Shutdown", new(message), new(message))
		_ = p.connection.Close()
		select {
		case <-p.child.Exited():
		case <-ctx.Done():
		}
	}
	select {
	case <-p.child.Exited():
	default:
		p.child.Kill()
	}
	_, _ = p.child.Wait()
}

// crashReport returns what Terraform would print of a provider that has ended by itself, or "".
func (p *plugin) crashReport() string {
	select {
	case <-p.child.Exited():
	default:
		return ""
	}
	exit, _ := p.child.Wait()
	return fmt.Sprintf("\nThe provider %s crashed: it %s.\n\n%s", p.address, cli.Ending(exit), p.stderr.trace())
}

// firstLine hands on the first line that is written to it.
type firstLine struct {
	line chan string
	text []byte
	done bool
}

func (f *firstLine) Write(p []byte) (int, error) {
	const longest = 1 << 16
	if !f.done {
		f.text = append(f.text, p...)
		line, _, isWhole := bytes.Cut(f.text, []byte("\n"))
		if f.done = isWhole || len(f.text) > longest; f.done {
			f.line <- string(line)
		}
	}
	return len(p), nil
}

// crashLog keeps the trace of a panic from a provider's stderr. It drops the rest, which is a log with secrets in it.
type crashLog struct {
	mu sync.Mutex
	// kept is the trace so far or, until one starts, the end of the last line.
	kept     []byte
	hasTrace bool
}

var (
	traceStart = regexp.MustCompile(`(?m)^(panic|fatal error): `)
)

func (c *crashLog) Write(p []byte) (int, error) {
	const longestTrace, longestStart = 16 << 10, len("fatal error: ")
	c.mu.Lock()
	defer c.mu.Unlock()
	c.kept = append(c.kept, p...)
	if !c.hasTrace {
		if start := traceStart.FindIndex(c.kept); start != nil {
			c.kept, c.hasTrace = c.kept[start[0]:], true
		} else {
			line := c.kept[bytes.LastIndexByte(c.kept, '\n')+1:]
			c.kept = append(c.kept[:0], line[:min(len(line), longestStart)]...)
		}
	}
	c.kept = c.kept[:min(len(c.kept), longestTrace)]
	return len(p), nil
}

func (c *crashLog) trace() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.hasTrace {
		return ""
	}
	return string(c.kept)
}
