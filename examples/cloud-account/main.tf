terraform {
  required_providers {
    assert = { source = "terraformproviderassert/assert" }
    aws    = { source = "hashicorp/aws" }
  }
}

variable "account_id" {
  type = string
}

# Ask the provider, and not the AWS CLI: with assume_role or a profile, the two work in different accounts.
data "aws_caller_identity" "current" {}

resource "assert" "account" {
  condition     = data.aws_caller_identity.current.account_id == var.account_id
  error_message = "The AWS provider is not in the account of this environment."
}

resource "terraform_data" "cluster" {}
