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


test "how wide a range is" {
  rules = ["open_security_group_rule"]
  resource "aws_eip" "office" { after = { public_ip = computed } }
  resource "aws_vpc" "main" { after = { ipv6_cidr_block = computed } }
  resource "aws_security_group_rule" "half" { after = merge(local.ssh, { type = "ingress", cidr_blocks = ["0.0.0.0/1"] }) }
  resource "aws_security_group_rule" "zeros" { after = merge(local.ssh, { type = "ingress", cidr_blocks = null, ipv6_cidr_blocks = ["::0/0"] }) }
  resource "aws_security_group_rule" "office" { after = merge(local.ssh, { type = "ingress", cidr_blocks = ["203.0.113.0/24"] }) }
  resource "aws_security_group_rule" "one" { after = merge(local.ssh, { type = "ingress", cidr_blocks = ["${aws_eip.office.public_ip}/32"] }) }
  resource "aws_security_group_rule" "own" { after = merge(local.ssh, { type = "ingress", cidr_blocks = [], ipv6_cidr_blocks = [aws_vpc.main.ipv6_cidr_block] }) }
  resource "aws_security_group_rule" "untold" { after = merge(local.ssh, { type = "ingress", cidr_blocks = [unknown] }) }

  expect         = { open_security_group_rule = ["aws_security_group_rule.half", "aws_security_group_rule.zeros"] }
  expect_unknown = { open_security_group_rule = ["aws_security_group_rule.untold"] }
}

test "the public ports are an input" {
  rules  = ["open_inline_ingress"]
  inputs = { public_ports = [22] }
  resource "aws_security_group" "ssh" { after = { ingress = [local.ssh] } }
  resource "aws_security_group" "web" { after = { ingress = [local.https] } }

  expect = { open_inline_ingress = ["aws_security_group.web"] }
}

test "clusters and functions are private" {
  rules = ["public_eks_endpoint", "public_lambda_url"]
  resource "aws_eks_cluster" "private" { after = { vpc_config = [{ endpoint_public_access = false, public_access_cidrs = ["0.0.0.0/0"] }] } }
  resource "aws_eks_cluster" "office" { after = { vpc_config = [{ endpoint_public_access = true, public_access_cidrs = ["203.0.113.0/24"] }] } }
  resource "aws_eks_cluster" "unset" { after = { vpc_config = [{ endpoint_public_access = true, public_access_cidrs = computed }] } }
  resource "aws_eks_cluster" "open" { after = { vpc_config = [{ endpoint_public_access = true, public_access_cidrs = ["0.0.0.0/0"] }] } }
  resource "aws_lambda_function_url" "signed" { after = { authorization_type = "AWS_IAM" } }
  resource "aws_lambda_function_url" "open" { after = { authorization_type = "NONE" } }

  expect = {
    public_eks_endpoint = ["aws_eks_cluster.unset", "aws_eks_cluster.open"]
    public_lambda_url   = ["aws_lambda_function_url.open"]
  }
}
