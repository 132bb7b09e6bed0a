locals {
  exact_version = "^(=\\s*)?v?\\d+\\.\\d+\\.\\d+(-[\\w.]+)?$"
  # A commit, a digest, or a tag such as 1.2.0, v1.2.0 or vpc/v1.2.0. A name that only ends in a number is a branch's.
  fixed_revision = "[?&](ref|tag|digest)=([0-9a-f]{7,64}|sha256:[0-9a-f]+|(([\\w./-]+[/-])?v)?\\d+\\.\\d+\\.\\d+(-[\\w.]+)?)(&|$)"
}

assert "pinned_modules" {
  description   = "A module that can move changes the infrastructure with no commit here."
  url           = "${local.page}#configuration"
  mode          = "module"
  where         = !startswith(self.source, "./") && !startswith(self.source, "../")
  condition     = self.version != null ? can(regex(local.exact_version, self.version)) : can(regex(local.fixed_revision, self.source))
  error_message = "${resource.address} needs an exact version, or a ref that is a commit or a version tag."
}

forbid "no_provisioners" {
  description   = "No plan shows what a provisioner does."
  url           = "${local.page}#configuration"
  mode          = "provisioner"
  where         = self.instances > 0
  error_message = "${resource.address} has a ${resource.type} provisioner."
}

function "is_other_region" {
  params = [region]
  result = length(var.regions) > 0 && is_set(region) && !contains(var.regions, region)
}

forbid "regions" {
  description   = "Data stays in the regions that are audited."
  url           = "${local.page}#configuration"
  mode          = "provider"
  provider      = "hashicorp/aws"
  where         = is_other_region(try(self.arguments.region, null))
  error_message = "${resource.address} is for a region other than ${join(", ", var.regions)}."
}

# From version 6 of the provider a resource can name its own region. This also sees one that came from the environment.
forbid "resource_regions" {
  description   = "Data stays in the regions that are audited."
  url           = "${local.page}#configuration"
  provider      = "hashicorp/aws"
  where         = is_other_region(try(self.region, null))
  error_message = "${resource.address} is in a region other than ${join(", ", var.regions)}."
}

forbid "no_provider_keys" {
  description   = "A key in a provider block ends up in saved plans."
  url           = "${local.page}#configuration"
  mode          = "provider"
  provider      = "hashicorp/aws"
  where         = is_set(try(self.arguments.secret_key, null))
  error_message = "${resource.address} sets secret_key. Give credentials through the environment, or assume a role."
}

# tags_all has the default tags too, but a plan lacks it if there are no tags, or one of them is unknown.
function "tag_of" {
  params = [r, key]
  result = try(argument(r, "tags_all")[key], argument(r, "tags")[key], r.provider_arguments.default_tags[0].tags[key], null)
}

function "is_filled" {
  params = [text]
  result = text != null && (isknown(text) ? trimspace(text) : text) != ""
}

assert "required_tags" {
  description   = "Tags say who is paged, and who pays."
  url           = "${local.page}#configuration"
  provider      = "hashicorp/aws"
  where         = length(var.required_tags) > 0 && contains(keys(self), "tags_all")
  condition     = alltrue([for key in var.required_tags : is_filled(tag_of(resource, key))])
  error_message = "${resource.address} needs the tags ${join(", ", var.required_tags)}."
}

assert "autoscaling_group_tags" {
  description = "An autoscaling group does not get the provider's default tags."
  url         = "${local.page}#configuration"
  type        = "aws_autoscaling_group"
  condition = alltrue([
    for key in var.required_tags : anytrue([for tag in argument(resource, "tag")[*] : tag.key == key && is_filled(tag.value)])
  ])
  error_message = "${resource.address} needs a tag block for each of ${join(", ", var.required_tags)}."
}
