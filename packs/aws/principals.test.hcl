locals {
  anyone = { Effect = "Allow", Principal = "*", Action = "sqs:SendMessage" }
}

test "who a policy names" {
  rules = ["public_trust_policy", "public_policy", "public_table_policy"]
  resource "aws_iam_role" "service" { after = { assume_role_policy = jsonencode({ Statement = merge(local.anyone, { Principal = { Service = "ec2.amazonaws.com" } }) }) } }
  resource "aws_iam_role" "open" { after = { assume_role_policy = jsonencode({ Statement = merge(local.anyone, { Principal = { AWS = ["*"] } }) }) } }
  resource "aws_kms_key" "unset" { after = { policy = computed } }
  resource "aws_kms_key" "new_role" { after = { policy = jsonencode({ Statement = merge(local.anyone, { Principal = { AWS = aws_iam_role.service.arn } }) }) } }
  resource "aws_kms_key" "open" { after = { policy = jsonencode({ Statement = local.anyone }) } }
  resource "aws_s3_bucket_policy" "denial" { after = { policy = jsonencode({ Statement = merge(local.anyone, { Effect = "Deny" }) }) } }
  resource "aws_s3_bucket_policy" "all_but" { after = { policy = jsonencode({ Statement = { Effect = "Allow", NotPrincipal = { AWS = "111122223333" } } }) } }
  resource "aws_s3tables_table_policy" "open" { after = { resource_policy = jsonencode({ Statement = local.anyone }) } }

  expect = {
    public_trust_policy = ["aws_iam_role.open"]
    public_policy       = ["aws_kms_key.open", "aws_s3_bucket_policy.all_but"]
    public_table_policy = ["aws_s3tables_table_policy.open"]
  }
}

test "which conditions keep strangers out" {
  rules = ["public_policy"]
  resource "aws_sns_topic" "events" {}
  resource "aws_sqs_queue_policy" "topic" { after = { policy = jsonencode({ Statement = merge(local.anyone, { Condition = { ArnEquals = { "aws:SourceArn" = aws_sns_topic.events.arn } } }) }) } }
  resource "aws_sqs_queue_policy" "organisation" { after = { policy = jsonencode({ Statement = merge(local.anyone, { Condition = { StringEquals = { "AWS:PrincipalOrgID" = "o-1" } } }) }) } }
  resource "aws_sqs_queue_policy" "office" { after = { policy = jsonencode({ Statement = merge(local.anyone, { Condition = { IpAddress = { "aws:SourceIp" = ["203.0.113.0/24"] } } }) }) } }
  resource "aws_sqs_queue_policy" "tls" { after = { policy = jsonencode({ Statement = merge(local.anyone, { Condition = { Bool = { "aws:SecureTransport" = true } } }) }) } }
  resource "aws_sqs_queue_policy" "negated" { after = { policy = jsonencode({ Statement = merge(local.anyone, { Condition = { StringNotEquals = { "aws:PrincipalOrgID" = "o-1" } } }) }) } }
  resource "aws_sqs_queue_policy" "any_topic" { after = { policy = jsonencode({ Statement = merge(local.anyone, { Condition = { ArnLike = { "aws:SourceArn" = "arn:aws:sns:*:*:events" } } }) }) } }
  resource "aws_sqs_queue_policy" "any_address" { after = { policy = jsonencode({ Statement = merge(local.anyone, { Condition = { IpAddress = { "aws:SourceIp" = "0.0.0.0/0" } } }) }) } }

  expect = { public_policy = [for name in ["tls", "negated", "any_topic", "any_address"] : "aws_sqs_queue_policy.${name}"] }
}

test "a function names its callers" {
  rules = ["public_lambda_permission"]
  resource "aws_lambda_permission" "service" { after = { principal = "s3.amazonaws.com" } }
  resource "aws_lambda_permission" "organisation" { after = { principal = "*", principal_org_id = "o-1" } }
  resource "aws_lambda_permission" "open" { after = { principal = "*" } }

  expect = { public_lambda_permission = ["aws_lambda_permission.open"] }
}

test "a key that is still to be filled in could be any" {
  rules = ["public_policy"]
  resource "aws_sqs_queue_policy" "template" { after = { policy = jsonencode({ Statement = [{ _WHO_ = "*", Resource = unknown }] }) } }

  expect         = {}
  expect_unknown = { public_policy = ["aws_sqs_queue_policy.template"] }
}
