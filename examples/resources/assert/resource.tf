variable "replicas" {
  type    = number
  default = 3
}

resource "assert" "quorum" {
  condition     = var.replicas % 2 == 1
  error_message = "replicas must be odd."
}

resource "terraform_data" "cluster" {
  triggers_replace = var.replicas
}
