resource "terraform_data" "part" {}
