pack "aws" {
  source = "builtin:aws"
  inputs = {
    required_tags = ["owner", "environment"]
    regions       = ["eu-west-1", "us-east-1"]
  }
  except = ["no_provider_keys"]
}
