variable "size" {}

resource "terraform_data" "x" {
  input = var.size
}
