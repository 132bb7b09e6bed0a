baseline = "tfassert.baseline"

root "up" {
  dir = "up"
}

root "down" {
  dir            = "down"
  backend_config = { path = "down.tfstate" }
}

root "same" {
  dir        = "same"
  depends_on = ["up"]
}

root "frozen" {
  dir = "frozen"
}

forbid "frozen" {
  roots = ["frozen"]
}

forbid "no_parts" {
  roots   = ["down"]
  address = "module.part.terraform_data.part"
}
