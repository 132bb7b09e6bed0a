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
