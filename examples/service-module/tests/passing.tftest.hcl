variables {
  image = "shop:1.4.2"
  url   = "https://shop.example.com"
}

# A plan does not run the smoke test.
run "the_defaults_pass" {
  command = plan

  assert {
    condition     = assert.capacity.passed && assert.image.passed
    error_message = "The defaults should pass every gate."
  }
}
