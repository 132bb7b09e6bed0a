package links_test

import (
	"cmp"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderassert/terraform-provider-assert/internal/policy/review/links"
	"github.com/terraformproviderassert/terraform-provider-assert/tools/moto"
	"github.com/terraformproviderassert/terraform-provider-assert/tools/tftest"
)

const awsRoot = moto.Provider + `
resource "aws_s3_bucket" "team" {
  for_each = toset(["red", "blue"])
  bucket   = "team-${each.key}"
}
resource "aws_s3_bucket_public_access_block" "by_id" {
  for_each = aws_s3_bucket.team
  bucket   = each.value.id
}
resource "aws_s3_bucket_ownership_controls" "by_name" {
  for_each = toset(["red", "blue"])
  bucket   = aws_s3_bucket.team[each.key].bucket
  rule { object_ownership = "BucketOwnerEnforced" }
}
resource "aws_s3_bucket_policy" "chained" {
  bucket = aws_s3_bucket_public_access_block.by_id["red"].bucket
  policy = data.aws_iam_policy_document.read.json
}
data "aws_iam_policy_document" "read" {
  statement {
    actions   = ["s3:GetObject"]
    resources = ["${aws_s3_bucket.team["red"].arn}/*"]
    principals {
      type        = "Service"
      identifiers = ["logging.s3.amazonaws.com"]
    }
  }
}
resource "aws_s3_bucket_acl" "by_companion" {
  bucket = aws_s3_bucket_ownership_controls.by_name["blue"].id
  acl    = "private"
}
resource "terraform_data" "name" {}
resource "aws_s3_bucket" "generated" { bucket = "logs-${terraform_data.name.id}" }
resource "aws_s3_bucket_request_payment_configuration" "same_name" {
  bucket     = "logs-${terraform_data.name.id}"
  payer      = "Requester"
  depends_on = [aws_s3_bucket.generated]
}
data "aws_s3_bucket" "found" {
  bucket     = lower("SPELT")
  depends_on = [aws_s3_bucket.spelt]
}
resource "aws_s3_bucket_accelerate_configuration" "found" {
  bucket = data.aws_s3_bucket.found.id
  status = "Suspended"
}
resource "aws_s3_bucket" "bare" { bucket = "bare" }
resource "aws_s3_bucket" "spelt" { bucket = "spelt" }
resource "aws_s3_bucket_public_access_block" "by_text" {
  bucket     = "spelt"
  depends_on = [aws_s3_bucket.spelt]
}
resource "aws_iam_role" "spelt" {
  name               = "role"
  assume_role_policy = jsonencode({ Version = "2012-10-17", Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "ec2.amazonaws.com" } }] })
}
data "aws_iam_policy_document" "trust" {
  statement {
    actions = ["sts:AssumeRole"]
    principals {
      type        = "Service"
      identifiers = ["ec2.amazonaws.com"]
    }
  }
}
resource "aws_iam_role" "reformats" { assume_role_policy = data.aws_iam_policy_document.trust.json }
resource "aws_iam_instance_profile" "by_text" {
  role       = "role"
  depends_on = [aws_iam_role.spelt]
}
resource "aws_iam_policy" "read" {
  policy = jsonencode({ Version = "2012-10-17", Statement = [{ Effect = "Allow", Action = "s3:GetObject", Resource = "${aws_s3_bucket.bare.arn}/*" }] })
}
resource "aws_ecr_repository" "spelt" { name = "repository" }
resource "aws_ssm_parameter" "by_text" {
  name           = "/repository"
  type           = "String"
  insecure_value = "repository"
}
module "store" {
  source   = "./store"
  for_each = { logs = true, cache = false }
  name     = each.key
  private  = each.value
}

resource "aws_security_group" "peer" { count = 3 }
resource "aws_security_group" "web" {
  dynamic "ingress" {
    for_each = { 80 = 0, 443 = 2 }
    content {
      protocol        = "tcp"
      from_port       = ingress.key
      to_port         = ingress.key
      security_groups = [aws_security_group.peer[ingress.value].id]
    }
  }
  dynamic "egress" {
    for_each = []
    content {
      protocol  = "-1"
      from_port = 0
      to_port   = 0
    }
  }
}
`

const awsStore = `
variable "name" { type = string }
variable "private" { type = bool }
data "aws_region" "current" {}
resource "aws_s3_bucket" "this" {
  count         = 1
  bucket_prefix = "${var.name}-${data.aws_region.current.region}"
}
resource "aws_s3_bucket_public_access_block" "this" {
  count  = var.private ? 1 : 0
  bucket = try(aws_s3_bucket.this[0].bucket, null)
}
`

const awsWriteOnly = `
variable "given" { ephemeral = true }
variable "perhaps" {
  ephemeral = true
  default   = null
}
ephemeral "aws_secretsmanager_random_password" "new" {}
resource "aws_ssm_parameter" "write_only" {
  for_each         = toset(["given", "perhaps", "ephemeral", "stored"])
  name             = "/${each.key}"
  type             = "SecureString"
  value_wo_version = 1
  value_wo = {
    given     = var.given
    perhaps   = var.perhaps
    ephemeral = ephemeral.aws_secretsmanager_random_password.new.random_password
    stored    = aws_s3_bucket.bare.arn
  }[each.key]
}
`

