assert "bucket_blocks_public_access" {
  description = "A block overrides any ACL or policy that would open the bucket."
  type        = "aws_s3_bucket"
  condition = anytrue([
    for block in used_by(resource, "aws_s3_bucket_public_access_block.bucket") :
    alltrue([for setting in ["block_public_acls", "block_public_policy", "ignore_public_acls", "restrict_public_buckets"] : block.after[setting] == true])
  ])
  error_message = "${resource.address} needs an aws_s3_bucket_public_access_block with all four settings on."
}

assert "bucket_versioned" {
  description = "An object that is overwritten or deleted can be brought back."
  type        = "aws_s3_bucket"
  condition = anytrue([
    for versioning in used_by(resource, "aws_s3_bucket_versioning.bucket") : versioning.after.versioning_configuration[0].status == "Enabled"
  ])
  error_message = "${resource.address} needs an aws_s3_bucket_versioning that is Enabled."
}

assert "bucket_encrypted" {
  description = "With a KMS key, reading an object takes a second permission."
  type        = "aws_s3_bucket"
  condition = anytrue(flatten([
    for encryption in used_by(resource, "aws_s3_bucket_server_side_encryption_configuration.bucket") : [
      for rule in encryption.after.rule : [for default in rule.apply_server_side_encryption_by_default : startswith(default.sse_algorithm, "aws:kms")]
    ]
  ]))
  error_message = "${resource.address} needs an aws_s3_bucket_server_side_encryption_configuration with aws:kms."
}

locals {
  public_acls = ["public-read", "public-read-write", "authenticated-read"]
}

forbid "public_bucket_acl" {
  description = "These grant access to everyone, or to every AWS account."
  type        = "aws_s3_bucket_acl"
  where = (
    (isknown(self.acl) || configured(resource, "acl")) && contains(local.public_acls, self.acl) ||
    (isknown(self.access_control_policy) || configured(resource, "access_control_policy")) && anytrue([
      for grantee in flatten(self.access_control_policy[*].grant[*].grantee) : grantee.type == "Group" && strcontains(grantee.uri, "/groups/global/")
    ])
  )
}

forbid "public_inline_acl" {
  description = "These grant access to everyone, or to every AWS account."
  type        = "aws_s3_bucket"
  # An aws_s3_bucket_acl replaces what the bucket's own arguments once set.
  where = (
    (isknown(self.acl) && length(used_by(resource, "aws_s3_bucket_acl.bucket")) == 0 || configured(resource, "acl")) &&
    contains(local.public_acls, self.acl) ||
    (isknown(self.grant) && length(used_by(resource, "aws_s3_bucket_acl.bucket")) == 0 || configured(resource, "grant")) &&
    anytrue([for grant in self.grant[*] : grant.type == "Group" && strcontains(grant.uri, "/groups/global/")])
  )
}
