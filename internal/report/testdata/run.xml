<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="tfassert plan" tests="7" failures="5" skipped="0">
  <testsuite name="rules" tests="1" failures="1" skipped="0">
    <testcase classname="keep_databases" name="data: aws_db_instance.main" file="infra/data/main.tf" line="21">
      <failure message="aws_db_instance.main would be deleted.">aws_db_instance.main would be deleted.</failure>
    </testcase>
  </testsuite>
  <testsuite name="roots" tests="5" failures="3" skipped="0">
    <testcase classname="root" name="mail" time="0.900">
      <failure message="Error: Invalid reference&#xA;&#xA;  on main.tf line 3">Error: Invalid reference&#xA;&#xA;  on main.tf line 3</failure>
    </testcase>
    <testcase classname="root" name="data" time="3.100">
      <failure message="data: blocked (3 update, 1 delete)">data: blocked (3 update, 1 delete)</failure>
    </testcase>
    <testcase classname="root" name="app" time="0.000">
      <failure message="It comes after a root that was skipped.">It comes after a root that was skipped.</failure>
    </testcase>
    <testcase classname="root" name="network" time="13.500">
      <system-out>network: changed (2 create, 1 output)</system-out>
    </testcase>
    <testcase classname="root" name="dns" time="0.400">
      <system-out>dns: unchanged (may change once network is applied)</system-out>
    </testcase>
  </testsuite>
  <testsuite name="verdict" tests="1" failures="1" skipped="0">
    <testcase classname="tfassert" name="plan">
      <failure message="Shard 1/2, 5 roots: 1 failed (mail), 1 blocked (data), 1 skipped, 1 changed, 1 unchanged. Findings: 1 failed. The run failed.">Shard 1/2, 5 roots: 1 failed (mail), 1 blocked (data), 1 skipped, 1 changed, 1 unchanged. Findings: 1 failed. The run failed.</failure>
      <system-out>Shard 1/2, 5 roots: 1 failed (mail), 1 blocked (data), 1 skipped, 1 changed, 1 unchanged. Findings: 1 failed. The run failed.&#xA;Changes in 2 of 5 roots: 2 create, 3 update, 1 delete, 1 output.&#xA;Drift: 2 resources changed outside Terraform. Planned changes: 1 to drifted resources, 3 to others.&#xA;data/Tfassert.hcl was not read.&#xA;The changes since origin/main leave 12 other roots untouched.&#xA;Read the rules file tfassert.hcl.&#xA;&#xA;DELETE  data  aws_db_instance.main&#xA;&#xA;DRIFT  data  aws_s3_bucket.a was changed outside Terraform. Planned: update.&#xA;DRIFT  data  aws_iam_role.reader was changed outside Terraform.</system-out>
    </testcase>
  </testsuite>
</testsuites>
