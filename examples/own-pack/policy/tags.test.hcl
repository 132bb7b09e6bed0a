test "only a known team owns an instance" {
  inputs = { owners = ["platform"] }
  resource "aws_instance" "web" { after = { tags = { owner = "platform" } } }
  resource "aws_instance" "batch" { after = { tags = { owner = "nobody" } } }

  expect = { owned = ["aws_instance.batch"] }
}
