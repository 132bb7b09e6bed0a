variable "owners" {
  description = "The teams that may own an instance."
  type        = list(string)
}

assert "owned" {
  url           = "https://wiki.example.com/tagging"
  labels        = ["cost"]
  type          = "aws_instance"
  condition     = contains(var.owners, try(argument(resource, "tags").owner, ""))
  error_message = "${resource.address} needs an owner tag: ${join(" or ", var.owners)}."
}
