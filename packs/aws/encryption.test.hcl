test "storage is encrypted" {
  rules = ["database_encrypted", "volume_encrypted", "warehouse_encrypted"]
  resource "aws_db_instance" "good" { after = { identifier = "good", storage_encrypted = true } }
  resource "aws_db_instance" "unset" { after = { identifier = "unset" } }
  resource "aws_db_instance" "replica" { after = { replicate_source_db = aws_db_instance.good.identifier } }
  resource "aws_db_instance" "plain_replica" { after = { replicate_source_db = aws_db_instance.unset.identifier } }
  resource "aws_rds_cluster" "serverless" { after = { engine_mode = "serverless", storage_encrypted = computed } }
  resource "aws_rds_cluster" "unset" { after = { engine_mode = "provisioned", storage_encrypted = computed } }
  resource "aws_ebs_volume" "good" { after = { encrypted = true } }
  resource "aws_efs_file_system" "unset" { after = { encrypted = computed } }
  resource "aws_redshift_cluster" "good" { after = { encrypted = "true" } }
  resource "aws_redshift_cluster" "plain" { after = { encrypted = "false" } }

  expect = {
    database_encrypted  = ["aws_db_instance.unset", "aws_db_instance.plain_replica", "aws_rds_cluster.unset"]
    volume_encrypted    = ["aws_efs_file_system.unset"]
    warehouse_encrypted = ["aws_redshift_cluster.plain"]
  }
}

test "keys that can rotate do" {
  rules = ["key_rotation"]
  resource "aws_kms_key" "good" { after = { enable_key_rotation = true } }
  resource "aws_kms_key" "signing" { after = { customer_master_key_spec = "RSA_2048", enable_key_rotation = false } }
  resource "aws_kms_key" "stored" { after = { custom_key_store_id = "cks-1", enable_key_rotation = false } }
  resource "aws_kms_key" "fixed" { after = { enable_key_rotation = false } }

  expect = { key_rotation = ["aws_kms_key.fixed"] }
}

test "plain HTTP only redirects" {
  rules = ["listener_encrypted", "classic_listener_encrypted"]
  resource "aws_lb_listener" "https" { after = { protocol = "HTTPS", certificate_arn = unknown, default_action = [{ type = "forward" }] } }
  resource "aws_lb_listener" "redirect" { after = { protocol = "HTTP", default_action = [{ type = "redirect", redirect = [{ protocol = "HTTPS" }] }] } }
  resource "aws_lb_listener" "plain" { after = { protocol = computed, port = 80, default_action = [{ type = "forward", redirect = [] }] } }
  resource "aws_lb_listener" "unused_certificate" { after = { protocol = "HTTP", certificate_arn = unknown, default_action = [{ type = "forward" }] } }
  resource "aws_lb_listener" "gateway" { after = { protocol = computed, default_action = [{ type = "forward" }] } }
  resource "aws_elb" "https" { after = { listener = [{ lb_protocol = "https" }] } }
  resource "aws_elb" "plain" { after = { listener = [{ lb_protocol = "https" }, { lb_protocol = "http" }] } }

  expect = {
    listener_encrypted         = ["aws_lb_listener.plain", "aws_lb_listener.unused_certificate"]
    classic_listener_encrypted = ["aws_elb.plain"]
  }
}
