locals {
  wide_masks     = [for bits in range(9) : "/${bits}"]
  private_ranges = ["10.0.0.0/8", "fc00::/7", "fd00::/8"]
  icmp           = ["icmp", "icmpv6", "1", "58"]
  open_message   = "is open to the internet on a port other than ${jsonencode(var.public_ports)}. Narrow the range, or name a security group."
}

# The end of "${aws_eip.nat.public_ip}/32" is known before its start.
function "is_wide" {
  params = [cidr]
  result = cidr != null && anytrue([for mask in local.wide_masks : endswith(cidr, mask)]) && !contains(local.private_ranges, cidr)
}

# The range that AWS gives a new VPC or subnet is never wide.
function "has_wide_range" {
  params = [ranges, r, name]
  result = anytrue([for cidr in ranges[*] : is_wide(cidr) && (isknown(cidr) || !comes_from(r, name, ["aws_vpc", "aws_subnet"]))])
}

function "opens_other_ports" {
  params = [protocol, from, to]
  result = !contains(local.icmp, lower(protocol)) && (
    contains(["-1", "all"], lower(protocol)) || tonumber(from) != tonumber(to) || !contains(var.public_ports, tonumber(to))
  )
}

forbid "open_inline_ingress" {
  description = "Only the public ports may be open to the internet."
  labels      = ["CIS-5.2"]
  url         = "${local.page}#network"
  type        = ["aws_security_group", "aws_default_security_group"]
  where = anytrue([
    for rule in argument(resource, "ingress")[*] : opens_other_ports(rule.protocol, rule.from_port, rule.to_port) && (
      has_wide_range(field(rule, "cidr_blocks"), resource, "ingress.cidr_blocks") ||
      has_wide_range(field(rule, "ipv6_cidr_blocks"), resource, "ingress.ipv6_cidr_blocks")
    )
  ])
  error_message = "${resource.address} ${local.open_message}"
}

function "allows_wide_range" {
  params = [r, name]
  result = has_wide_range(argument(r, name), r, name)
}

forbid "open_security_group_rule" {
  description = "Only the public ports may be open to the internet."
  labels      = ["CIS-5.2"]
  url         = "${local.page}#network"
  type        = "aws_security_group_rule"
  where = (
    self.type == "ingress" && opens_other_ports(self.protocol, self.from_port, self.to_port) &&
    (allows_wide_range(resource, "cidr_blocks") || allows_wide_range(resource, "ipv6_cidr_blocks"))
  )
  error_message = "${resource.address} ${local.open_message}"
}

forbid "open_ingress_rule" {
  description = "Only the public ports may be open to the internet."
  labels      = ["CIS-5.2"]
  url         = "${local.page}#network"
  type        = "aws_vpc_security_group_ingress_rule"
  where = (
    opens_other_ports(self.ip_protocol, self.from_port, self.to_port) &&
    (allows_wide_range(resource, "cidr_ipv4") || allows_wide_range(resource, "cidr_ipv6"))
  )
  error_message = "${resource.address} ${local.open_message}"
}

assert "vpc_flow_logs" {
  description   = "Without them, nobody can say afterwards what talked to what."
  labels        = ["CIS-3.9"]
  url           = "${local.page}#network"
  type          = ["aws_vpc", "aws_default_vpc"]
  condition     = length(used_by(resource, "aws_flow_log.vpc_id")) > 0
  error_message = "${resource.address} needs an aws_flow_log."
}

forbid "public_database" {
  description = "A database or a broker is reached from inside the VPC."
  url         = "${local.page}#network"
  type = [
    "aws_db_instance", "aws_rds_cluster_instance", "aws_rds_shard_group", "aws_docdb_cluster_instance",
    "aws_neptune_cluster_instance", "aws_lightsail_database", "aws_redshift_cluster", "aws_redshiftserverless_workgroup",
    "aws_timestreaminfluxdb_db_cluster", "aws_timestreaminfluxdb_db_instance", "aws_dms_replication_instance", "aws_mq_broker",
    "aws_m2_environment",
  ]
  where         = is_on(argument(resource, "publicly_accessible"))
  error_message = "${resource.address} has a public address. Set publicly_accessible = false."
}

forbid "public_eks_endpoint" {
  description = "The Kubernetes API is reached from inside the VPC, or from known addresses."
  url         = "${local.page}#network"
  type        = "aws_eks_cluster"
  # Without any ranges, AWS allows all.
  where = is_on(argument(resource, "vpc_config.endpoint_public_access")) && (
    length(argument(resource, "vpc_config.public_access_cidrs")[*]) == 0 || allows_wide_range(resource, "vpc_config.public_access_cidrs")
  )
  error_message = "${resource.address} is open to the internet. Turn endpoint_public_access off, or narrow public_access_cidrs."
}

forbid "public_lambda_url" {
  description   = "A function's URL takes only signed requests."
  url           = "${local.page}#network"
  type          = "aws_lambda_function_url"
  where         = self.authorization_type == "NONE"
  error_message = "${resource.address} can be called by anyone. Set authorization_type = \"AWS_IAM\"."
}
