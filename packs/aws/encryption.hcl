# A replica is encrypted if its source is.
function "replicates_encrypted" {
  params = [r, name]
  result = anytrue([for source in uses(r, name) : is_on(try(source.after.storage_encrypted, false))])
}

assert "database_encrypted" {
  description = "Encryption cannot be turned on later without a new database."
  labels      = ["CIS-2.3.1"]
  url         = "${local.page}#encryption"
  type        = ["aws_db_instance", "aws_rds_cluster", "aws_docdb_cluster", "aws_neptune_cluster"]
  condition = (
    is_on(argument(resource, "storage_encrypted")) ||
    resource.type == "aws_db_instance" && replicates_encrypted(resource, "replicate_source_db") ||
    resource.type == "aws_rds_cluster" && (self.engine_mode == "serverless" || replicates_encrypted(resource, "replication_source_identifier"))
  )
  error_message = "${resource.address} needs storage_encrypted = true."
}

assert "volume_encrypted" {
  description   = "Encryption cannot be turned on later without a new volume."
  url           = "${local.page}#encryption"
  type          = ["aws_ebs_volume", "aws_efs_file_system"]
  condition     = is_on(argument(resource, "encrypted"))
  error_message = "${resource.address} needs encrypted = true."
}

assert "warehouse_encrypted" {
  description   = "Encrypting a cluster later moves all of its data."
  url           = "${local.page}#encryption"
  type          = "aws_redshift_cluster"
  condition     = tostring(argument(resource, "encrypted")) != "false"
  error_message = "${resource.address} turns encryption off. Remove encrypted = false."
}

assert "key_rotation" {
  description = "Rotation limits how much one version of a key protects."
  labels      = ["CIS-3.8"]
  url         = "${local.page}#encryption"
  type        = "aws_kms_key"
  # AWS rotates no other kind of key.
  where         = coalesce(self.customer_master_key_spec, "SYMMETRIC_DEFAULT") == "SYMMETRIC_DEFAULT" && !is_set(argument(resource, "custom_key_store_id"))
  condition     = is_on(argument(resource, "enable_key_rotation"))
  error_message = "${resource.address} needs enable_key_rotation = true."
}

# Without a protocol, the certificate decides it. The listener of a gateway load balancer has no port either.
function "serves_http" {
  params = [listener]
  result = (
    argument(listener, "protocol") != null
    ? upper(argument(listener, "protocol")) == "HTTP"
    : argument(listener, "port") != null && !configured(listener, "certificate_arn")
  )
}

assert "listener_encrypted" {
  description   = "A listener for plain HTTP only sends its clients to HTTPS."
  url           = "${local.page}#encryption"
  type          = ["aws_lb_listener", "aws_alb_listener"]
  where         = serves_http(resource)
  condition     = alltrue([for action in self.default_action : action.type == "redirect" && try(action.redirect[0].protocol, "") == "HTTPS"])
  error_message = "${resource.address} serves plain HTTP. Use HTTPS with a certificate, or redirect to HTTPS."
}

forbid "classic_listener_encrypted" {
  description   = "A classic load balancer cannot redirect to HTTPS."
  url           = "${local.page}#encryption"
  type          = "aws_elb"
  where         = anytrue([for listener in argument(resource, "listener") : upper(listener.lb_protocol) == "HTTP"])
  error_message = "${resource.address} serves plain HTTP. Use HTTPS with a certificate."
}
