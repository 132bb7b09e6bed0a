package relay

import (
	"context"
	"errors"
	"io"
	"math"
	"net"
	"path"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/stats"
	"google.golang.org/grpc/status"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/cli"
)

// server stands for one provider during one command.
//
// Terraform opens a connection for each instance of a provider: one for the schemas, and one for each provider block
// while it validates and again while it plans. It never says that it is done with one. So the instances that have not
// been configured share a spare process, and the first to be configured takes that for itself.
type server struct {
	launcher launcher
	onMiss   func()

	grpc     *grpc.Server
	endpoint cli.Endpoint
	schemas  *schemas
	served   servedSchemas

	// mu guards spare and started. A call of the spare holds it for reading, so that none meets a configured process.
	mu      sync.RWMutex
	spare   *plugin
	started []*plugin
}

// instance is what one connection has done.
type instance struct {
	// configured is the process that it has taken.
	configured atomic.Pointer[plugin]
	validation atomic.Pointer[validation]
}

// validation is the call with which an instance has had its configuration checked.
type validation struct {
	method  string
	request *message
	by      *plugin
}

// sockets numbers the sockets of all servers.
var sockets atomic.Int64

func (s *server) start(ctx context.Context, r *Relay, types func() map[string]bool) (err error) {
	if s.schemas, s.spare, err = r.schemasOf(ctx, s.launcher); s.spare != nil {
		s.started = append(s.started, s.spare)
	}
	if err != nil {
		return err
	}
	s.served = s.schemas.cutTo(types)
	s.endpoint = cli.Endpoint{
		Protocol: s.schemas.protocol, Socket: filepath.Join(s.launcher.socketDir, strconv.FormatInt(sockets.Add(1), 10)),
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "unix", s.endpoint.Socket)
	if err != nil {
		return err
	}
	s.grpc = grpc.NewServer(
		grpc.UnknownServiceHandler(s.handle), grpc.StatsHandler(instanceTagger{}), grpc.WaitForHandlers(true),
		grpc.MaxRecvMsgSize(math.MaxInt32), grpc.MaxSendMsgSize(math.MaxInt32),
	)
	go func() { _ = s.grpc.Serve(listener) }()
	return nil
}

func (s *server) close() (crashes string) {
	if s.grpc != nil {
		s.grpc.Stop()
	}
	var stopping sync.WaitGroup
	for _, p := range s.started {
		crashes += p.crashReport()
		stopping.Go(p.stop)
	}
	stopping.Wait()
	return crashes
}

func (s *server) handle(_ any, stream grpc.ServerStream) error {
	method, _ := grpc.MethodFromServerStream(stream)
	// The other services carry a plugin's logs and its end, which Terraform does without.
	if !strings.HasPrefix(method, "/tfplugin") {
		return status.Error(codes.Unimplemented, "only the provider's own service is relayed")
	}
	request := new(message)
	if err := stream.RecvMsg(request); err != nil {
		return err
	}
	ctx := stream.Context()
	caller := ctx.Value(instanceKey{}).(*instance)
	switch path.Base(method) {
	case "GetSchema", "GetProviderSchema":
		return stream.SendMsg(newMessage(s.served.provider))
	case "GetResourceIdentitySchemas":
		if s.schemas.identityErr != nil {
			return s.schemas.identityErr
		}
		return stream.SendMsg(newMessage(s.served.identities))
	case "UpgradeResourceState":
		if s.served.lacks(typeNameOf(request)) {
			s.onMiss()
			return status.Error(codes.Aborted, "the schema of this type was not served")
		}
	case "Configure", "ConfigureProvider":
		if err := s.giveProcessTo(ctx, caller); err != nil {
			return err
		}
	}
	if own := caller.configured.Load(); own != nil {
		return own.forward(stream, method, request)
	}
	spare, release, err := s.borrowSpare(ctx)
	if err != nil {
		return err
	}
	defer release()
	if name := path.Base(method); name == "PrepareProviderConfig" || name == "ValidateProviderConfig" {
		caller.validation.Store(&validation{method, request, spare})
		spare.lastValidated.Store(caller)
	}
	return spare.forward(stream, method, request)
}

// borrowSpare returns the process that is not configured, which stays so until release is called.
func (s *server) borrowSpare(ctx context.Context) (_ *plugin, release func(), _ error) {
	for {
		if s.mu.RLock(); s.spare != nil {
			return s.spare, s.mu.RUnlock, nil
		}
		s.mu.RUnlock()
		s.mu.Lock()
		err := s.startSpare(ctx)
		s.mu.Unlock()
		if err != nil {
			return nil, nil, err
		}
	}
}

// startSpare needs the lock.
func (s *server) startSpare(ctx context.Context) error {
	if s.spare != nil {
		return nil
	}
	p, err := s.launcher.start(ctx)
	if p != nil {
		s.started = append(s.started, p)
	}
	// Older providers set themselves up in that call.
	if err == nil && !s.schemas.areOptional {
		_, err = askForSchemas(ctx, p)
	}
	if err != nil {
		return status.Errorf(codes.Unknown, "the provider %s could not be started: %v", s.launcher.provider.address, err)
	}
	s.spare = p
	return nil
}

// giveProcessTo makes the spare an instance's own. A process is configured once: another configuration would take the
// place of the first, and lead its calls to another account.
func (s *server) giveProcessTo(ctx context.Context, caller *instance) error {
	if caller.configured.Load() != nil {
		return nil
	}
	s.mu.Lock()
	err := s.startSpare(ctx)
	taken := s.spare
	s.spare = nil
	s.mu.Unlock()
	if err != nil {
		return err
	}
	caller.configured.Store(taken)
	// Under Terraform, the last configuration that a process has validated is the one that it gets.
	if v := caller.validation.Load(); v != nil && (v.by != taken || taken.lastValidated.Load() != caller) {
		return taken.connection.Invoke(ctx, v.method, v.request, new(message))
	}
	return nil
}

// forward passes one call on, and all of its answers back.
func (p *plugin) forward(to grpc.ServerStream, method string, request *message) error {
	from, err := p.connection.NewStream(to.Context(), &grpc.StreamDesc{ServerStreams: true}, method)
	if err != nil {
		return err
	}
	// A failure to send shows in the answer.
	_ = from.SendMsg(request)
	for {
		answer := new(message)
		if err := from.RecvMsg(answer); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if err := to.SendMsg(answer); err != nil {
			return err
		}
	}
}

type instanceKey struct{}

// instanceTagger gives each connection's calls an [instance].
type instanceTagger struct{}

func (instanceTagger) TagConn(ctx context.Context, _ *stats.ConnTagInfo) context.Context {
	return context.WithValue(ctx, instanceKey{}, new(instance))
}

func (instanceTagger) TagRPC(ctx context.Context, _ *stats.RPCTagInfo) context.Context { return ctx }
func (instanceTagger) HandleConn(context.Context, stats.ConnStats)                     {}
func (instanceTagger) HandleRPC(context.Context, stats.RPCStats)                       {}
