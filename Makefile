# "make help" lists the targets. Go decides what is out of date, so all are phony.

VERSION := $(shell scripts/version)
BUNDLES ?= $(firstword $(wildcard ../shared/corpus) testdata)
TARGETS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64

# With these set, a test that needs the sandbox fails without it and does not skip.
export BUNDLER_TOOLS := $(CURDIR)/bin/tools
export SANDBOX_REQUIRED := 1

SNAP := dist/juju-bundler_$(VERSION)_$(shell go env GOARCH).snap
# The snap is tested wherever it can be packed and unpacked.
CAN_SNAP := $(and $(shell command -v snap),$(shell command -v unsquashfs))

CONCURRENT := $(addprefix ./internal/,apply charms controller converge view)
RACE_SCRIPTS := deploy|faults|offers|remove|wait

.PHONY: help build tools demo sandbox test race lint parity faults bench snap dist clean
.NOTPARALLEL:

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z]+:.*## / { printf "  make %-8s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

build: ## Build the plugin, as bin/juju-bundler
	go build -ldflags '-X github.com/juju-bundler/juju-bundler/internal/cli.release=$(VERSION)' -o bin/ ./juju-bundler

tools: ## Build stock juju and the sandbox into bin/tools, and get MongoDB
	@scripts/tools

demo: tools build ## Deploy the example bundle to a sandbox, and stop it
	@scripts/demo

sandbox: tools build ## Run a sandbox to play with, until Ctrl-C
	@scripts/sandbox

test: tools $(if $(CAN_SNAP),snap) ## Run every test, end to end too
	$(if $(CAN_SNAP),,@echo 'Skipping the test of the snap, which needs snapd and squashfs-tools.')
	BUNDLER_SNAP=$(if $(CAN_SNAP),$(abspath $(SNAP))) go test -count 1 -timeout 30m -vet off ./...
	go test -C internal/sandbox -count 1 -vet off -trimpath=false ./...

race: export GORACE := atexit_sleep_ms=0
race: tools ## Run the concurrent code under the race detector
	go test -race -count 1 -vet off $(CONCURRENT)
	go test -race -count 1 -vet off ./juju-bundler -run '^TestScripts$$/^($(RACE_SCRIPTS))$$'
	go test -C internal/sandbox -race -count 1 -vet off ./link

lint: ## Check gofmt, go vet, go mod tidy and golangci-lint
	@scripts/lint

parity: tools ## Compare with stock juju on every bundle under BUNDLES=DIR
	go test ./juju-bundler -run '^TestParity$$' -timeout 0 -v -parity.dir=$(abspath $(BUNDLES))

faults: tools ## Break a deploy at every call, and check that it recovers
	go test ./juju-bundler -run '^TestFault' -timeout 0 -v -faults.all

bench: tools build ## Time the plugin against stock juju; BENCH=ARGS
	go run ./internal/bench $(BENCH)

snap: ## Pack a snap into dist/
	rm -f dist/*.snap
	scripts/snap $(VERSION) $(SNAP)

dist: ## Build archives and their checksums into dist/; TARGETS=OS/ARCH...
	rm -f dist/*.tar.gz
	scripts/dist $(VERSION) $(TARGETS)
	GOOS=windows go build -o /dev/null ./juju-bundler

clean: ## Remove bin/ and dist/
	rm -rf bin dist
