terraform {
  backend "local" {}
}

variable "environment" {
  type = string
}

variable "replicas" {
  type    = number
  default = 2
}

data "terraform_remote_state" "database" {
  backend = "local"
  config  = { path = "../database/${var.environment}.tfstate" }
}

resource "terraform_data" "server" {
  input = { replicas = var.replicas, database = data.terraform_remote_state.database.outputs.host }
}
