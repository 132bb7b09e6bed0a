terraform {
  backend "local" { workspace_dir = "states" }
}

variable "cidr" {
  type = string
}

resource "terraform_data" "network" {
  input = "${terraform.workspace} ${var.cidr}"
}
