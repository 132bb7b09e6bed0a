# Many of these arguments are unknown until apply if they are left out. The rules judge a value that is known, and else ask whether it is set.

assert "database_encrypted" {
  description = "Encryption cannot be turned on later without a new database."
  type        = ["aws_db_instance", "aws_rds_cluster", "aws_docdb_cluster", "aws_neptune_cluster"]
  condition   = (isknown(self.storage_encrypted) || configured(resource, "storage_encrypted")) && self.storage_encrypted == true
}

assert "volume_encrypted" {
  description = "Encryption cannot be turned on later without a new volume."
  type        = ["aws_ebs_volume", "aws_efs_file_system"]
  condition   = (isknown(self.encrypted) || configured(resource, "encrypted")) && self.encrypted == true
}

assert "instance_disks_encrypted" {
  description = "Encryption cannot be turned on later without a new instance."
  type        = "aws_instance"
  condition = (
    (isknown(self.root_block_device[0].encrypted) || configured(resource, "root_block_device.encrypted")) &&
    self.root_block_device[0].encrypted == true &&
    (
      !(isknown(self.ebs_block_device) || configured(resource, "ebs_block_device")) ||
      alltrue([for disk in self.ebs_block_device : isknown(disk.encrypted) && disk.encrypted == true])
    )
  )
  error_message = "${resource.address} needs encrypted = true in root_block_device, and in each ebs_block_device."
}

# In the next two, the provider keeps encrypted as a string.

assert "template_disks_encrypted" {
  description   = "Each instance that is launched from the template gets these disks."
  type          = "aws_launch_template"
  condition     = alltrue([for disk in flatten(self.block_device_mappings[*].ebs) : tostring(disk.encrypted) == "true"])
  error_message = "${resource.address} needs encrypted = true in each ebs block."
}

assert "warehouse_encrypted" {
  description = "Encrypting a cluster later moves all of its data."
  type        = "aws_redshift_cluster"
  condition   = tostring(self.encrypted) != "false"
}

assert "key_rotation" {
  description = "Rotation limits how much one version of a key protects."
  type        = "aws_kms_key"
  where       = coalesce(self.customer_master_key_spec, "SYMMETRIC_DEFAULT") == "SYMMETRIC_DEFAULT"
  condition   = self.enable_key_rotation == true
}

assert "listener_encrypted" {
  description = "A listener for plain HTTP only sends its clients to HTTPS."
  type        = ["aws_lb_listener", "aws_alb_listener"]
  # If the protocol is left out, the certificate decides it.
  where         = isknown(self.protocol) || configured(resource, "protocol") ? upper(coalesce(self.protocol, "none")) == "HTTP" : !configured(resource, "certificate_arn")
  condition     = alltrue([for action in self.default_action : action.type == "redirect" && try(action.redirect[0].protocol, "") == "HTTPS"])
  error_message = "${resource.address} serves plain HTTP. Use HTTPS with a certificate, or redirect to HTTPS."
}
