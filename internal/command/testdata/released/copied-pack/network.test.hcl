locals {
  https = { protocol = "tcp", from_port = 443, to_port = 443, cidr_blocks = ["0.0.0.0/0"], ipv6_cidr_blocks = [] }
  ssh   = merge(local.https, { from_port = 22, to_port = 22 })
}

test "inline rules" {
  rules = ["open_inline_ingress"]
  resource "aws_security_group" "web" { after = { ingress = [local.https, merge(local.ssh, { cidr_blocks = ["10.0.0.0/8"] })] } }
  resource "aws_security_group" "none" { after = { ingress = computed } }
  resource "aws_security_group" "ssh" { after = { ingress = [local.https, local.ssh] } }
  resource "aws_security_group" "range" { after = { ingress = [merge(local.https, { from_port = 80 })] } }
  resource "aws_security_group" "ipv6" { after = { ingress = [merge(local.ssh, { cidr_blocks = null, ipv6_cidr_blocks = ["::/0"] })] } }

  expect = { open_inline_ingress = ["aws_security_group.ssh", "aws_security_group.range", "aws_security_group.ipv6"] }
}

test "separate rules" {
  rules = ["open_security_group_rule", "open_ingress_rule"]
  resource "aws_security_group_rule" "https" { after = merge(local.https, { type = "ingress" }) }
  resource "aws_security_group_rule" "out" { after = merge(local.ssh, { type = "egress" }) }
  resource "aws_security_group_rule" "ssh" { after = merge(local.ssh, { type = "ingress" }) }
  resource "aws_security_group_rule" "any" { after = merge(local.https, { type = "ingress", protocol = "-1" }) }
  resource "aws_vpc_security_group_ingress_rule" "https" { after = { cidr_ipv4 = "0.0.0.0/0", ip_protocol = "tcp", from_port = 443, to_port = 443 } }
  resource "aws_vpc_security_group_ingress_rule" "any" { after = { cidr_ipv6 = "::/0", ip_protocol = "-1" } }

  expect = {
    open_security_group_rule = ["aws_security_group_rule.ssh", "aws_security_group_rule.any"]
    open_ingress_rule        = ["aws_vpc_security_group_ingress_rule.any"]
  }
}

test "each VPC has its own flow log" {
  rules = ["vpc_flow_logs"]
  resource "aws_vpc" "logged" {}
  resource "aws_vpc" "silent" {}
  resource "aws_flow_log" "logged" { after = { vpc_id = aws_vpc.logged.id } }

  expect = { vpc_flow_logs = ["aws_vpc.silent"] }
}

test "databases are private" {
  rules = ["public_database"]
  resource "aws_db_instance" "private" { after = { publicly_accessible = false } }
  resource "aws_db_instance" "public" { after = { publicly_accessible = true } }
  resource "aws_rds_cluster_instance" "unset" { after = { publicly_accessible = computed } }

  expect = { public_database = ["aws_db_instance.public"] }
}

test "instance metadata needs tokens" {
  rules = ["instance_metadata_tokens"]
  resource "aws_instance" "good" { after = { metadata_options = [{ http_tokens = "required" }] } }
  resource "aws_instance" "templated" { after = { launch_template = [{ name = "web" }], metadata_options = computed } }
  resource "aws_instance" "unset" { after = { launch_template = [], metadata_options = computed } }
  resource "aws_launch_template" "optional" { after = { metadata_options = [{ http_tokens = "optional" }] } }

  expect = { instance_metadata_tokens = ["aws_instance.unset", "aws_launch_template.optional"] }
}
