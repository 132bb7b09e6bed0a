//go:build unix

package main

import (
	"fmt"

	"github.com/terraformproviderassert/terraform-provider-assert/tools/moto"
)

// awsService is a small root that keeps the rules, but for its short retention of logs.
const awsService = `provider "aws" {` + moto.Arguments + `  skip_requesting_account_id = true
  s3_use_path_style          = true
  default_tags {
    tags = { owner = "platform", environment = "production" }
  }
}
resource "aws_s3_bucket" "uploads" { bucket = "uploads" }
resource "aws_s3_bucket_public_access_block" "uploads" {
  bucket                  = aws_s3_bucket.uploads.id
  block_public_acls       = true
  block_public_policy     = true
  ignore_public_acls      = true
  restrict_public_buckets = true
}
resource "aws_s3_bucket_versioning" "uploads" {
  bucket = aws_s3_bucket.uploads.id
  versioning_configuration { status = "Enabled" }
}
resource "aws_s3_bucket_server_side_encryption_configuration" "uploads" {
  bucket = aws_s3_bucket.uploads.id
  rule {
    apply_server_side_encryption_by_default { sse_algorithm = "aws:kms" }
  }
}
resource "aws_security_group" "service" {
  name = "service"
  ingress {
    from_port   = 443
    to_port     = 443
    protocol    = "tcp"
    cidr_blocks = ["10.0.0.0/8"]
  }
}
resource "aws_iam_role" "service" {
  name = "service"
  assume_role_policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "ecs-tasks.amazonaws.com" } }]
  })
}
resource "aws_iam_role_policy" "read" {
  role = aws_iam_role.service.id
  policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = ["s3:GetObject"], Resource = ["arn:aws:s3:::uploads/*"] }]
  })
}
resource "aws_cloudwatch_log_group" "service" {
  name              = "service"
  retention_in_days = 30
}
`

// awsAddition takes the number of its root.
const awsAddition = `
resource "aws_ssm_parameter" "added" {
  name      = "/roots/%d/added"
  type      = "SecureString"
  value     = "added"
  overwrite = true
}
`

const plantedWarning = "This value was planted"

// plantedRules returns a rule, for both tools, that warns of each resource of the type whose attribute is 30.
func plantedRules(resourceType, attribute string) (ours, rego string) {
	return fmt.Sprintf(`
assert "planted" {
  type          = %q
  condition     = self.%s != 30
  severity      = "warning"
  error_message = %q
}
`, resourceType, attribute, plantedWarning), fmt.Sprintf(`
warn contains %[3]q if {
	some r in input.resource_changes
	r.type == %[1]q
	r.change.after.%[2]s == 30
}
`, resourceType, attribute, plantedWarning)
}

// awsRules returns the files of both tools. We get the whole built-in pack, and conftest only one of its rules.
func awsRules() map[string]string {
	ours, rego := plantedRules("aws_cloudwatch_log_group", "retention_in_days")
	return map[string]string{
		"tfassert.hcl":      read("examples/aws-pack/tfassert.hcl") + ours,
		"policy/rules.rego": bucketsAreBlockedInRego + rego,
	}
}
