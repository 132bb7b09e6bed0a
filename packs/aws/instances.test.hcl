locals {
  encrypted = [{ encrypted = true }]
}

test "instance metadata needs tokens" {
  rules = ["instance_metadata_tokens"]
  resource "aws_launch_template" "optional" { after = { metadata_options = [{ http_tokens = "optional" }] } }
  resource "aws_launch_configuration" "unset" { after = { metadata_options = [] } }
  resource "aws_instance" "good" { after = { metadata_options = [{ http_tokens = "required" }] } }
  resource "aws_instance" "disabled" { after = { metadata_options = [{ http_endpoint = "disabled", http_tokens = computed }] } }
  resource "aws_instance" "templated" { after = { launch_template = [{ id = aws_launch_template.optional.id }], metadata_options = computed } }
  resource "aws_instance" "elsewhere" { after = { launch_template = [{ name = "web" }], metadata_options = computed } }

  expect = { instance_metadata_tokens = ["aws_launch_template.optional", "aws_launch_configuration.unset", "aws_instance.elsewhere"] }
}

test "disks are encrypted" {
  rules = ["instance_disks_encrypted", "template_disks_encrypted", "fleet_disks_encrypted"]
  resource "aws_launch_template" "good" { after = { block_device_mappings = [{ ebs = [{ encrypted = "true" }] }, { ebs = [] }] } }
  resource "aws_launch_template" "plain" { after = { block_device_mappings = [{ ebs = [{ encrypted = "false" }] }] } }
  resource "aws_launch_template" "no_disk" { after = { block_device_mappings = [] } }
  resource "aws_instance" "good" { after = { root_block_device = local.encrypted, ebs_block_device = computed } }
  resource "aws_instance" "templated" { after = { launch_template = [{ id = aws_launch_template.good.id }], root_block_device = computed } }
  resource "aws_instance" "unset" { after = { root_block_device = computed, ebs_block_device = computed } }
  resource "aws_instance" "second_disk" { after = { root_block_device = local.encrypted, ebs_block_device = [{ encrypted = computed }] } }
  resource "aws_launch_configuration" "plain" { after = { root_block_device = [{ encrypted = false }] } }
  resource "aws_spot_fleet_request" "good" { after = { launch_specification = [{ root_block_device = local.encrypted }] } }
  resource "aws_spot_fleet_request" "unset" { after = { launch_specification = [{ root_block_device = computed }] } }

  expect = {
    instance_disks_encrypted = ["aws_instance.unset", "aws_instance.second_disk", "aws_launch_configuration.plain"]
    template_disks_encrypted = ["aws_launch_template.plain", "aws_launch_template.no_disk"]
    fleet_disks_encrypted    = ["aws_spot_fleet_request.unset"]
  }
}
