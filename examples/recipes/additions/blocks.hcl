# What the recipes add to a tfassert.hcl.

root "network" {
  for_each  = toset(["dev", "prod"])
  dir       = "network"
  workspace = each.key
  var_files = ["network/${each.key}.tfvars"]
}

root "dns" {
  for_each      = toset(["dev", "prod"])
  dir           = "dns"
  backend_files = ["dns/${each.key}.tfbackend"]
}

root "billing" {
  for_each  = toset(["dev", "prod"])
  dir       = "billing"
  workspace = "billing-${each.key}"
}

waive "keep_databases" {
  roots   = ["database/dev"]
  address = "terraform_data.database"
  reason  = "Rebuilt for engine 17. Its data is a copy."
  expires = "2099-01-31"
}

waive "few_replicas" {
  roots   = ["app/prod"]
  reason  = "The shop is overloaded."
  expires = "2099-01-31"
}

waive "removed_root" {
  address = "app/dev"
  reason  = "Destroyed, and its state is empty."
}
