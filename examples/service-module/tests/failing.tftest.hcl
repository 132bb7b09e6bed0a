# expect_failures cannot catch a gate's error, so this file lowers errors to warnings and reads the verdicts.
provider "assert" {
  max_severity = "warning"
}

variables {
  image = "shop:1.4.2"
  url   = "https://shop.example.com"
}

run "four_replicas_are_refused" {
  command = plan

  variables {
    replicas = 4
  }

  assert {
    condition     = assert.capacity.failed == tolist(["odd"])
    error_message = "Only the check named odd should fail."
  }
}

run "a_moving_tag_is_refused" {
  command = plan

  variables {
    image = "shop:latest"
  }

  assert {
    condition     = !assert.image.passed
    error_message = "The tag latest should fail."
  }
}
