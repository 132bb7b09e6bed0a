terraform {
  required_providers {
    assert = { source = "terraformproviderassert/assert" }
  }
}

variable "replicas" {
  type = number
}

data "assert" "replicas" {
  checks = {
    odd       = { condition = var.replicas % 2 == 1 }
    redundant = { condition = var.replicas >= 3 }
  }
}

resource "terraform_data" "database" {
  depends_on = [data.assert.replicas]
}
