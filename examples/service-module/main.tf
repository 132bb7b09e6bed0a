# A module for others to call. No caller can turn its gates off, or have them put off until apply.
terraform {
  required_providers {
    assert = { source = "terraformproviderassert/assert" }
  }
}

variable "image" {
  description = "The container image, such as shop:1.4.2."
  type        = string
}

variable "replicas" {
  type    = number
  default = 3
}

variable "url" {
  description = "Where the service answers once it is deployed."
  type        = string
}

# A resource gate stops the whole plan, so nothing needs depends_on for it.
resource "assert" "capacity" {
  checks = {
    odd       = { condition = var.replicas % 2 == 1, error_message = "replicas must be odd, to keep a quorum." }
    redundant = { condition = var.replicas >= 3, error_message = "replicas must be 3 or more." }
  }
}

resource "assert" "image" {
  condition     = can(regex(":[0-9]+\\.[0-9]+\\.[0-9]+$", var.image))
  error_message = "The image must have a version as its tag."
}

# This stands for the real service.
resource "terraform_data" "service" {
  input = { image = var.image, replicas = var.replicas }
}

resource "assert_http" "smoke_test" {
  when          = "apply"
  triggers      = [terraform_data.service.id, terraform_data.service.output]
  url           = "${var.url}/health"
  retry         = { timeout = "2m", interval = "5s" }
  error_message = "The service did not become healthy."
}
