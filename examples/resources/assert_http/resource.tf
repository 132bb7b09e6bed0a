variable "api_url" {
  type = string
}

resource "assert_http" "api" {
  url           = "${var.api_url}/ready"
  retry         = { attempts = 5, interval = "200ms", successes = 3 }
  error_message = "The API is not steady."
}

resource "terraform_data" "release" {}
