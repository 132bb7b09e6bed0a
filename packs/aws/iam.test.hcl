test "policies in JSON" {
  rules = ["wildcard_policy"]
  resource "aws_iam_policy" "narrow" { after = { policy = jsonencode({ Statement = [{ Effect = "Allow", Action = ["s3:Get*"] }] }) } }
  resource "aws_iam_policy" "denial" { after = { policy = jsonencode({ Statement = [{ Effect = "Deny", Action = "*" }] }) } }
  resource "aws_iam_policy" "all" { after = { policy = jsonencode({ Statement = { Effect = "Allow", Action = "*" } }) } }
  resource "aws_iam_role_policy" "service" { after = { policy = jsonencode({ Statement = [{ Effect = "Allow", Action = ["s3:Get*", "s3:**"] }] }) } }
  resource "aws_iam_role_policy" "all_but" { after = { policy = jsonencode({ Statement = [{ Effect = "Allow", NotAction = "iam:PassRole" }] }) } }
  resource "aws_iam_policy" "untold" { after = { policy = unknown } }

  expect         = { wildcard_policy = ["aws_iam_policy.all", "aws_iam_role_policy.service", "aws_iam_role_policy.all_but"] }
  expect_unknown = { wildcard_policy = ["aws_iam_policy.untold"] }
}

test "policies from a document that is not read yet" {
  rules = ["wildcard_policy"]
  data "aws_iam_policy_document" "narrow" {
    after = { json = computed, statement = [{ effect = null, actions = ["kms:Decrypt"], not_actions = null }], source_policy_documents = null, override_policy_documents = null }
  }
  data "aws_iam_policy_document" "all" {
    after = { json = computed, statement = [{ effect = null, actions = ["*"], not_actions = null }], source_policy_documents = null, override_policy_documents = null }
  }
  resource "aws_iam_policy" "narrow" { after = { policy = data.aws_iam_policy_document.narrow.json } }
  resource "aws_iam_policy" "all" { after = { policy = data.aws_iam_policy_document.all.json } }

  expect = { wildcard_policy = ["aws_iam_policy.all"] }
}

test "no administrators, and no new keys" {
  rules = ["administrator_access", "no_access_keys"]
  resource "aws_iam_policy" "own" {}
  resource "aws_iam_role_policy_attachment" "own" { after = { policy_arn = aws_iam_policy.own.arn } }
  resource "aws_iam_role_policy_attachment" "reader" { after = { policy_arn = "arn:aws:iam::aws:policy/ReadOnlyAccess" } }
  resource "aws_iam_role_policy_attachment" "admin" { after = { policy_arn = "arn:aws:iam::aws:policy/AdministratorAccess" } }
  resource "aws_iam_access_key" "old" { actions = "no-op" }
  resource "aws_iam_access_key" "new" {}

  expect = {
    administrator_access = ["aws_iam_role_policy_attachment.admin"]
    no_access_keys       = ["aws_iam_access_key.new"]
  }
}

test "no role lists the administrators' policy" {
  rules = ["administrator_role"]
  resource "aws_iam_policy" "own" {}
  resource "aws_iam_role" "unset" { after = { managed_policy_arns = computed } }
  resource "aws_iam_role" "own" { after = { managed_policy_arns = [aws_iam_policy.own.arn, "arn:aws:iam::aws:policy/ReadOnlyAccess"] } }
  resource "aws_iam_role" "admin" { after = { managed_policy_arns = [aws_iam_policy.own.arn, "arn:aws:iam::aws:policy/AdministratorAccess"] } }

  expect = { administrator_role = ["aws_iam_role.admin"] }
}

test "documents inside documents, and templates" {
  rules = ["wildcard_policy"]
  resource "aws_kms_key" "main" {}
  data "aws_iam_policy_document" "all" { after = { json = computed, statement = [{ sid = "Main", actions = ["*"], resources = [aws_kms_key.main.arn] }] } }
  data "aws_iam_policy_document" "narrow" { after = { json = computed, statement = [{ sid = "Main", actions = ["kms:Decrypt"], resources = [aws_kms_key.main.arn] }] } }
  data "aws_iam_policy_document" "merged" { after = { json = computed, source_policy_documents = [data.aws_iam_policy_document.all.json] } }
  data "aws_iam_policy_document" "overridden" {
    after = { json = computed, source_policy_documents = [data.aws_iam_policy_document.all.json], override_policy_documents = [data.aws_iam_policy_document.narrow.json] }
  }
  resource "aws_iam_policy" "merged" { after = { policy = data.aws_iam_policy_document.merged.json } }
  resource "aws_iam_policy" "overridden" { after = { policy = data.aws_iam_policy_document.overridden.json } }
  resource "aws_iam_policy" "empty" { after = { policy = "{\"Version\": \"2012-10-17\"}" } }
  resource "aws_iam_policy" "one_arn" { after = { policy = "{\"Statement\": {\"Action\": \"kms:Decrypt\", \"Resource\": \"${aws_kms_key.main.arn}\"}}" } }
  resource "aws_iam_policy" "mentions" { after = { policy = "{\"Statement\": {\"Action\": \"*\", \"Sid\": \"${data.aws_iam_policy_document.narrow.id}\"}}" } }

  expect = { wildcard_policy = ["aws_iam_policy.merged", "aws_iam_policy.mentions"] }
}

test "the other ways to the same rights" {
  rules = ["wildcard_inline_policy", "wildcard_sso_policy", "administrator_exclusive", "administrator_sso"]
  resource "aws_iam_role" "unset" { after = { inline_policy = computed } }
  resource "aws_iam_role" "all" { after = { inline_policy = [{ policy = "" }, { policy = jsonencode({ Statement = { Action = "*" } }) }] } }
  resource "aws_ssoadmin_permission_set_inline_policy" "all" { after = { inline_policy = jsonencode({ Statement = { Action = "*" } }) } }
  resource "aws_iam_role_policy_attachments_exclusive" "admin" { after = { policy_arns = ["arn:aws-cn:iam::aws:policy/AdministratorAccess"] } }
  resource "aws_ssoadmin_managed_policy_attachment" "admin" { after = { managed_policy_arn = "arn:aws:iam::aws:policy/AdministratorAccess" } }

  expect = {
    wildcard_inline_policy  = ["aws_iam_role.all"]
    wildcard_sso_policy     = ["aws_ssoadmin_permission_set_inline_policy.all"]
    administrator_exclusive = ["aws_iam_role_policy_attachments_exclusive.admin"]
    administrator_sso       = ["aws_ssoadmin_managed_policy_attachment.admin"]
  }
}
