name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  settings:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - run: Packaging/check-release "$GITHUB_REF_NAME"

  linux:
    needs: settings
    strategy:
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    # The archive needs a glibc at least as new as this image's.
    container:
      image: swift:6.3-bookworm
      # The archive is tested in a root file system of its own, which takes namespaces.
      options: --privileged
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: |
          git config --global --add safe.directory '*'
          apt-get update && apt-get install --yes --no-install-recommends make curl bzip2
      # The tests take Traefik from conda-forge.
      - uses: mamba-org/setup-micromamba@v2
      - run: make test-release test-dist
      - uses: actions/upload-artifact@v4
        with: {name: "${{ matrix.runner }}", path: dist}

  macos:
    needs: settings
    runs-on: macos-26
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: make test-release test-dist
      - uses: actions/upload-artifact@v4
        with: {name: macos, path: dist/*.tar.gz}

  publish:
    needs: [linux, macos]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with: {path: built}
      - run: |
          mkdir release && cd release
          for folder in ../built/*; do cp "$folder"/* .; done
          rm SHA256SUMS
          checksums=$(sha256sum -- *)
          echo "$checksums" >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --verify-tag --generate-notes -- *
        env:
          GH_TOKEN: ${{ github.token }}
