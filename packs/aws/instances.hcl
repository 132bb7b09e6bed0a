locals {
  instance_types = ["aws_instance", "aws_spot_instance_request"]
}

# A template of this configuration is judged by itself.
function "leaves_to_template" {
  params = [r, name]
  result = contains(local.instance_types, r.type) && argument(r, name) == null && comes_from(r, "launch_template", ["aws_launch_template"])
}

assert "instance_metadata_tokens" {
  description = "Without tokens, one forged request can read the instance's credentials."
  url         = "${local.page}#instances"
  type        = concat(local.instance_types, ["aws_launch_template", "aws_launch_configuration"])
  condition = (
    argument(resource, "metadata_options.http_tokens") == "required" ||
    argument(resource, "metadata_options.http_endpoint") == "disabled" ||
    leaves_to_template(resource, "metadata_options.http_tokens")
  )
  error_message = "${resource.address} needs metadata_options with http_tokens = \"required\"."
}

function "all_encrypted" {
  params = [disks]
  result = alltrue([for disk in disks[*] : is_on(field(disk, "encrypted")) || is_on(field(disk, "no_device"))])
}

# Without a block for it, the root disk is as the image has it.
function "has_encrypted_root" {
  params = [disks]
  result = length(disks[*]) > 0 && all_encrypted(disks)
}

assert "instance_disks_encrypted" {
  description = "Encryption cannot be turned on later without a new instance."
  url         = "${local.page}#instances"
  type        = concat(local.instance_types, ["aws_launch_configuration"])
  condition = all_encrypted(argument(resource, "ebs_block_device")) && (
    has_encrypted_root(argument(resource, "root_block_device")) || leaves_to_template(resource, "root_block_device.encrypted")
  )
  error_message = "${resource.address} needs encrypted = true in root_block_device, and in each ebs_block_device."
}

assert "template_disks_encrypted" {
  description   = "Each instance that is launched from the template gets these disks."
  url           = "${local.page}#instances"
  type          = "aws_launch_template"
  condition     = has_encrypted_root(nested(argument(resource, "block_device_mappings"), "ebs"))
  error_message = "${resource.address} needs block_device_mappings for its root disk, and encrypted = true in each ebs block."
}

assert "fleet_disks_encrypted" {
  description = "Each instance of the fleet gets these disks."
  url         = "${local.page}#instances"
  type        = "aws_spot_fleet_request"
  condition = alltrue([
    for launch in argument(resource, "launch_specification")[*] :
    has_encrypted_root(field(launch, "root_block_device")) && all_encrypted(field(launch, "ebs_block_device"))
  ])
  error_message = "${resource.address} needs encrypted = true in root_block_device, and in each ebs_block_device."
}
