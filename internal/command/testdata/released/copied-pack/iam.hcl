locals {
  # "*", or all actions of one service.
  wildcard_action = "^([^:]+:)?\\*+$"
}

forbid "wildcard_policy" {
  description = "A policy names the actions that it allows."
  type        = ["aws_iam_policy", "aws_iam_role_policy", "aws_iam_user_policy", "aws_iam_group_policy"]
  # A policy of which nothing is known yet may come from a data source, which has the statements in its own form.
  where = (isknown(keys(document(resource, "policy"))) ? true : uses(resource, "policy")[*].type != ["aws_iam_policy_document"]) ? anytrue([
    for statement in flatten([document(resource, "policy").Statement]) : statement.Effect != "Deny" && (
      contains(keys(statement), "NotAction") || anytrue([for action in flatten([statement.Action]) : can(regex(local.wildcard_action, action))])
    )
    ]) : anytrue([
    for source in uses(resource, "policy") : anytrue([
      for statement in source.after.statement : statement.effect != "Deny" && (
        length(statement.not_actions[*]) > 0 || anytrue([for action in statement.actions[*] : can(regex(local.wildcard_action, action))])
      )
      ]) || anytrue([
      for merged_policy in concat(source.after.source_policy_documents[*], source.after.override_policy_documents[*]) : anytrue([
        for statement in flatten([jsondecode(merged_policy).Statement]) : statement.Effect != "Deny" && (
          contains(keys(statement), "NotAction") || anytrue([for action in flatten([statement.Action]) : can(regex(local.wildcard_action, action))])
        )
      ])
    ])
  ])
  error_message = "${resource.address} allows all actions, or all of a service."
}

forbid "administrator_access" {
  description = "This policy allows everything."
  type        = ["aws_iam_role_policy_attachment", "aws_iam_user_policy_attachment", "aws_iam_group_policy_attachment", "aws_iam_policy_attachment"]
  # The ARN of a policy in the same plan is unknown, and wildcard_policy judges that policy.
  where = !contains([for policy in uses(resource, "policy_arn") : policy.mode], "managed") && endswith(self.policy_arn, ":aws:policy/AdministratorAccess")
}

forbid "administrator_role" {
  description = "This policy allows everything."
  type        = "aws_iam_role"
  where = anytrue([
    for arn in argument(resource, "managed_policy_arns")[*] :
    (isknown(arn) || toset(uses(resource, "managed_policy_arns")[*].mode) != toset(["managed"])) &&
    endswith(arn, ":aws:policy/AdministratorAccess")
  ])
  error_message = "${resource.address} has AdministratorAccess in managed_policy_arns."
}

forbid "no_access_keys" {
  description = "A key never expires, and its secret is kept in the state. Use a role."
  type        = "aws_iam_access_key"
  actions     = ["create"]
}
