terraform {
  cloud {
    organization = "example"
    workspaces {
      tags = ["billing"]
    }
  }
}
