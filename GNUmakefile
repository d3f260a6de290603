VERSION ?= 0.1.0
NAME := terraform-provider-guard
BINARY := bin/$(NAME)

# Every target builds as a release does, so they share one build cache and test what ships.
export CGO_ENABLED := 0
export GOFLAGS := $(filter-out -trimpath,$(shell go env GOFLAGS)) -trimpath

# A path, or a name of scripts/tools.sh such as opentofu-1.9.1.
GUARD_TEST_CLI ?=
TEST_TOOLS := terraform-1.15.5 opentofu-1.11.5 moto ansible terragrunt pre-commit provider-aws provider-azurerm provider-google provider-local provider-null provider-random provider-time provider-tls jq zip
TESTARGS ?=
PACKAGES ?= ./...

# Where make install puts the guard command.
BINDIR ?= $(HOME)/.local/bin

# A tool that was installed for the project comes before one on PATH.
tool = PATH="$(CURDIR)/.tools/$(1)/bin:$$PATH" $(1)

.PHONY: build demo test test-quick lint vet-systems fmt docs catalog bench install package clean

build:
	go build -ldflags='-s -w' -o $(BINARY) .

demo: build
	@scripts/demo.sh $(BINARY) $(VERSION)

# Tests that lack a tool skip, but with no CLI at all there would be little left.
test: build
	@scripts/tools.sh $(TEST_TOOLS) $(if $(findstring /,$(GUARD_TEST_CLI)),,$(GUARD_TEST_CLI)) \
		|| test -n "$(GUARD_TEST_CLI)" || command -v terraform >/dev/null || command -v tofu >/dev/null
	go test -timeout=20m $(TESTARGS) $(PACKAGES)

# Only the tests that need nothing but Go.
test-quick: build
	go test -short $(TESTARGS) ./...

lint:
	@scripts/tools.sh golangci-lint || command -v golangci-lint >/dev/null
	go vet ./...
	$(call tool,golangci-lint) run ./...
	cd tools && go vet ./... && $(call tool,golangci-lint) run ./...

# Optimizing the dependencies for each system would take most of the time, and vet needs only their types.
# macOS compiles what Windows or Linux does, so it can differ only in the packages that use syscall.
vet-systems:
	GOOS=windows go vet -gcflags='all=-N -l' ./...
	GOOS=darwin go vet -gcflags='all=-N -l' $$(grep -rl --include='*.go' --exclude='*_test.go' '"syscall"' ./internal | xargs -n1 dirname | sort -u)

fmt:
	gofmt -w main.go internal scripts tools
	@scripts/tools.sh terraform-1.15.5
	CHECKPOINT_DISABLE=1 .tools/terraform-1.15.5/bin/terraform fmt -recursive examples

docs: build
	@scripts/docs.sh $(BINARY) $(VERSION)

# Asks the pinned providers what forces a replacement. PROVIDERS='aws guard' limits it to some.
catalog: build
	@scripts/tools.sh $(filter provider-%,$(TEST_TOOLS))
	go run ./scripts/catalog -guard $(BINARY) -version $(VERSION) $(PROVIDERS)

bench: build
	@scripts/tools.sh terraform-1.15.5 moto provider-aws provider-null provider-time provider-tls
	go test -timeout=60m -run='^$$' -bench=. -benchtime=30s $(TESTARGS) ./internal/testing/bench

# The release's binary differs from the tests' only in knowing its version.
EXE = $(shell go env GOEXE)
RELEASED = bin/$(NAME)_v$(VERSION)$(EXE)

$(RELEASED): FORCE
	go build -ldflags='-s -w -X main.version=$(VERSION)' -o $@ .

install: $(RELEASED)
	@scripts/mirror.sh $< $(VERSION) "$(HOME)/.terraform.d/plugins"
	@echo "Installed terraformproviderguard/guard $(VERSION) in $(HOME)/.terraform.d/plugins, for Terraform and OpenTofu."
	@mkdir -p "$(BINDIR)" && install -m 0755 $< "$(BINDIR)/guard"
	@echo "Installed the guard command as $(BINDIR)/guard."
	@case ":$$PATH:" in *":$(BINDIR):"*) ;; *) echo "Add $(BINDIR) to your PATH to run it by name." ;; esac

PLATFORM = $(shell go env GOOS)_$(shell go env GOARCH)
ZIP = dist/$(NAME)_$(VERSION)_$(PLATFORM).zip

# The zip is the provider, for a filesystem mirror. The other archive has the same program as guard, for PATH.
package: $(RELEASED)
	@command -v zip >/dev/null || scripts/tools.sh zip
	@mkdir -p dist && rm -f $(ZIP)
	$(call tool,zip) --quiet --junk-paths $(ZIP) $< LICENSE
	cp $< bin/guard$(EXE) && tar -czf dist/guard_$(VERSION)_$(PLATFORM).tar.gz LICENSE -C bin guard$(EXE)

clean:
	rm -rf bin dist

FORCE:
