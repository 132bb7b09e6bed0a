// Package relay runs "show" on saved plans, without the cost of starting their providers.
//
// Terraform starts a provider for "show" only to ask for its schemas, which takes seconds for a large one.
// A [Cache] asks each provider once, and answers in its place from then on, through TF_REATTACH_PROVIDERS.
// Terraform's own code still writes all output. That variable is a hook for debugging, with no promise of
// compatibility, so any doubt or failure leads to a plain "show".
package relay
