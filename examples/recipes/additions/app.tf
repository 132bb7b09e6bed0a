resource "terraform_data" "firewall" {
  input = data.terraform_remote_state.database.outputs.port
}
