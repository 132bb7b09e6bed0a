variable "branch" {
  type    = string
  default = "main"
}

resource "check_command" "branch" {
  provider      = assert
  command       = ["git", "check-ref-format", "refs/heads/${var.branch}"]
  error_message = "The branch to deploy has a name that git refuses."
}

resource "terraform_data" "deployment" {
  triggers_replace = var.branch
}
