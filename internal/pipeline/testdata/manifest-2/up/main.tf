variable "size" {}

resource "terraform_data" "x" {
  count = var.size
}

output "name" {
  value = "network"
}
