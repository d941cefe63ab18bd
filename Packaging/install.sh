#!/bin/sh
# Installs a release of pinwatch, once its archive has matched its checksum.
#   sh install.sh RELEASE PREFIX [SHA256]
# RELEASE is the URL of the folder that holds the release's files. Give SHA256, the digest of the archive for this
# system, if you do not want to trust the SHA256SUMS in that folder.
set -eu

refuse() {
  echo "install.sh: $1" >&2
  exit 1
}
download() {
  curl --fail --silent --show-error --location --proto-redir =https --retry 3 --max-time 300 \
    --output "$scratch/$1" --url "$release/$1" || refuse "$1 could not be downloaded. Check the release's URL."
}
digest() {
  if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi | cut -d ' ' -f 1
}

if [ $# -lt 2 ] || [ -z "$1" ] || [ -z "$2" ]; then refuse "usage: sh install.sh RELEASE PREFIX [SHA256]"; fi
release=$(printf '%s' "${1%/}" | sed 's/ /%20/g')
# A tilde arrives as it is from quotes, or from a variable of a CI system.
case $2 in
  \~ | \~/*) prefix=$HOME${2#?} ;;
  *) prefix=$2 ;;
esac
command -v curl >/dev/null || refuse "curl is not installed. Install it, or unpack the release's .tar.gz yourself."
scratch=$(mktemp -d)
unpacked=$scratch
trap 'rm -rf "$scratch" "$unpacked"' EXIT

case $(uname) in
  Linux) platform=linux-$(uname -m) ;;
  Darwin) platform=macos-$(uname -m) ;;
  *) refuse "pinwatch runs on Linux and macOS, and this is $(uname)." ;;
esac

download SHA256SUMS
entry=$(grep -E "^[0-9a-f]{64}  pinwatch-[0-9][0-9A-Za-z.-]*-$platform\.tar\.gz\$" "$scratch/SHA256SUMS" | head -n 1)
[ -n "$entry" ] || refuse "the release has no archive for $platform. Build pinwatch from its source."
archive=${entry##* }
expected=$(echo "${3:-${entry%% *}}" | tr A-F a-f)

download "$archive"
actual=$(digest <"$scratch/$archive")
[ "$actual" = "$expected" ] || refuse "$archive has the SHA-256 digest $actual, not $expected. Nothing was installed."

# It is tried before it replaces anything, and under the prefix, since /tmp may not let a program run.
mkdir -p "$prefix"
unpacked=$(mktemp -d "$prefix/.pinwatch.XXXXXX")
tar -xzf "$scratch/$archive" --strip-components=1 -C "$unpacked"
installed=$("$unpacked/bin/pinwatch" --version) ||
  refuse "this release does not run on this system, which may be too old. Nothing was installed. Build it from source."

# Only files are moved: tar would also change the modes of the prefix's own folders, and replace links to folders.
rm -rf "$prefix/lib/pinwatch"
(cd "$unpacked" && find . -type f) | while read -r file; do
  mkdir -p "$prefix/$(dirname "$file")"
  mv -f "$unpacked/$file" "$prefix/$file"
done
echo "Installed $installed in $prefix/bin"
