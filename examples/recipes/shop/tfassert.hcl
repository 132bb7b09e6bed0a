root "database" {
  for_each       = toset(["dev", "prod"])
  dir            = "database"
  backend_config = { path = "${each.key}.tfstate" }
}

root "app" {
  for_each       = toset(["dev", "prod"])
  dir            = "app"
  backend_config = { path = "${each.key}.tfstate" }
  variables      = { environment = each.key }
}

forbid "keep_databases" {
  roots   = ["database/*"]
  actions = ["delete"]
}

forbid "few_replicas" {
  roots         = ["app/*"]
  where         = try(argument(resource, "input").replicas, 0) > 5
  error_message = "${resource.address} has more than five replicas."
}
