# "make help" lists the targets. Go decides what is out of date, so all are phony.

VERSION := $(shell scripts/version)
BUNDLES ?= $(or $(BUNDLER_CORPUS),testdata)
TARGETS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64

# With this set, a test that needs the sandbox fails without it and does not skip.
export BUNDLER_TOOLS := $(CURDIR)/bin/tools

# Packages are compiled as for a release, so that each is compiled once. Leaving out
# the debugger's tables saves a fifth of the time: for those, run go yourself.
export CGO_ENABLED := 0
export GOFLAGS += -trimpath -gcflags=all=-dwarf=false -ldflags=-w

SANDBOX := internal/harness/sandbox
SNAP := dist/juju-bundler_$(VERSION)_$(shell go env GOARCH).snap
# The snap is tested wherever it can be packed and unpacked.
CAN_SNAP := $(and $(shell command -v snap),$(shell command -v unsquashfs))

CONCURRENT := $(addprefix ./internal/,apply charms controller juju/rpc view)
RACE_SCRIPTS := actions-remove|deploy|faults|fetch|fetch-faults|offers|remove|site-deploy|wait

.PHONY: help build tools demo sandbox test test-juju4 test-real race lint conformance faults bench snap dist clean
.NOTPARALLEL:

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z0-9-]+:.*## / { printf "  make %-12s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

build: ## Build the plugin, as bin/juju-bundler
	go build -ldflags '-w -X github.com/juju-bundler/juju-bundler/internal/cli.release=$(VERSION)' -o bin/ ./juju-bundler

tools: ## Build the sandbox and the stand-in for juju into bin/tools
	go build -C $(SANDBOX) -o '$(BUNDLER_TOOLS)/' ./cmd/...

demo: tools build ## Deploy the example bundle to a sandbox, and stop it
	@scripts/demo

sandbox: tools build ## Run a sandbox to play with, until Ctrl-C
	@scripts/sandbox

# The end-to-end tests mostly wait, so more of them run at once than there are cores.
test: tools $(if $(CAN_SNAP),snap) ## Run every test, end to end too
	$(if $(CAN_SNAP),,@echo 'Skipping the test of the snap, which needs snapd and squashfs-tools.')
	$(if $(BUNDLER_SCHEMAS),,@echo "The check of each call against Juju's API schema is off, since BUNDLER_SCHEMAS is not set.")
	BUNDLER_SNAP=$(if $(CAN_SNAP),$(abspath $(SNAP))) go test -count 1 -timeout 15m -vet off -parallel 8 ./...
	go test -C $(SANDBOX) -count 1 -vet off ./...

# What it leaves out names its own release of Juju, or needs none.
test-juju4: tools ## Run the end-to-end tests on the sandbox's Juju 4.0
	BUNDLER_JUJU=4.0 go test -count 1 -timeout 15m -vet off -parallel 16 -skip 'OldestJuju|OnEachRelease|Offline' ./juju-bundler

# Without a package, go test prints as it goes. With -v it would print the environment.
test-real: ## Check the plugin on a real controller, in a new model; CONTROLLER=NAME [FRAMES=FILE]
	$(if $(filter command line,$(origin CONTROLLER)),,$(error Name the controller to add a model to: make test-real CONTROLLER=NAME))
	go test -C juju-bundler -timeout 0 -vet off -run '^TestLifeOnARealController$$' -real.controller='$(CONTROLLER)' -real.frames='$(abspath $(FRAMES))'

RACE := CGO_ENABLED=1 GORACE=atexit_sleep_ms=0 go test
race: tools ## Run the concurrent code under the race detector, which needs a C compiler
	$(RACE) -race -count 1 -vet off $(CONCURRENT)
	$(RACE) -race -count 1 -vet off ./internal/converge -seeds 20
	$(RACE) -race -count 1 -vet off ./juju-bundler -run '^TestScripts$$/^($(RACE_SCRIPTS))$$'
	$(RACE) -C $(SANDBOX) -race -count 1 -vet off ./...

lint: ## Check gofmt, go vet, go mod tidy and golangci-lint
	@scripts/lint

conformance: tools ## Deploy each bundle under BUNDLES=DIR, and check the model against it
	go test ./juju-bundler -run '^Test(AnyBundleDeploysBehindAnAirGap|Conformance|ExportRoundTrip|SavedPlanFromABastion)$$' -timeout 0 -parallel 4 -v -bundles=$(abspath $(BUNDLES))

faults: tools ## Break a deploy, refresh, prune and removal at every call
	go test ./juju-bundler -run '^TestFault' -timeout 0 -parallel 16 -v -faults.all

bench: tools build ## Time the plugin on the sandbox; BENCH=ARGS
	go run ./internal/harness/bench $(BENCH)

snap: ## Pack a snap into dist/
	rm -f dist/*.snap
	scripts/snap $(VERSION) $(SNAP)

dist: ## Build archives and their checksums into dist/; TARGETS=OS/ARCH...
	rm -f dist/*.tar.gz
	scripts/dist $(VERSION) $(TARGETS)
	GOOS=windows go build -o /dev/null ./juju-bundler

clean: ## Remove bin/ and dist/
	rm -rf bin dist
