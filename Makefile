PREFIX ?= /usr/local
# zsh and sh leave the tilde of PREFIX=~/.local as it is, which would make a folder named ~.
override PREFIX := $(patsubst ~,$(HOME),$(patsubst ~/%,$(HOME)/%,$(PREFIX)))
SWIFT_FLAGS ?=
.DEFAULT_GOAL := build
include Packaging/systems.mk
# Without this, each generic type is found at run time by its name, with a search of every conformance in the binary.
DIRECT_METADATA := -Xswiftc -Xfrontend -Xswiftc -disable-concrete-type-metadata-mangled-name-accessors
RELEASE := swift build --configuration release --disable-local-rpath $(DIRECT_METADATA) $(LINKING) $(SWIFT_FLAGS)
SWIFT_FILES := Package.swift Sources Development Plugins Tests scripts

.PHONY: build server install install-server dist demo demo-server traefik bench fuzz lint format docs transcripts clean
.PHONY: test test-unit test-release test-leaks test-threads test-install test-dist test-recipes test-openssl
.PHONY: test-library test-api test-adapters

build: $(STATIC_CXX)
	@scripts/setup
	$(RELEASE) --product pinwatch

server: $(STATIC_CXX)
	@scripts/setup --server
	$(RELEASE) --product pinwatch-server

install: build
	Packaging/stage .build/release/pinwatch "$(DESTDIR)$(PREFIX)"

install-server: server
	Packaging/stage-server .build/release/pinwatch-server "$(DESTDIR)$(PREFIX)" "$(PREFIX)"

dist: build server
	@scripts/setup --dist
	Packaging/dist .build/release/pinwatch .build/release/pinwatch-server

demo: build
	$(RELEASE) --product PinwatchDemo
	@.build/release/PinwatchDemo .build/release/pinwatch

demo-server: server
	@scripts/setup --demo
	$(RELEASE) --product PinwatchDemo
	@.build/release/PinwatchDemo --server .build/release/pinwatch-server .

# Debian has no Traefik. On macOS, scripts/setup gets it from Homebrew.
traefik:
	@scripts/setup --tests
	@[ -n "$(WITHOUT_TRAEFIK)" ] || command -v traefik >/dev/null || \
		scripts/conda-environment traefik 'traefik>=3.6' >/dev/null || \
		{ echo "Install Traefik yourself, or leave out its tests with: make test WITHOUT_TRAEFIK=1" >&2; exit 1; }

bench: build server
	@scripts/setup --bench
	$(RELEASE) --product PinwatchBench
	@.build/release/PinwatchBench .build/release/pinwatch $(PARTS)

fuzz:
	@scripts/setup --tests
	scripts/fuzz $(TARGETS)

test: traefik
	swift test $(SWIFT_FLAGS)

test-unit:
	@scripts/setup --server
	swift test --filter 'PinwatchCoreTests|PinwatchUnitTests' $(SWIFT_FLAGS)

test-release: build server
	PINWATCH_TEST_BINARY="$(CURDIR)/.build/release/pinwatch" \
		PINWATCH_TEST_SERVER="$(CURDIR)/.build/release/pinwatch-server" $(MAKE) test

test-leaks: build
	@scripts/setup --bench
	$(RELEASE) --product PinwatchBench
	@.build/release/PinwatchBench .build/release/pinwatch leaks

# Reports go to files, so that a race counts even in a run whose status no test reads. By default the sanitizer also
# sleeps for a second at every exit.
test-threads: traefik
	@rm -rf .build/races && mkdir -p .build/races
	TSAN_OPTIONS="atexit_sleep_ms=0 log_path='$(CURDIR)/.build/races/report'" \
		swift test --sanitize=thread --scratch-path .build/threads $(SWIFT_FLAGS)
	@! grep -r "" .build/races

test-install:
	@scripts/setup --tests
	scripts/test-install

test-dist: dist
	@scripts/setup --recipes
	Tests/Packages/test-archive
	Tests/Packages/test-deb
	Tests/Packages/test-server

test-recipes: dist
	@scripts/setup --recipes
	Tests/Packages/test-action
	Tests/Packages/test-recipes

test-openssl: traefik
	SWIFT_FLAGS="$(SWIFT_FLAGS)" scripts/test-openssl $(VERSION)

test-library:
	@scripts/setup --tests
	scripts/test-library

test-adapters:
	@scripts/setup
	swift build --product pinwatch $(SWIFT_FLAGS)
	scripts/test-adapters .build/debug/pinwatch

test-api:
	@scripts/setup --checks
	SWIFT_FLAGS="$(SWIFT_FLAGS)" scripts/check-api

lint:
	@scripts/setup --checks
	scripts/check-imports
	scripts/generate-device-roots --check
	swift format lint --strict --recursive --parallel $(SWIFT_FILES)

format:
	swift format --in-place --recursive --parallel $(SWIFT_FILES)

docs:
	swift build --product pinwatch
	.build/debug/pinwatch rules --format markdown > docs/rules.md

transcripts:
	@scripts/setup --tests
	PINWATCH_UPDATE_TRANSCRIPTS=1 swift test --filter TranscriptTests $(SWIFT_FLAGS)

clean:
	rm -rf .build dist
