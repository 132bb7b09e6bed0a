package relay

import (
	"context"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"sync/atomic"

	"github.com/go-json-experiment/json"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"
	"github.com/hashicorp/terraform-plugin-log/tfsdklog"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
)

const reattachVariable = "TF_REATTACH_PROVIDERS"

// standIn is a provider that has only schemas. Terraform takes protocol 6 from it, whichever the real one speaks.
type standIn struct {
	// This is nil. [standIns.admit] keeps every call from its methods.
	tfprotov6.ProviderServer
	answers *answers
}

func (s standIn) GetProviderSchema(
	context.Context, *tfprotov6.GetProviderSchemaRequest,
) (*tfprotov6.GetProviderSchemaResponse, error) {
	return &s.answers.schemas, nil
}

func (s standIn) GetResourceIdentitySchemas(
	context.Context, *tfprotov6.GetResourceIdentitySchemasRequest,
) (*tfprotov6.GetResourceIdentitySchemasResponse, error) {
	return &s.answers.identities, nil
}

// standIns are the servers for one plan. They listen on sockets in a folder that only this user can enter.
type standIns struct {
	dir      string
	servers  []*grpc.Server
	reattach map[string]reattachConfig
	// refusedCall is whether Terraform wanted more than schemas. It may have gone on without the answer.
	refusedCall atomic.Bool
}

// reattachConfig is one provider in TF_REATTACH_PROVIDERS.
type reattachConfig struct {
	Protocol        string
	ProtocolVersion int
	Pid             int
	// Test keeps Terraform from killing that process.
	Test bool
	Addr struct{ Network, String string }
}

// start does without tf6server.Serve, which takes over the process's signals and streams.
func (s *standIns) start(address string, a *answers) error {
	if s.dir == "" {
		dir, err := os.MkdirTemp("", "tfassert")
		if err != nil {
			return err
		}
		s.dir, s.reattach = dir, map[string]reattachConfig{}
	}
	server := grpc.NewServer(grpc.UnaryInterceptor(s.admit))
	plugin := tf6server.GRPCProviderPlugin{
		Name: address, GRPCProvider: func() tfprotov6.ProviderServer { return standIn{answers: a} },
	}
	if err := plugin.GRPCServer(nil, server); err != nil {
		return err
	}
	listener, err := net.Listen("unix", filepath.Join(s.dir, strconv.Itoa(len(s.servers))))
	if err != nil {
		return err
	}
	go func() { _ = server.Serve(listener) }()
	s.servers = append(s.servers, server)

	config := reattachConfig{Protocol: "grpc", ProtocolVersion: 6, Pid: os.Getpid(), Test: true}
	config.Addr.Network, config.Addr.String = "unix", listener.Addr().String()
	s.reattach[address] = config
	return nil
}

// loggingContext has the plugin library log only as TF_LOG asks. By default it would trace every call on our stderr.
var loggingContext = sync.OnceValue(func() context.Context {
	return tfsdklog.ContextWithTestLogging(context.Background(), "tfassert")
})

func (s *standIns) admit(
	_ context.Context, request any, call *grpc.UnaryServerInfo, handle grpc.UnaryHandler,
) (any, error) {
	switch call.FullMethod {
	case "/tfplugin6.Provider/GetProviderSchema", "/tfplugin6.Provider/GetResourceIdentitySchemas":
		ctx, cancel := context.WithCancel(loggingContext())
		defer cancel()
		return handle(ctx, request)
	default:
		s.refusedCall.Store(true)
		return nil, status.Error(codes.Unimplemented, "this stand-in for a provider has only schemas")
	}
}

// environment returns the entry that sends Terraform to the servers.
func (s *standIns) environment() string {
	if len(s.reattach) == 0 {
		return reattachVariable + "="
	}
	value, _ := json.Marshal(s.reattach)
	return reattachVariable + "=" + string(value)
}

func (s *standIns) stop() {
	for _, server := range s.servers {
		server.Stop()
	}
	_ = os.RemoveAll(s.dir)
}
