forbid "keep_stateful" {
  description = "These hold data that a new resource does not bring back."
  type = [
    "aws_db_instance", "aws_rds_cluster", "aws_docdb_cluster", "aws_neptune_cluster", "aws_redshift_cluster", "aws_dynamodb_table",
    "aws_elasticache_replication_group", "aws_opensearch_domain", "aws_msk_cluster", "aws_s3_bucket", "aws_ebs_volume",
    "aws_efs_file_system", "aws_backup_vault", "aws_kms_key", "aws_cognito_user_pool", "aws_route53_zone",
  ]
  actions = ["delete"]
}

require "few_deletions" {
  description = "Many deletions at once usually come from a wrong variable, workspace or address."
  actions     = ["delete"]
  min         = 0
  max         = local.most_deletions
}
