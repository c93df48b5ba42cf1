# "make help" lists the targets. Go decides what is out of date, so all are phony.

VERSION := $(shell scripts/version)
BUNDLES ?= $(or $(BUNDLER_CORPUS),testdata)
RUN ?= ^TestLab
# JUJU=4 runs parity, faults and bench on Juju 4.
JUJU ?= 3.6
TOOLS = tools$(filter 4,$(JUJU))
TARGETS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64

# With these set, a test that needs the sandbox fails without it and does not skip.
export BUNDLER_TOOLS = $(CURDIR)/bin/$(TOOLS)
export SANDBOX_REQUIRED := 1

SNAP := dist/juju-bundler_$(VERSION)_$(shell go env GOARCH).snap
# The snap is tested wherever it can be packed and unpacked.
CAN_SNAP := $(and $(shell command -v snap),$(shell command -v unsquashfs))

CONCURRENT := $(addprefix ./internal/,apply charms controller view)
JUJU4_TESTS := Scripts|Parity|ParityAcrossModels|FaultLostReply
RACE_SCRIPTS := deploy|faults|offers|remove|wait

.PHONY: help build tools lab-tools tools4 demo sandbox lab test test-lab test-juju4 race lint parity faults bench snap dist clean
.NOTPARALLEL:

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z0-9-]+:.*## / { printf "  make %-10s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

build: ## Build the plugin, as bin/juju-bundler
	go build -ldflags '-X github.com/juju-bundler/juju-bundler/internal/cli.release=$(VERSION)' -o bin/ ./juju-bundler

tools: ## Build stock juju and the sandbox into bin/tools, and get MongoDB
	@scripts/tools

lab-tools: ## Build those, and Juju's agents and the hosts' image into bin/lab
	@scripts/lab-tools

tools4: tools ## Build the same for Juju 4, into bin/tools4
	@scripts/tools4

demo: tools build ## Deploy the example bundle to a sandbox, and stop it
	@scripts/demo

sandbox: tools build ## Run a sandbox to play with, until Ctrl-C
	@scripts/sandbox

lab: lab-tools build ## Open a shell on a bootstrapped controller with real agents
	@scripts/lab

test: tools $(if $(CAN_SNAP),snap) ## Run every test, end to end too
	$(if $(CAN_SNAP),,@echo 'Skipping the test of the snap, which needs snapd and squashfs-tools.')
	BUNDLER_SNAP=$(if $(CAN_SNAP),$(abspath $(SNAP))) go test -count 1 -timeout 30m -vet off -parallel 6 ./...
	scripts/with-juju3-flags go test -C internal/harness/sandbox -count 1 -vet off ./...

# The scripts mostly wait, so more of them run at once than there are cores.
test-lab: lab-tools ## Run the tests that need real agents; RUN=PATTERN
	go test -count 1 -timeout 30m -vet off -parallel 12 -exec "'$(CURDIR)/scripts/lab'" ./juju-bundler -run '$(RUN)'

test-juju4: JUJU := 4
test-juju4: tools4 ## Run the scripts, parity and a sample of faults on Juju 4
	go test -count 1 -timeout 30m -vet off -parallel 6 ./juju-bundler -run '^Test($(JUJU4_TESTS))$$'
	scripts/with-juju4-flags go test -C internal/harness/sandbox4 -count 1 -vet off -ldflags='-s -w' .

race: export GORACE := atexit_sleep_ms=0
race: tools ## Run the concurrent code under the race detector
	go test -race -count 1 -vet off $(CONCURRENT)
	go test -race -count 1 -vet off ./internal/converge -seeds 20
	go test -race -count 1 -vet off ./juju-bundler -run '^TestScripts$$/^($(RACE_SCRIPTS))$$'
	go test -C internal/harness/sandbox -race -count 1 -vet off ./link

lint: ## Check gofmt, go vet, go mod tidy and golangci-lint
	@scripts/lint

parity: $(TOOLS) ## Compare with stock juju on every bundle under BUNDLES=DIR
	go test ./juju-bundler -run '^Test(Parity|ExportRoundTrip)$$' -timeout 0 -parallel 4 -v -parity.dir=$(abspath $(BUNDLES))

faults: $(TOOLS) ## Break a deploy, refresh, prune and removal at every call
	go test ./juju-bundler -run '^TestFault' -timeout 0 -parallel 8 -v -faults.all

bench: $(TOOLS) build ## Time the plugin against stock juju; BENCH=ARGS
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
