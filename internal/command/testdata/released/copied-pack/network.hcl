locals {
  internet = ["0.0.0.0/0", "::/0"]
  # Nothing else may be open to the whole internet, but for ICMP.
  public_ports = [80, 443]
  icmp         = ["icmp", "icmpv6", "1", "58"]
  any_protocol = ["-1", "all"]
}

forbid "open_inline_ingress" {
  description = "Only HTTP and HTTPS may be open to the whole internet."
  type        = ["aws_security_group", "aws_default_security_group"]
  # A new group without inline rules has an unknown ingress. Once it exists, a rule stays there even if its block is removed.
  where = (isknown(self.ingress) || configured(resource, "ingress")) && anytrue([
    for rule in self.ingress :
    anytrue([for range in concat(coalesce(rule.cidr_blocks, []), coalesce(rule.ipv6_cidr_blocks, [])) : contains(local.internet, range)]) &&
    !contains(local.icmp, lower(rule.protocol)) &&
    (contains(local.any_protocol, lower(rule.protocol)) || rule.from_port != rule.to_port || !contains(local.public_ports, rule.to_port))
  ])
}

forbid "open_security_group_rule" {
  description = "Only HTTP and HTTPS may be open to the whole internet."
  type        = "aws_security_group_rule"
  where = (
    self.type == "ingress" &&
    anytrue([for range in concat(coalesce(self.cidr_blocks, []), coalesce(self.ipv6_cidr_blocks, [])) : contains(local.internet, range)]) &&
    !contains(local.icmp, lower(self.protocol)) &&
    (contains(local.any_protocol, lower(self.protocol)) || self.from_port != self.to_port || !contains(local.public_ports, self.to_port))
  )
}

forbid "open_ingress_rule" {
  description = "Only HTTP and HTTPS may be open to the whole internet."
  type        = "aws_vpc_security_group_ingress_rule"
  where = (
    (self.cidr_ipv4 == "0.0.0.0/0" || self.cidr_ipv6 == "::/0") &&
    !contains(local.icmp, lower(self.ip_protocol)) &&
    (contains(local.any_protocol, lower(self.ip_protocol)) || self.from_port != self.to_port || !contains(local.public_ports, coalesce(self.to_port, 0)))
  )
}

assert "vpc_flow_logs" {
  description   = "Without them, nobody can say afterwards what talked to what."
  type          = "aws_vpc"
  condition     = length(used_by(resource, "aws_flow_log.vpc_id")) > 0
  error_message = "${resource.address} needs an aws_flow_log."
}

forbid "public_database" {
  description = "A database is reached from inside the VPC."
  type        = ["aws_db_instance", "aws_rds_cluster_instance", "aws_redshift_cluster"]
  where       = (isknown(self.publicly_accessible) || configured(resource, "publicly_accessible")) && self.publicly_accessible == true
}

assert "instance_metadata_tokens" {
  description = "Without tokens, one forged request can read the instance's credentials."
  type        = ["aws_instance", "aws_launch_template"]
  # A new instance may take the setting from its template.
  where = length(try(self.launch_template, [])) == 0 || isknown(self.metadata_options) || configured(resource, "metadata_options")
  condition = (
    (isknown(try(self.metadata_options[0].http_tokens, null)) || configured(resource, "metadata_options.http_tokens")) &&
    try(self.metadata_options[0].http_tokens, null) == "required"
  )
  error_message = "${resource.address} needs metadata_options with http_tokens = \"required\"."
}
