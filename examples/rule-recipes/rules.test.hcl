test "a plan that breaks the rules which main.tf keeps" {
  destroy   = true
  workspace = "production"

  provider "aws" { arguments = { region = "ap-south-1" } }
  module "network" { source = "example/network/aws" }

  resource "aws_db_instance" "main" { before = {} }
  resource "aws_vpc" "a" { after = { cidr_block = "10.0.0.0/8" } }
  resource "aws_vpc" "b" {
    after = { cidr_block = "10.1.0.0/16" }
    provisioner "local-exec" {}
  }
  resource "aws_cloudtrail" "audit" { after = { is_multi_region_trail = false } }

  expect = {
    keep_databases     = ["aws_db_instance.main"]
    audit_trail        = true
    private_trail      = ["aws_cloudtrail.audit"]
    own_key            = ["aws_cloudtrail.audit"]
    separate_networks  = true
    pinned_modules     = ["module.network"]
    regions            = ["provider.aws"]
    no_provisioners    = ["aws_vpc.b"]
    destroy_production = true
  }
}

test "no policy allows every action" {
  rules = ["any_action"]
  resource "aws_iam_policy" "reader" { after = { policy = jsonencode({ Statement = [{ Effect = "Allow", Action = "s3:GetObject" }] }) } }
  resource "aws_iam_policy" "admin" { after = { policy = jsonencode({ Statement = [{ Effect = "Allow", Action = "*" }] }) } }

  expect = { any_action = ["aws_iam_policy.admin"] }
}
