//go:build unix

package relay

import (
	"context"
	"fmt"
	"os"
	"sync/atomic"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/cli"
	"github.com/terraformproviderassert/terraform-provider-assert/tools/tftest"
)

// The test binary is also the provider "test/vault", whose secrets are sensitive unless VAULT_PUBLIC is set.
const serveVaultFlag = "-serve-vault"

// With this flag, the test binary makes one plan through a relay, so that it can be killed.
const planFlag = "-relay-plan"

func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == serveVaultFlag {
		note(fmt.Sprint("start ", os.Getpid()))
		_ = tf6server.Serve("test/vault", func() tfprotov6.ProviderServer { return &vault{stopped: make(chan struct{})} })
		return
	}
	if len(os.Args) > 1 && os.Args[1] == planFlag {
		program := cli.CLI{Path: os.Args[2]}
		_, _ = new(Relay).Plan(context.Background(), planRequest(program, cli.Workdir{Dir: os.Args[3]}, os.Args[4], new(int)))
		return
	}
	tftest.Main(m)
}

// vault can plan to create an object that has a secret at every kind of place that a schema offers. Like an old
// provider, it must be asked for its schemas first.
//
// It notes each start and each interrupt in the file VAULT_LOG. VAULT_PLAN makes it "panic", "hang" or "print".
type vault struct {
	tfprotov6.ProviderServer
	isDescribed atomic.Bool
	stopped     chan struct{}
}

func note(line string) {
	if log, err := os.OpenFile(os.Getenv("VAULT_LOG"), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600); err == nil {
		_, _ = fmt.Fprintln(log, line)
		_ = log.Close()
	}
}

func (v *vault) StopProvider(context.Context, *tfprotov6.StopProviderRequest) (*tfprotov6.StopProviderResponse, error) {
	note("stop")
	close(v.stopped)
	return &tfprotov6.StopProviderResponse{}, nil
}

func (v *vault) GetProviderSchema(context.Context, *tfprotov6.GetProviderSchemaRequest) (*tfprotov6.GetProviderSchemaResponse, error) {
	v.isDescribed.Store(true)
	secret := []*tfprotov6.SchemaAttribute{{Name: "secret", Type: tftypes.String, Optional: true, Sensitive: os.Getenv("VAULT_PUBLIC") == ""}}
	entry := &tfprotov6.SchemaBlock{Attributes: secret}
	for i, name := range []string{"single", "list", "set", "map", "group"} {
		entry.BlockTypes = append(entry.BlockTypes, &tfprotov6.SchemaNestedBlock{
			TypeName: "block_" + name, Nesting: tfprotov6.SchemaNestedBlockNestingMode(i + 1), Block: &tfprotov6.SchemaBlock{Attributes: secret},
		})
		if name != "group" {
			entry.Attributes = append(entry.Attributes, &tfprotov6.SchemaAttribute{
				Name: "attribute_" + name, Optional: true, NestedType: &tfprotov6.SchemaObject{Nesting: tfprotov6.SchemaObjectNestingMode(i + 1), Attributes: secret},
			})
		}
	}
	return &tfprotov6.GetProviderSchemaResponse{
		Provider:        &tfprotov6.Schema{Block: &tfprotov6.SchemaBlock{}},
		ResourceSchemas: map[string]*tfprotov6.Schema{"vault_entry": {Version: 3, Block: entry}},
	}, nil
}

func (*vault) GetResourceIdentitySchemas(context.Context, *tfprotov6.GetResourceIdentitySchemasRequest) (*tfprotov6.GetResourceIdentitySchemasResponse, error) {
	return &tfprotov6.GetResourceIdentitySchemasResponse{}, nil
}

func (*vault) ValidateProviderConfig(context.Context, *tfprotov6.ValidateProviderConfigRequest) (*tfprotov6.ValidateProviderConfigResponse, error) {
	return &tfprotov6.ValidateProviderConfigResponse{}, nil
}

func (*vault) ConfigureProvider(context.Context, *tfprotov6.ConfigureProviderRequest) (*tfprotov6.ConfigureProviderResponse, error) {
	return &tfprotov6.ConfigureProviderResponse{}, nil
}

func (*vault) ValidateResourceConfig(context.Context, *tfprotov6.ValidateResourceConfigRequest) (*tfprotov6.ValidateResourceConfigResponse, error) {
	return &tfprotov6.ValidateResourceConfigResponse{}, nil
}

func (v *vault) PlanResourceChange(_ context.Context, request *tfprotov6.PlanResourceChangeRequest) (*tfprotov6.PlanResourceChangeResponse, error) {
	switch behaviour := os.Getenv("VAULT_PLAN"); {
	case behaviour == "panic" || !v.isDescribed.Load():
		panic("the vault is broken")
	case behaviour == "hang":
		note("hang")
		<-v.stopped
	case behaviour == "print":
		_, _ = os.Stdout.Write(make([]byte, 1<<20))
	}
	return &tfprotov6.PlanResourceChangeResponse{PlannedState: request.ProposedNewState}, nil
}
