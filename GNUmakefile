VERSION ?= 0.1.0

LDFLAGS  = -ldflags='-s -w -X main.version=$(VERSION)'
PACKAGE  = terraformproviderassert/assert/$(VERSION)/$(shell go env GOOS)_$(shell go env GOARCH)
PROVIDER = terraform-provider-assert_v$(VERSION)$(shell go env GOEXE)

# Terraform and OpenTofu both look here during a plain init, each under its own registry's name.
PLUGIN_DIR ?= $(if $(filter windows,$(shell go env GOOS)),$(APPDATA)/terraform.d,$(HOME)/.terraform.d)/plugins

.PHONY: demo test test-fast lint install install-provider docs bench

demo:
	@$(MAKE) --no-print-directory install-provider PLUGIN_DIR="$(CURDIR)/.cache/demo-plugins"
	@scripts/demo.sh .cache/demo-plugins

test:
	@terraform="$$(scripts/terraform.sh)" && echo "Testing with $$terraform" && \
	TF_ACC_TERRAFORM_PATH="$$terraform" go test -count=1 -timeout=30m $(TESTFLAGS) ./... && \
	TF_ACC_TERRAFORM_PATH="$$terraform" go -C validators test -count=1 -timeout=30m $(TESTFLAGS) ./...

# Only a test whose name starts with TestAcc may need Terraform. Go does not repeat the tests of an unchanged package.
test-fast:
	@go test -short -skip='^TestAcc' $(TESTFLAGS) ./...
	@go -C validators test -short -skip='^TestAcc' $(TESTFLAGS) ./...

# A shared cache would bring back findings under the paths of another checkout, whose nolint lines may be gone.
lint: export GOLANGCI_LINT_CACHE = $(CURDIR)/.cache/golangci-lint
lint:
	golangci-lint run --build-tags=release
	cd validators && golangci-lint run

# Without cgo, as in a release, both programs start sooner.
install install-provider: export CGO_ENABLED = 0

install: install-provider
	go install $(LDFLAGS) ./cmd/tfassert

install-provider:
	@for host in registry.terraform.io registry.opentofu.org; do \
		go build $(LDFLAGS) -o "$(PLUGIN_DIR)/$$host/$(PACKAGE)/$(PROVIDER)" . || exit; \
	done
	@echo "Installed the provider, version $(VERSION), under $(PLUGIN_DIR)"

docs:
	@$(MAKE) --no-print-directory install-provider PLUGIN_DIR="$(CURDIR)/.cache/docs-plugins"
	@scripts/docs.sh .cache/docs-plugins

bench:
	go run ./tools/bench $(BENCHFLAGS)
