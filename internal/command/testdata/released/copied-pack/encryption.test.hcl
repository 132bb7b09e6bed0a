test "storage is encrypted" {
  rules = ["database_encrypted", "volume_encrypted", "instance_disks_encrypted"]
  resource "aws_db_instance" "good" { after = { storage_encrypted = true } }
  resource "aws_db_instance" "unset" {}
  resource "aws_ebs_volume" "good" { after = { encrypted = true } }
  resource "aws_efs_file_system" "unset" { after = { encrypted = computed } }
  resource "aws_instance" "good" { after = { root_block_device = [{ encrypted = true }], ebs_block_device = computed } }
  resource "aws_instance" "unset" { after = { root_block_device = computed, ebs_block_device = computed } }
  resource "aws_instance" "second_disk" { after = { root_block_device = [{ encrypted = true }], ebs_block_device = [{ encrypted = false }] } }
  resource "aws_instance" "unset_disk" { after = { root_block_device = [{ encrypted = true }], ebs_block_device = [{ encrypted = computed }] } }

  expect = {
    database_encrypted       = ["aws_db_instance.unset"]
    volume_encrypted         = ["aws_efs_file_system.unset"]
    instance_disks_encrypted = ["aws_instance.unset", "aws_instance.second_disk", "aws_instance.unset_disk"]
  }
}

test "templates and warehouses are encrypted" {
  rules = ["template_disks_encrypted", "warehouse_encrypted"]
  resource "aws_launch_template" "good" { after = { block_device_mappings = [{ ebs = [{ encrypted = "true" }] }, { ebs = [] }] } }
  resource "aws_launch_template" "plain" { after = { block_device_mappings = [{ ebs = [{ encrypted = "false" }] }] } }
  resource "aws_redshift_cluster" "good" { after = { encrypted = "true" } }
  resource "aws_redshift_cluster" "plain" { after = { encrypted = "false" } }

  expect = {
    template_disks_encrypted = ["aws_launch_template.plain"]
    warehouse_encrypted      = ["aws_redshift_cluster.plain"]
  }
}

test "keys that can rotate do" {
  rules = ["key_rotation"]
  resource "aws_kms_key" "good" { after = { enable_key_rotation = true } }
  resource "aws_kms_key" "signing" { after = { customer_master_key_spec = "RSA_2048", enable_key_rotation = false } }
  resource "aws_kms_key" "fixed" { after = { enable_key_rotation = false } }

  expect = { key_rotation = ["aws_kms_key.fixed"] }
}

test "plain HTTP only redirects" {
  rules = ["listener_encrypted"]
  resource "aws_lb_listener" "https" { after = { protocol = "HTTPS", certificate_arn = unknown, default_action = [{ type = "forward" }] } }
  resource "aws_lb_listener" "redirect" { after = { protocol = "HTTP", default_action = [{ type = "redirect", redirect = [{ protocol = "HTTPS" }] }] } }
  resource "aws_lb_listener" "plain" { after = { protocol = computed, default_action = [{ type = "forward", redirect = [] }] } }
  resource "aws_lb_listener" "unused_certificate" { after = { protocol = "HTTP", certificate_arn = unknown, default_action = [{ type = "forward" }] } }

  expect = { listener_encrypted = ["aws_lb_listener.plain", "aws_lb_listener.unused_certificate"] }
}
