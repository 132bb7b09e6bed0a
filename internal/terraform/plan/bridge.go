package plan

import "github.com/terraformproviderassert/terraform-provider-assert/internal/terraform/plan/secrets"

// NewSecrets is [secrets.Of].
var NewSecrets = secrets.Of