func TestAccLinksOfAWSResources(t *testing.T) {
	t.Parallel()
	module := tftest.NewModule(t, map[string]string{"main.tf": awsRoot, "store/main.tf": awsStore})
	module.UseAWS()
	hasWriteOnly := tftest.Terraform(t).Has(tftest.WriteOnly)
	if hasWriteOnly {
		module.Write("write_only.tf", awsWriteOnly)
		module.Env = append(module.Env, "TF_VAR_given=x", "TF_VAR_perhaps=x")
	}
	module.Want(0, "init")
	first := makePlan(t, module)
	module.Want(0, "apply", "tfplan")
	second := makePlan(t, module)

	policy, err := first.saved.Document(first.byAddress["aws_iam_policy.read"], "policy")
	if err != nil {
		t.Fatal(err)
	}
	statement := policy.GetAttr("Statement").Index(cty.Zero)
	if !statement.GetAttr("Action").RawEquals(cty.StringVal("s3:GetObject")) || !statement.GetAttr("Resource").Equals(cty.StringVal("*")).RawEquals(cty.False) {
		t.Errorf("the statement is %#v", statement)
	}

	const block = "aws_s3_bucket_public_access_block"
	for _, test := range []struct{ address, question, first, second string }{
		{`aws_s3_bucket.team["red"]`, "used by " + block + ".bucket", block + `.by_id["red"]`, ""},
		{`aws_s3_bucket.team["blue"]`, "used by aws_s3_bucket_ownership_controls.bucket", `aws_s3_bucket_ownership_controls.by_name["blue"]`, ""},
		{`aws_s3_bucket.team["red"]`, "used by aws_s3_bucket_policy.bucket", "aws_s3_bucket_policy.chained", ""},
		{`aws_s3_bucket.team["red"]`, "used by aws_iam_policy_document.statement.resources", "data.aws_iam_policy_document.read", ""},
		{`aws_s3_bucket.team["blue"]`, "used by aws_s3_bucket_policy.bucket", "", ""},
		{`aws_s3_bucket.team["blue"]`, "used by aws_s3_bucket_acl.bucket", "aws_s3_bucket_acl.by_companion", ""},
		{`aws_s3_bucket.bare`, "used by " + block + ".bucket", "", ""},
		{`aws_s3_bucket.spelt`, "used by " + block + ".bucket", block + ".by_text", ""},
		{`aws_iam_role.spelt`, "used by aws_iam_instance_profile.role", "aws_iam_instance_profile.by_text", ""},
		{`aws_ecr_repository.spelt`, "used by aws_ssm_parameter.insecure_value", "?", "aws_ssm_parameter.by_text"},
		{`module.store["logs"].aws_s3_bucket.this[0]`, "used by " + block + ".bucket", `module.store["logs"].` + block + ".this[0]", ""},
		{`module.store["cache"].aws_s3_bucket.this[0]`, "used by " + block + ".bucket", "", ""},
		// A name that is generated or looked up during apply may be any bucket's.
		{`aws_s3_bucket.generated`, "used by aws_s3_bucket_request_payment_configuration.bucket", "?", "aws_s3_bucket_request_payment_configuration.same_name"},
		{`aws_s3_bucket.spelt`, "used by aws_s3_bucket_accelerate_configuration.bucket", "?", "aws_s3_bucket_accelerate_configuration.found"},
		// After apply, a bucket's companions all have its id.
		{block + `.by_id["red"]`, "uses bucket", `aws_s3_bucket.team["red"]`, ""},
		{`aws_s3_bucket_ownership_controls.by_name["red"]`, "uses bucket", `aws_s3_bucket.team["red"]`, ""},
		// The provider rewrites the JSON.
		{`aws_iam_role.reformats`, "uses assume_role_policy", "data.aws_iam_policy_document.trust", ""},
		{`aws_security_group.web`, "uses ingress.security_groups", "aws_security_group.peer[0] aws_security_group.peer[2]", ""},
		{`aws_security_group.peer[1]`, "used by aws_security_group.ingress.security_groups", "", ""},
		{`aws_security_group.web`, "configures ingress", "true", ""},
		{`aws_security_group.web`, "configures ingress.cidr_blocks", "false", ""},
		{`aws_security_group.web`, "configures egress", "false", ""},
		{`aws_security_group.peer[0]`, "configures ingress", "false", ""},
		{`aws_ssm_parameter.by_text`, "configures value_wo", "false", ""},
		{`aws_ssm_parameter.write_only["given"]`, "configures value_wo", "true", ""},
		{`aws_ssm_parameter.write_only["perhaps"]`, "configures value_wo", "?", ""},
		{`aws_ssm_parameter.write_only["ephemeral"]`, "configures value_wo", "true", ""},
		{`aws_ssm_parameter.write_only["stored"]`, "uses value_wo", "aws_s3_bucket.bare", ""},
	} {
		if strings.Contains(test.address, "write_only") && !hasWriteOnly {
			continue
		}
		for p, want := range map[*planned]string{&first: test.first, &second: cmp.Or(test.second, test.first)} {
			ask := func(finder *links.Finder) string {
				verb, argument := test.question[:strings.LastIndex(test.question, " ")], test.question[strings.LastIndex(test.question, " ")+1:]
				switch resourceType, nested, _ := strings.Cut(argument, "."); verb {
				case "used by":
					return describe(finder.UsedBy(p.byAddress[test.address], resourceType, nested))
				case "uses":
					return describe(finder.Uses(p.byAddress[test.address], argument))
				}
				return describeConfigured(finder.Configured(p.byAddress[test.address], argument))
			}
			if got := ask(p.saved); got != want {
				t.Errorf("%s %s, in the first plan %v: got %q, want %q", test.address, test.question, p == &first, got, want)
			}
			got := ask(p.json)
			if got != want && got != "?" && got != want+" ?" {
				t.Errorf("%s %s, in the JSON of the first plan %v: got %q, want %q", test.address, test.question, p == &first, got, want)
			}
		}
	}
}
