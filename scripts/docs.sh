#!/bin/sh
# Usage: docs.sh PLUGIN_DIR
# Generates the reference pages in docs/ from the provider's schemas, examples/ and templates/.
set -eu
cd "$(dirname "$0")/.."
. scripts/workspace.sh

root="$PWD"
terraform="$(scripts/terraform.sh)"
enter_workspace docs "$1"
cp "$root/examples/provider/provider.tf" .
"$terraform" init >/dev/null
"$terraform" providers schema -json >schema.json
if ! grep -q '"write_only"' schema.json; then
	echo "The docs need Terraform 1.11 or OpenTofu 1.11, which know write-only arguments." >&2
	exit 1
fi

# tfplugindocs wants every type to start with the provider's name, and otherwise gives the page
# of check_command the schema of assert. So the type goes by another name while it runs.
sed -e 's|"check_command":{|"assert_check_command":{|g' -e 's|"[a-z.]*/terraformproviderassert/assert"|"assert"|' schema.json >renamed.json
cp -R "$root/examples" "$root/templates" .
for kind in data-sources resources ephemeral-resources; do
	mv "examples/$kind/check_command" "examples/$kind/assert_check_command"
done
work="$PWD"
go -C "$root/tools/external" tool tfplugindocs generate --provider-dir "$work" --provider-name assert --providers-schema "$work/renamed.json" >/dev/null

# In the front matter, tfplugindocs also leaves the target of each link standing in the text.
for page in docs/index.md docs/*/*.md; do
	sed -e 's/assert_check_command/check_command/g' -e '2,/^---$/s| \.\./[a-z/_-]*\.md[#a-z-]*||g' "$page" >page.tmp
	mv page.tmp "$page"
done
for generated in index.md data-sources resources ephemeral-resources functions; do
	rm -rf "$root/docs/$generated"
	cp -R "docs/$generated" "$root/docs/$generated"
done
