locals {
  # The keys that say who calls, or from where, in lower case.
  caller_keys = [
    "aws:principalaccount", "aws:principalarn", "aws:principalorgid", "aws:principalorgpaths", "aws:principalservicename",
    "aws:sourceaccount", "aws:sourcearn", "aws:sourceip", "aws:sourceorgid", "aws:sourceorgpaths", "aws:sourceowner",
    "aws:sourcevpc", "aws:sourcevpce", "aws:userid", "kms:calleraccount", "s3:dataaccesspointaccount", "s3:dataaccesspointarn",
  ]
  # The others, such as StringNotEquals and StringEqualsIfExists, are true for a stranger.
  matching_test = "^(ForAnyValue:)?(StringEquals(IgnoreCase)?|StringLike|ArnEquals|ArnLike|IpAddress)$"
  # "*", or an ARN with a wildcard in the place of its account.
  any_account    = "^(\\*|arn:([^:]*:){0,2}\\*$|arn:([^:]*:){3}\\*)"
  public_message = "lets anyone in. Name the principals, or add a condition such as aws:PrincipalOrgID."
}

function "matches_anyone" {
  params = [test, value]
  result = !strcontains(test, "StringEquals") && (
    endswith(test, "IpAddress") ? is_wide(value) : isknown(value) ? can(regex(local.any_account, value)) : value == "*"
  )
}

function "limits_callers" {
  params = [condition]
  result = (
    contains(local.caller_keys, lower(condition.variable)) && can(regex(local.matching_test, condition.test)) &&
    !anytrue([for value in condition.values : matches_anyone(condition.test, value)])
  )
}

function "names_everyone" {
  params = [statement]
  result = length(statement.not_principals) > 0 || anytrue([
    for principal in statement.principals : contains(["*", "AWS"], principal.type) && anytrue([for id in principal.identifiers : id == "*"])
  ])
}

function "is_public" {
  params = [policy]
  result = anytrue([
    for statement in policy :
    statement.effect != "Deny" && names_everyone(statement) && !anytrue([for condition in statement.conditions : limits_callers(condition)])
  ])
}

forbid "public_trust_policy" {
  description   = "Whoever may assume a role has all of its rights."
  url           = "${local.page}#public-principals"
  type          = "aws_iam_role"
  where         = is_public(statements(resource, "assume_role_policy"))
  error_message = "The trust policy of ${resource.address} ${local.public_message}"
}

forbid "public_policy" {
  description = "A resource's policy names who may use it."
  url         = "${local.page}#public-principals"
  type = [
    "aws_kms_key", "aws_kms_key_policy", "aws_kms_external_key", "aws_kms_replica_key", "aws_kms_replica_external_key",
    "aws_s3_bucket", "aws_s3_bucket_policy", "aws_s3_access_point", "aws_s3control_access_point_policy",
    "aws_s3control_bucket_policy", "aws_s3control_object_lambda_access_point_policy",
    "aws_s3control_access_grants_instance_resource_policy", "aws_s3vectors_vector_bucket_policy",
    "aws_sqs_queue", "aws_sqs_queue_policy", "aws_sns_topic", "aws_sns_topic_policy",
    "aws_secretsmanager_secret", "aws_secretsmanager_secret_policy", "aws_ecr_repository_policy", "aws_ecr_registry_policy",
    "aws_acmpca_policy", "aws_backup_vault_policy", "aws_cloudwatch_event_bus_policy", "aws_codebuild_resource_policy",
    "aws_dynamodb_resource_policy", "aws_glacier_vault_lock", "aws_glue_resource_policy", "aws_kinesis_resource_policy",
    "aws_media_store_container_policy", "aws_msk_cluster_policy", "aws_networkfirewall_resource_policy", "aws_oam_sink_policy",
    "aws_redshift_resource_policy", "aws_redshiftserverless_resource_policy", "aws_schemas_registry_policy",
    "aws_ses_identity_policy", "aws_sesv2_email_identity_policy", "aws_vpclattice_resource_policy",
  ]
  # The state of a key, a bucket or a queue also has the policy that a separate resource gave it.
  where         = is_public(statements(resource, "policy")) && configured(resource, "policy")
  error_message = "The policy of ${resource.address} ${local.public_message}"
}

forbid "public_table_policy" {
  description   = "A resource's policy names who may use it."
  url           = "${local.page}#public-principals"
  type          = ["aws_s3tables_table_bucket_policy", "aws_s3tables_table_policy", "aws_sagemaker_model_package_group_policy"]
  where         = is_public(statements(resource, "resource_policy"))
  error_message = "The policy of ${resource.address} ${local.public_message}"
}

forbid "public_lambda_permission" {
  description = "A function names who may call it."
  url         = "${local.page}#public-principals"
  type        = "aws_lambda_permission"
  where = self.principal == "*" && !(
    configured(resource, "source_arn") || configured(resource, "source_account") || configured(resource, "principal_org_id")
  )
  error_message = "${resource.address} lets anyone call the function. Name the principal, or set principal_org_id."
}
