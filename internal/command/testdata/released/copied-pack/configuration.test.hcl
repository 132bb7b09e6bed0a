test "a module that is not local is pinned" {
  rules = ["pinned_modules"]
  module "local" { source = "./modules/a" }
  module "tag" { source = "git::https://example.com/a.git?ref=v1.2.3" }
  module "branch" { source = "git::https://example.com/a.git?ref=main" }
  module "latest" { source = "example/network/aws" }
  module "exact" {
    source  = "example/network/aws"
    version = "5.1.0"
  }
  module "range" {
    source  = "example/network/aws"
    version = "~> 5.1.0"
  }

  expect = { pinned_modules = ["module.branch", "module.latest", "module.range"] }
}

test "no provisioners" {
  rules = ["no_provisioners"]
  resource "aws_instance" "plain" {}
  resource "aws_instance" "scripted" {
    provisioner "remote-exec" {}
  }

  expect = { no_provisioners = ["aws_instance.scripted"] }
}

test "regions and keys" {
  rules = ["regions", "resource_regions", "no_provider_keys"]
  provider "aws" { arguments = { region = "eu-west-1" } }
  provider "aws" {
    alias     = "far"
    arguments = { region = "ap-south-1", secret_key = "example" }
  }
  resource "aws_vpc" "near" { after = { region = "eu-west-1" } }
  resource "aws_vpc" "far" { after = { region = "ap-south-1" } }
  resource "aws_iam_role" "global" {}

  expect = {
    regions          = ["provider.aws.far"]
    resource_regions = ["aws_vpc.far"]
    no_provider_keys = ["provider.aws.far"]
  }
}

test "tags come from the resource or from its provider" {
  rules = ["required_tags"]
  provider "aws" { arguments = { default_tags = [{ tags = { environment = "production" } }] } }
  resource "aws_vpc" "tagged" { after = { tags_all = { owner = "a", environment = "production" } } }
  resource "aws_vpc" "blank" { after = { tags_all = { owner = " ", environment = "production" } } }
  resource "aws_vpc" "untagged" { after = { tags = null, tags_all = computed } }
  resource "aws_subnet" "later" { after = { tags = { owner = "a", vpc = aws_vpc.tagged.id }, tags_all = computed } }
  resource "aws_route" "has_no_tags" {}

  expect = { required_tags = ["aws_vpc.blank", "aws_vpc.untagged"] }
}
