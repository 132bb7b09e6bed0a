terraform {
  backend "local" {}
}

variable "size" {}

variable "password" {
  sensitive = true
}

data "terraform_remote_state" "up" {
  backend = "local"
  config  = { path = "../up/terraform.tfstate" }
}

resource "terraform_data" "x" {
  input = { size = var.size, network = data.terraform_remote_state.up.outputs.name, text = "<é & \u2028>" }
}

resource "terraform_data" "login" {
  input = var.password
}

resource "terraform_data" "late" {
  input = "${terraform_data.x.id} ${file("${path.module}/note.txt")}"
}

module "part" {
  source = "./part"
}

output "id" {
  value = terraform_data.x.id
}
