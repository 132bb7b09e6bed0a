package provider

import (
	"context"
	"os"
	"os/signal"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"
)

const address = "registry.terraform.io/terraformproviderassert/assert"

// Serve runs the provider as this process, until Terraform is done with it. The plugin's TLS handshake is left to
// the library: it costs a little at each start, but keeps other local processes from having commands run.
func Serve(version string, debug bool) error {
	env := withoutHandshake(os.Environ())
	silenceUnreadLogs()
	// Each call leaves garbage and little else, so the collector would run all the time. This is never touched, and so
	// takes no memory.
	ballast := make([]byte, 16<<20)
	defer runtime.KeepAlive(ballast)

	var options []tf6server.ServeOpt
	if debug {
		options = append(options, tf6server.WithManagedDebug())
	}
	return tf6server.Serve(address, func() tfprotov6.ProviderServer {
		return NewServer(untilSignalled(), version, env)
	}, options...)
}

// withoutHandshake removes what Terraform sets for its plugins. A command that is itself
// a plugin, or runs Terraform, would take those variables for its own.
func withoutHandshake(env []string) []string {
	handshake := []string{
		"TF_PLUGIN_MAGIC_COOKIE", "PLUGIN_PROTOCOL_VERSIONS", "PLUGIN_CLIENT_CERT", "PLUGIN_MIN_PORT",
		"PLUGIN_MAX_PORT",
		"PLUGIN_MULTIPLEX_GRPC", "PLUGIN_UNIX_SOCKET_DIR", "PLUGIN_UNIX_SOCKET_GROUP",
	}
	return slices.DeleteFunc(env, func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(handshake, name)
	})
}

// silenceUnreadLogs saves the plugin libraries from writing trace logs, as they do by default,
// that Terraform would parse and then drop.
func silenceUnreadLogs() {
	for _, entry := range os.Environ() {
		if name, value, _ := strings.Cut(entry, "="); strings.HasPrefix(name, "TF_LOG") && value != "" {
			return
		}
	}
	_ = os.Setenv("TF_LOG_SDK", "off")
}

// untilSignalled returns a context that ends on a signal. Commands have process groups of their own, so they miss
// what a terminal or a CI agent sends to Terraform's group. Terraform does not always pass it on either:
// while apply makes its plan, it never asks providers to stop.
func untilSignalled() context.Context {
	fatal := slices.DeleteFunc([]os.Signal{syscall.SIGTERM, syscall.SIGHUP}, signal.Ignored)
	ctx, _ := signal.NotifyContext(context.Background(), append(fatal, os.Interrupt)...)
	if len(fatal) > 0 {
		// These still end the process, once its commands have had time to end.
		terminated, _ := signal.NotifyContext(context.Background(), fatal...)
		context.AfterFunc(terminated, func() {
			time.Sleep(time.Second)
			os.Exit(1)
		})
	}
	return ctx
}
