// Package relay stands between Terraform and its providers during "plan" and "show".
//
// By itself, Terraform hashes each provider's package in every command, starts it up to three times, and takes in all
// of its schemas. For a large provider that costs seconds in each root. A [Relay] checks a package once, answers for
// the schemas from memory, and passes every other call on as bytes, to a real provider in the root's own folder and
// environment. Terraform's own code still makes the plan and writes all output.
//
// It goes through TF_REATTACH_PROVIDERS, with which Terraform skips its checks of a provider. So the relay makes them,
// and leaves a root to Terraform if one fails, or if anything is in doubt. It serves all of a root's providers or
// none: one that Terraform started would hand that variable to the programs that it runs.
//
// An apply is never relayed, since it must outlive us.
//
// Start at [Relay.Plan]. A session serves one command, and has a server for each provider.
package relay
