test "each bucket needs its own companions" {
  rules = ["bucket_blocks_public_access", "bucket_versioned", "bucket_encrypted"]
  resource "aws_s3_bucket" "good" {}
  resource "aws_s3_bucket" "bare" {}
  resource "aws_s3_bucket_public_access_block" "good" {
    after = { bucket = aws_s3_bucket.good.id, block_public_acls = true, block_public_policy = true, ignore_public_acls = true, restrict_public_buckets = true }
  }
  resource "aws_s3_bucket_versioning" "good" {
    after = { bucket = aws_s3_bucket.good.id, versioning_configuration = [{ status = "Enabled" }] }
  }
  resource "aws_s3_bucket_server_side_encryption_configuration" "good" {
    after = { bucket = aws_s3_bucket.good.id, rule = [{ apply_server_side_encryption_by_default = [{ sse_algorithm = "aws:kms" }] }] }
  }

  expect = {
    bucket_blocks_public_access = ["aws_s3_bucket.bare"]
    bucket_versioned            = ["aws_s3_bucket.bare"]
    bucket_encrypted            = ["aws_s3_bucket.bare"]
  }
}

test "companions that are switched off do not count" {
  rules = ["bucket_blocks_public_access", "bucket_versioned", "bucket_encrypted"]
  resource "aws_s3_bucket" "weak" {}
  resource "aws_s3_bucket_public_access_block" "weak" {
    after = { bucket = aws_s3_bucket.weak.id, block_public_acls = true, block_public_policy = false, ignore_public_acls = true, restrict_public_buckets = true }
  }
  resource "aws_s3_bucket_versioning" "weak" {
    after = { bucket = aws_s3_bucket.weak.id, versioning_configuration = [{ status = "Suspended" }] }
  }
  resource "aws_s3_bucket_server_side_encryption_configuration" "weak" {
    after = { bucket = aws_s3_bucket.weak.id, rule = [{ apply_server_side_encryption_by_default = [{ sse_algorithm = "AES256" }] }] }
  }

  expect = {
    bucket_blocks_public_access = ["aws_s3_bucket.weak"]
    bucket_versioned            = ["aws_s3_bucket.weak"]
    bucket_encrypted            = ["aws_s3_bucket.weak"]
  }
}

test "no ACL is for everyone" {
  rules = ["public_bucket_acl"]
  resource "aws_s3_bucket_acl" "private" { after = { acl = "private", access_control_policy = computed } }
  resource "aws_s3_bucket_acl" "canned" { after = { acl = "public-read", access_control_policy = computed } }
  resource "aws_s3_bucket_acl" "granted" {
    after = { access_control_policy = [{ grant = [{ grantee = [{ type = "Group", uri = "http://acs.amazonaws.com/groups/global/AllUsers" }] }] }] }
  }

  expect = { public_bucket_acl = ["aws_s3_bucket_acl.canned", "aws_s3_bucket_acl.granted"] }
}

test "nor is a bucket's own ACL" {
  rules = ["public_inline_acl"]
  resource "aws_s3_bucket" "unset" { after = { acl = computed, grant = computed } }
  resource "aws_s3_bucket" "private" { after = { acl = "private", grant = [{ type = "CanonicalUser", uri = "" }] } }
  resource "aws_s3_bucket" "canned" { after = { acl = "public-read", grant = computed } }
  resource "aws_s3_bucket" "granted" { after = { grant = [{ type = "Group", uri = "http://acs.amazonaws.com/groups/global/AllUsers" }] } }

  expect = { public_inline_acl = ["aws_s3_bucket.canned", "aws_s3_bucket.granted"] }
}
