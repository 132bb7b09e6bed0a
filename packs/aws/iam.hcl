locals {
  # "*", or all actions of one service.
  wildcard_action  = "^([^:]+:)?\\*+$"
  wildcard_message = "allows all actions, or all of a service. Name the actions that it needs."
  admin_message    = "grants AdministratorAccess, which allows everything. Attach a narrower policy."
}

function "allows_wildcard" {
  params = [policy]
  result = anytrue([
    for statement in policy : statement.effect != "Deny" && (
      length(statement.not_actions) > 0 || anytrue([for action in statement.actions : can(regex(local.wildcard_action, action))])
    )
  ])
}

forbid "wildcard_policy" {
  description   = "A policy names the actions that it allows."
  labels        = ["CIS-1.16"]
  url           = "${local.page}#permissions"
  type          = ["aws_iam_policy", "aws_iam_role_policy", "aws_iam_user_policy", "aws_iam_group_policy", "aws_iot_policy"]
  where         = allows_wildcard(statements(resource, "policy"))
  error_message = "${resource.address} ${local.wildcard_message}"
}

# A role's state also has the policies of aws_iam_role_policy, which wildcard_policy judges.
forbid "wildcard_inline_policy" {
  description   = "A policy names the actions that it allows."
  url           = "${local.page}#permissions"
  type          = "aws_iam_role"
  where         = allows_wildcard(statements(resource, "inline_policy.policy")) && configured(resource, "inline_policy")
  error_message = "An inline_policy of ${resource.address} ${local.wildcard_message}"
}

forbid "wildcard_sso_policy" {
  description   = "A policy names the actions that it allows."
  url           = "${local.page}#permissions"
  type          = "aws_ssoadmin_permission_set_inline_policy"
  where         = allows_wildcard(statements(resource, "inline_policy"))
  error_message = "${resource.address} ${local.wildcard_message}"
}

# The ARN of a new policy is unknown, and wildcard_policy judges that policy.
function "names_administrator" {
  params = [r, name]
  result = anytrue([
    for arn in argument(r, name)[*] :
    endswith(arn, ":aws:policy/AdministratorAccess") && (isknown(arn) || !comes_from(r, name, ["aws_iam_policy"]))
  ])
}

forbid "administrator_access" {
  description   = "Nobody has more rights than they need."
  labels        = ["CIS-1.16"]
  url           = "${local.page}#permissions"
  type          = ["aws_iam_role_policy_attachment", "aws_iam_user_policy_attachment", "aws_iam_group_policy_attachment", "aws_iam_policy_attachment", "aws_quicksight_iam_policy_assignment"]
  where         = names_administrator(resource, "policy_arn")
  error_message = "${resource.address} ${local.admin_message}"
}

forbid "administrator_exclusive" {
  description   = "Nobody has more rights than they need."
  labels        = ["CIS-1.16"]
  url           = "${local.page}#permissions"
  type          = ["aws_iam_role_policy_attachments_exclusive", "aws_iam_user_policy_attachments_exclusive", "aws_iam_group_policy_attachments_exclusive"]
  where         = names_administrator(resource, "policy_arns")
  error_message = "${resource.address} ${local.admin_message}"
}

forbid "administrator_role" {
  description   = "Nobody has more rights than they need."
  labels        = ["CIS-1.16"]
  url           = "${local.page}#permissions"
  type          = ["aws_iam_role", "aws_rolesanywhere_profile", "aws_ssoadmin_managed_policy_attachments_exclusive"]
  where         = names_administrator(resource, "managed_policy_arns")
  error_message = "${resource.address} ${local.admin_message}"
}

forbid "administrator_sso" {
  description   = "Nobody has more rights than they need."
  labels        = ["CIS-1.16"]
  url           = "${local.page}#permissions"
  type          = "aws_ssoadmin_managed_policy_attachment"
  where         = names_administrator(resource, "managed_policy_arn")
  error_message = "${resource.address} ${local.admin_message}"
}

forbid "no_access_keys" {
  description   = "A key never expires, and its secret is kept in the state."
  url           = "${local.page}#permissions"
  type          = "aws_iam_access_key"
  actions       = ["create"]
  error_message = "${resource.address} would create an access key. Use a role."
}
