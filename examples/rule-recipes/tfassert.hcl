forbid "keep_databases" {
  type    = ["aws_db_instance", "aws_rds_cluster"]
  actions = ["delete"]
}

assert "owned" {
  description = "The owner is paged, and pays."
  type        = ["aws_instance", "aws_s3_bucket"]
  condition   = contains(["payments", "platform"], try(argument(resource, "tags").owner, ""))
}

assert "versioned" {
  type = "aws_s3_bucket"
  condition = anytrue([
    for versioning in used_by(resource, "aws_s3_bucket_versioning.bucket") :
    argument(versioning, "versioning_configuration.status") == "Enabled"
  ])
  error_message = "${resource.address} needs versioning."
}

require "few_deletions" {
  actions = ["delete"]
  min     = 0
  max     = 10
}

require "audit_trail" {
  type  = "aws_cloudtrail"
  where = argument(resource, "is_multi_region_trail") == true
}

function "is_private" {
  params = [bucket]
  result = anytrue([
    for block in used_by(bucket, "aws_s3_bucket_public_access_block.bucket") :
    argument(block, "block_public_policy") == true
  ])
}

assert "private_trail" {
  type      = "aws_cloudtrail"
  condition = anytrue([for bucket in uses(resource, "s3_bucket_name") : is_private(bucket)])
}

forbid "any_action" {
  type  = "aws_iam_policy"
  where = anytrue([for s in statements(resource, "policy") : s.effect == "Allow" && contains(s.actions, "*")])
}

assert "own_key" {
  type      = "aws_cloudtrail"
  condition = configured(resource, "kms_key_id")
}

assert "separate_networks" {
  mode      = "plan"
  condition = !cidrs_overlap([for vpc in resources("aws_vpc") : argument(vpc, "cidr_block")])
}

assert "pinned_modules" {
  mode      = "module"
  where     = !startswith(self.source, ".")
  condition = self.version != null || strcontains(self.source, "ref=")
}

assert "regions" {
  mode      = "provider"
  provider  = "hashicorp/aws"
  condition = contains(["eu-west-1", "us-east-1"], self.arguments.region)
}

forbid "no_provisioners" {
  mode = "provisioner"
}

forbid "destroy_production" {
  mode  = "plan"
  where = plan.destroy && plan.workspace == "production"
}
