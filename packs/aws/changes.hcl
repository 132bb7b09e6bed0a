forbid "keep_stateful" {
  description = "These hold data that a new resource does not bring back."
  url         = "${local.page}#changes"
  type = [
    "aws_db_instance", "aws_rds_cluster", "aws_docdb_cluster", "aws_docdbelastic_cluster", "aws_neptune_cluster",
    "aws_lightsail_database", "aws_redshift_cluster", "aws_redshiftserverless_namespace", "aws_dynamodb_table",
    "aws_keyspaces_table", "aws_timestreamwrite_table", "aws_elasticache_replication_group", "aws_memorydb_cluster",
    "aws_opensearch_domain", "aws_elasticsearch_domain", "aws_msk_cluster", "aws_s3_bucket", "aws_s3_directory_bucket",
    "aws_ebs_volume", "aws_efs_file_system", "aws_fsx_*_file_system", "aws_backup_vault", "aws_glacier_vault",
    "aws_kms_key", "aws_kms_external_key", "aws_kms_replica_key", "aws_kms_replica_external_key",
    "aws_cognito_user_pool", "aws_route53_zone",
  ]
  actions = ["delete"]
}

require "few_deletions" {
  description = "Many deletions at once usually come from a wrong variable, workspace or address."
  url         = "${local.page}#changes"
  actions     = ["delete"]
  min         = 0
  max         = var.most_deletions
}
