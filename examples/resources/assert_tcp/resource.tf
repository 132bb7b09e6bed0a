variable "database_address" {
  description = "The host and the port, such as db.example.com:5432."
  type        = string
}

resource "assert_tcp" "database" {
  address       = var.database_address
  timeout       = "10s"
  error_message = "The database cannot be reached. Is the VPN up?"
}

resource "terraform_data" "migration" {}
