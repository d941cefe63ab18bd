name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-24.04
    container:
      image: swift:6.3-bookworm
      # The archive is tested in a root file system of its own, which takes namespaces.
      options: --privileged
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
        # The check of the public API builds the last release too.
        with: {fetch-depth: 0}
      - run: |
          git config --global --add safe.directory '*'
          apt-get update && apt-get install --yes --no-install-recommends make curl bzip2
      - uses: mamba-org/setup-micromamba@v2
      - run: .ci/run

  macos:
    runs-on: macos-26
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - name: Build PinwatchClient for iOS, before any C library is installed
        run: >-
          xcodebuild build -scheme PinwatchClient -destination generic/platform=iOS
          -derivedDataPath .build/xcode CODE_SIGNING_ALLOWED=NO
      - run: make test
      - run: make test-dist
      - name: Use the action, with the release that was just made
        uses: ./
        with:
          release-url: file://${{ github.workspace }}/dist
          paths: Pins/example.json
          options: --offline
