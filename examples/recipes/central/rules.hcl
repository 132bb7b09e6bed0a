forbid "no_scripts" {
  description = "No plan shows what a provisioner does."
  mode        = "provisioner"
}
