test "what holds data is neither deleted nor replaced" {
  rules = ["keep_stateful"]
  resource "aws_instance" "web" { before = {} }
  resource "aws_dynamodb_table" "orders" { before = {} }
  resource "aws_db_instance" "main" { actions = "replace" }
  resource "aws_s3_bucket" "new" {}

  expect = { keep_stateful = ["aws_dynamodb_table.orders", "aws_db_instance.main"] }
}

test "one deletion is few" {
  rules = ["few_deletions"]
  resource "aws_instance" "web" { before = {} }

  expect = {}
}

test "more deletions than the limit" {
  rules = ["few_deletions"]
  resource "aws_instance" "web_1" { before = {} }
  resource "aws_instance" "web_2" { before = {} }
  resource "aws_instance" "web_3" { before = {} }
  resource "aws_instance" "web_4" { before = {} }
  resource "aws_instance" "web_5" { before = {} }
  resource "aws_instance" "web_6" { before = {} }
  resource "aws_instance" "web_7" { before = {} }
  resource "aws_instance" "web_8" { before = {} }
  resource "aws_instance" "web_9" { before = {} }
  resource "aws_instance" "web_10" { before = {} }
  resource "aws_instance" "web_11" { before = {} }

  expect = { few_deletions = true }
}
