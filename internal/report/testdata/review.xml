<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="tfassert review" tests="7" failures="3" skipped="1">
  <testsuite name="rules" tests="6" failures="2" skipped="1">
    <testcase classname="keep_databases" name="aws_db_instance.main" file="tfassert.hcl" line="7">
      <failure message="aws_db_instance.main would be replaced, which deletes it.">aws_db_instance.main would be replaced, which deletes it.</failure>
    </testcase>
    <testcase classname="owned" name="aws_instance.web[&#34;a&#34;]" file="web.tf" line="30">
      <failure message="aws_instance.web[&#34;a&#34;]: tags.owner is known only after apply.&#xA;  self.tags.owner is known only after apply&#xA;  Why: Someone must answer for each bill.">aws_instance.web[&#34;a&#34;]: tags.owner is known only after apply.&#xA;  self.tags.owner is known only after apply&#xA;  Why: Someone must answer for each bill.</failure>
    </testcase>
    <testcase classname="check_block" name="check_block">
      <system-out>Warning: check.health failed.&#xA;The site is down.</system-out>
    </testcase>
    <testcase classname="keep_databases" name="aws_db_instance.scratch" file="tfassert.hcl" line="7">
      <skipped message="aws_db_instance.scratch would be deleted. Waived: Rebuilt every night.">aws_db_instance.scratch would be deleted. Waived: Rebuilt every night.</skipped>
    </testcase>
    <testcase classname="audit_trail" name="audit_trail">
      <system-out>Matched 1 resource.</system-out>
    </testcase>
    <testcase classname="no_open_ports" name="no_open_ports">
      <system-out>Matched 0 resources.</system-out>
    </testcase>
  </testsuite>
  <testsuite name="verdict" tests="1" failures="1" skipped="0">
    <testcase classname="tfassert" name="review">
      <failure message="4 rules, 42 resources: 1 failed, 1 unknown, 1 warning, 1 waived, 1 known. Do not apply this plan.">4 rules, 42 resources: 1 failed, 1 unknown, 1 warning, 1 waived, 1 known. Do not apply this plan.</failure>
      <system-out>4 rules, 42 resources: 1 failed, 1 unknown, 1 warning, 1 waived, 1 known. Do not apply this plan.&#xA;Changes: 2 create, 2 delete.&#xA;Read the rules file tfassert.hcl.&#xA;1 known finding is in the baseline.&#xA;1 finding in the baseline is fixed: owned aws_instance.mended.&#xA;&#xA;DELETE   aws_db_instance.scratch&#xA;REPLACE  aws_db_instance.main</system-out>
    </testcase>
  </testsuite>
</testsuites>
