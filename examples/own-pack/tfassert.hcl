pack "platform" {
  source = "./policy"
  inputs = { owners = ["payments", "platform"] }
}
