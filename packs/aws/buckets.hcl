locals {
  block_settings = ["block_public_acls", "block_public_policy", "ignore_public_acls", "restrict_public_buckets"]
  public_acls    = ["public-read", "public-read-write", "authenticated-read"]
}

assert "bucket_blocks_public_access" {
  description = "A block overrides any ACL or policy that would open the bucket."
  labels      = ["CIS-2.1.5"]
  url         = "${local.page}#buckets"
  type        = "aws_s3_bucket"
  condition = anytrue([
    for block in used_by(resource, "aws_s3_bucket_public_access_block.bucket") :
    alltrue([for setting in local.block_settings : block.after[setting] == true])
  ])
  error_message = "${resource.address} needs an aws_s3_bucket_public_access_block with all four settings on."
}

# In the next two, a bucket's own arguments count only where they are written, since the state also has its companions'.

assert "bucket_versioned" {
  description = "An object that is overwritten or deleted can be brought back."
  url         = "${local.page}#buckets"
  type        = "aws_s3_bucket"
  condition = anytrue([
    for versioning in used_by(resource, "aws_s3_bucket_versioning.bucket") :
    argument(versioning, "versioning_configuration.status") == "Enabled"
  ]) || configured(resource, "versioning") && is_on(argument(resource, "versioning.enabled"))
  error_message = "${resource.address} needs an aws_s3_bucket_versioning that is Enabled."
}

function "encrypts_with_kms" {
  params = [rules]
  result = anytrue([for default in nested(rules, "apply_server_side_encryption_by_default") : startswith(default.sse_algorithm, "aws:kms")])
}

assert "bucket_encrypted" {
  description = "With a KMS key, reading an object takes a second permission."
  labels      = ["CIS-2.1.1"]
  url         = "${local.page}#buckets"
  type        = "aws_s3_bucket"
  condition = anytrue([
    for encryption in used_by(resource, "aws_s3_bucket_server_side_encryption_configuration.bucket") :
    encrypts_with_kms(argument(encryption, "rule"))
    ]) || configured(resource, "server_side_encryption_configuration") && encrypts_with_kms(
  argument(resource, "server_side_encryption_configuration.rule"))
  error_message = "${resource.address} needs an aws_s3_bucket_server_side_encryption_configuration with aws:kms."
}

function "has_public_acl" {
  params = [r]
  result = contains(local.public_acls, argument(r, "acl"))
}

function "grants_to_everyone" {
  params = [grantees]
  result = anytrue([for grantee in grantees[*] : grantee.type == "Group" && strcontains(grantee.uri, "/groups/global/")])
}

forbid "public_bucket_acl" {
  description   = "Access goes to named principals."
  url           = "${local.page}#buckets"
  type          = "aws_s3_bucket_acl"
  where         = has_public_acl(resource) || grants_to_everyone(nested(argument(resource, "access_control_policy.grant"), "grantee"))
  error_message = "${resource.address} grants access to everyone, or to every AWS account. Make its ACL private."
}

# An aws_s3_bucket_acl replaces what the bucket's own arguments once set.
function "keeps_own_acl" {
  params = [bucket, name]
  result = configured(bucket, name) || length(used_by(bucket, "aws_s3_bucket_acl.bucket")) == 0
}

forbid "public_inline_acl" {
  description = "Access goes to named principals."
  url         = "${local.page}#buckets"
  type        = "aws_s3_bucket"
  where = (
    has_public_acl(resource) && keeps_own_acl(resource, "acl") ||
    grants_to_everyone(argument(resource, "grant")) && keeps_own_acl(resource, "grant")
  )
  error_message = "${resource.address} grants access to everyone, or to every AWS account. Make its ACL private."
}

forbid "public_object_acl" {
  description   = "Access goes to named principals."
  url           = "${local.page}#buckets"
  type          = ["aws_s3_object", "aws_s3_bucket_object", "aws_s3_object_copy"]
  where         = has_public_acl(resource)
  error_message = "${resource.address} can be read by everyone, or by every AWS account. Make its ACL private."
}
