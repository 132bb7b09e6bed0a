# expect_failures cannot catch a gate's error, so this file lowers errors to warnings and reads the verdicts.
provider "assert" {
  max_severity = "warning"
}

run "three_replicas_pass" {
  command = plan

  variables {
    replicas = 3
  }

  assert {
    condition     = data.assert.replicas.passed
    error_message = "Three replicas should pass."
  }
}

run "four_replicas_are_refused" {
  command = plan

  variables {
    replicas = 4
  }

  assert {
    condition     = data.assert.replicas.failed == tolist(["odd"])
    error_message = "Only the check named odd should fail."
  }
}
