package cli

import (
	"bytes"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// ShowJSON returns the JSON form of a saved plan. The place must be the initialised root that made it.
func (c CLI) ShowJSON(ctx context.Context, place Place, planFile string, variables ...string) ([]byte, error) {
	return c.show(ctx, place, planFile, append([]string{"-json"}, variables...))
}

// ShowText returns a saved plan as Terraform words it for people.
func (c CLI) ShowText(ctx context.Context, place Place, planFile string, variables ...string) ([]byte, error) {
	return c.show(ctx, place, planFile, variables)
}

// show takes only variables from TF_CLI_ARGS_show. Any other flag could change the format, or reveal secrets.
func (c CLI) show(ctx context.Context, place Place, planFile string, args []string) ([]byte, error) {
	envFlags, err := EnvFlags(place.With("TF_CLI_ARGS="), "show")
	if err != nil {
		return nil, err
	}
	return c.query(ctx, place, slices.Concat([]string{"show", "-no-color"}, envFlags.Variables(), args, []string{planFile})...)
}

// ProviderSchemas returns the JSON form of the schemas of the providers that the root needs.
func (c CLI) ProviderSchemas(ctx context.Context, place Place) ([]byte, error) {
	return c.query(ctx, place.With("TF_CLI_ARGS_providers=", "TF_CLI_ARGS_providers_schema="), "providers", "schema", "-json")
}

// Version returns the product and its version, such as "OpenTofu v1.9.1".
func (c CLI) Version(ctx context.Context, place Place) (string, error) {
	out, err := c.query(ctx, place.With("CHECKPOINT_DISABLE=1"), "version")
	if version := regexp.MustCompile(`(?m)^(Terraform|OpenTofu) v\S+`).Find(out); version != nil || ctx.Err() != nil {
		return string(version), err
	}
	if err != nil {
		return "", fmt.Errorf("%s is neither Terraform nor OpenTofu, or cannot run here: %w\nName the right program with --terraform PATH", c.Path, err)
	}
	return "", fmt.Errorf("%s is neither Terraform nor OpenTofu\nName the right program with --terraform PATH", c.Path)
}

// query runs a command that changes nothing. It gets no flags from the environment, since it would reject most.
func (c CLI) query(ctx context.Context, place Place, args ...string) ([]byte, error) {
	var stdout, stderr bytes.Buffer
	exit, err := c.Run(ctx, place.With("TF_CLI_ARGS=", "TF_CLI_ARGS_show=", "TF_CLI_ARGS_version="), &stdout, &stderr, args...)
	if err == nil && exit.Code != 0 {
		err = fmt.Errorf("%s %s %s:\n%s", c.Name(), args[0], Ending(exit), strings.TrimSpace(stderr.String()))
	}
	return stdout.Bytes(), err
}
