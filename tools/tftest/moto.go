package tftest

import (
	"path/filepath"
	"testing"

	"github.com/terraformproviderassert/terraform-provider-assert/tools/moto"
)

// Moto starts a mock of AWS on loopback, which ends with the test. Add its Env to that of each Terraform.
func Moto(t testing.TB) *moto.Server {
	t.Helper()
	server, err := moto.Start(filepath.Join(condaPackage(t, "moto", moto.Version), "bin", "moto_server"))
	check(t, err)
	t.Cleanup(server.Stop)
	server.OldBackend = !Terraform(t).Has(Feature{"AWS_ENDPOINT_URL in the s3 backend", "1.7", "1.7"})
	return server
}

// UseAWS lets the module install the AWS provider, and these others, and points it at a new [Moto].
// Configure the provider with [moto.Provider], or with the same arguments.
func (m *Module) UseAWS(others ...Provider) *moto.Server {
	m.t.Helper()
	m.UseProviders(append(others, AWS)...)
	server := Moto(m.t)
	m.Env = append(m.Env, server.Env()...)
	return server
}
