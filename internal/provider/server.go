package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
)

// NewServer returns the provider. Its commands inherit env, and its checks are ended when lifetime is.
func NewServer(lifetime context.Context, version string, env []string) tfprotov6.ProviderServer {
	p := &assertProvider{lifetime: lifetime, version: version, env: env, kinds: kinds()}
	server := tfprotov6.ProviderServer(writeOnlyNegotiator{providerserver.NewProtocol6(p)(), &p.lacksWriteOnly})
	server = fastAssert{newStateBlanker(lifetime, server, p.kinds)}
	server = &ignoreChangesGuard{ProviderServer: server, provider: p, unplanned: map[configDigest]int{}}
	return argumentKeeper{server}
}
