forbid "no_provisioners" {
  mode = "provisioner"
}
