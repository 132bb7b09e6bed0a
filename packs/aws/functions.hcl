locals {
  page = "https://github.com/terraformproviderassert/terraform-provider-assert/blob/main/docs/reference/aws-pack.md"
}

# The provider keeps some flags as strings.
function "is_on" {
  params = [flag]
  result = tostring(flag) == "true"
}

# The state has "" for much that was left out.
function "is_set" {
  params = [text]
  result = text != null && text != ""
}

# A block that comes from the source, and not from the plan, lacks what it does not set.
function "field" {
  params = [block, name]
  result = lookup(block, name, null)
}

function "nested" {
  params = [blocks, name]
  result = flatten([for block in blocks[*] : field(block, name)[*]])
}

# Whether an argument comes from resources of this configuration, and only from those of some types.
function "comes_from" {
  params = [r, name, types]
  result = length(uses(r, name)) > 0 && alltrue([for other in uses(r, name) : other.mode == "managed" && contains(types, other.type)])
}
