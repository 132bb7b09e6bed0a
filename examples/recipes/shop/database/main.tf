terraform {
  backend "local" {}
}

variable "engine" {
  default = "16"
}

resource "terraform_data" "database" {
  triggers_replace = var.engine
}

output "host" {
  value = "${terraform_data.database.id}.db.internal"
}
