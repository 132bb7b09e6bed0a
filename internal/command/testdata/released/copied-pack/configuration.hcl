assert "pinned_modules" {
  description = "A module that can move changes the infrastructure with no commit here."
  mode        = "module"
  where       = !startswith(self.source, "./") && !startswith(self.source, "../")
  condition = (
    self.version != null
    ? can(regex("^(=\\s*)?v?\\d+\\.\\d+\\.\\d+(-[\\w.]+)?$", self.version))
    : can(regex("[?&]ref=([0-9a-f]{40}|[^&]*\\d+\\.\\d+\\.\\d+[^&]*)(&|$)", self.source))
  )
  error_message = "${resource.address} needs an exact version, or a ref that is a commit or a version tag."
}

forbid "no_provisioners" {
  description = "No plan shows what a provisioner does."
  mode        = "provisioner"
}

assert "regions" {
  description   = "Data stays in the regions that are audited."
  mode          = "provider"
  provider      = "hashicorp/aws"
  where         = try(self.arguments.region, null) != null
  condition     = contains(local.regions, self.arguments.region)
  error_message = "${resource.address} is for a region that is not allowed."
}

# From version 6 of the provider a resource can name its own region. This also sees one that came from the environment.
assert "resource_regions" {
  description = "Data stays in the regions that are audited."
  provider    = "hashicorp/aws"
  where       = try(self.region, null) != null
  condition   = contains(local.regions, self.region)
}

forbid "no_provider_keys" {
  description = "A key in a provider block ends up in saved plans. Give credentials through the environment, or assume a role."
  mode        = "provider"
  provider    = "hashicorp/aws"
  where       = try(self.arguments.secret_key, null) != null
}

assert "required_tags" {
  description = "Tags say who is paged, and who pays."
  provider    = "hashicorp/aws"
  where       = contains(keys(self), "tags_all")
  # tags_all has the default tags too, but is wholly unknown if there are no tags, or one of them is unknown.
  condition = alltrue([
    for key in local.required_tags :
    isknown(self.tags_all)
    ? try(trimspace(self.tags_all[key]), "") != ""
    : try(trimspace(argument(resource, "tags")[key]), trimspace(resource.provider_arguments.default_tags[0].tags[key]), "") != ""
  ])
  error_message = "${resource.address} needs the tags ${join(", ", local.required_tags)}."
}
