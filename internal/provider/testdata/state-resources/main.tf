# The first release that had resources wrote the state beside this file, under Terraform 1.5.7.
variable "address" {}

resource "assert" "lone" {
  condition     = true
  error_message = "Not today."
}

resource "assert" "many" {
  severity = "none"
  checks   = { a = { condition = true }, b = { condition = false, error_message = "No b." } }
}

resource "check_command" "lone" {
  provider   = assert
  command    = ["git", "check-ref-format", "--normalize", "a//b"]
  retry      = { attempts = 2, interval = "1s" }
  exit_codes = [0, -1]
}

resource "check_command" "many" {
  provider    = assert
  commands    = { a = ["git", "check-ref-format", "--branch", "5"] }
  expect_json = 5
}

resource "assert_http" "api" {
  url          = "http://${var.address}/ready"
  headers      = { Accept = "application/json" }
  status_codes = [200]
  expect_json  = { ready = true }
}

resource "assert_tcp" "port" {
  address = var.address
  timeout = "10s"
}

data "assert_http" "api" {
  url = "http://${var.address}/ready"
}

data "assert_tcp" "port" {
  address = var.address
}

resource "terraform_data" "guarded" {
  input      = [assert.lone.passed, assert.many.failed, check_command.lone.passed, data.assert_http.api.passed]
  depends_on = [check_command.many, assert_http.api, assert_tcp.port, data.assert_tcp.port]
}
