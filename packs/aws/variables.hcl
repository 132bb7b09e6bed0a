variable "required_tags" {
  description = "The tags that every resource must have, if it can have any."
  type        = list(string)
  default     = []
}

variable "regions" {
  description = "The regions that may be used. An empty list allows all."
  type        = list(string)
  default     = []
}

variable "public_ports" {
  description = "The ports that may be open to the internet."
  type        = list(number)
  default     = [80, 443]
}

variable "most_deletions" {
  description = "How many resources one plan may delete or replace."
  type        = number
  default     = 10
}
