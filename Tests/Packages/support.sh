# shellcheck shell=bash disable=SC2034 # The tests that source this file use its variables.
# Starts a test of what `make dist` wrote: in a scratch folder outside the checkout, with a TLS server on loopback.
set -euo pipefail
. "$(dirname "${BASH_SOURCE[0]}")/../../Packaging/project.sh"
dist=$repository/dist
scratch=$(cd "$(mktemp -d)" && pwd -P)
server=
trap '[ -z "$server" ] || kill "$server"; rm -rf "$scratch"' EXIT
mkdir "$scratch/app"
cd "$scratch/app"
unset https_proxy HTTPS_PROXY all_proxy ALL_PROXY SSL_CERT_FILE SSL_CERT_DIR
export XDG_CACHE_HOME=$scratch/cache PINWATCH_CT_LOGS=$scratch/app/logs.json

# expect_status STATUS COMMAND...: leaves what the command printed in `output`.
expect_status() {
  local expected=$1 status=0
  shift
  output=$("$@" 2>&1) || status=$?
  [ "$status" -eq "$expected" ] || refuse "$* ended with status $status, not $expected:"$'\n'"$output"
}

expect_text() { [[ $1 == *"$2"* ]] || refuse "\"$2\" is not in:"$'\n'"$1"; }

# refuse_server_libraries PLACE TEXT: the checker has to do without them.
refuse_server_libraries() { [[ ! $2 =~ libmicrohttpd|libpq ]] || refuse "${BASH_REMATCH[0]} is among $1"; }

# refuse_homebrew FILE...
refuse_homebrew() { if otool -L "$@" | grep -F "$(brew --prefix)/"; then refuse "the archive needs Homebrew"; fi; }

# list_glibc PREFIX FILE...: the libraries that an archive's files need from outside it, which have to be glibc's.
list_glibc() {
  local prefix=$1 library
  shift
  for library in $(ldd "$@" | grep -v ':$' | grep -o '/[^ ]*' | sort -u); do
    [[ $library != "$prefix"/* ]] || continue
    case $(basename "$library") in
      ld-linux*.so.? | libc.so.6 | libm.so.6 | libresolv.so.2) echo "$library" ;;
      *) refuse "the archive needs $library, which is not glibc's" ;;
    esac
  done
}

# install_deb PACKAGE: has lintian check it, and dpkg install it under $scratch/root.
install_deb() {
  lintian --allow-root --fail-on error,warning "$1"
  # With a copy of its database, dpkg checks the dependencies and leaves this machine as it is.
  mkdir "$scratch/root" "$scratch/dpkg"
  cp -R /var/lib/dpkg/status /var/lib/dpkg/info "$scratch/dpkg/"
  expect_status 0 env "PATH=$PATH:/usr/sbin:/sbin" dpkg --force-not-root --force-script-chrootless --no-triggers \
    --path-include='*' --log=/dev/null --admindir="$scratch/dpkg" --instdir="$scratch/root" --install "$1"
}

# recipe HEADING: the first block of code under a heading of docs/ci.md.
recipe() {
  awk -v heading="## $1" '$0 == heading { found = 1 } inside && /^```/ { exit } inside; found && /^```/ { inside = 1 }' \
    "$repository/docs/ci.md"
}

# Serves the chain of api.example.com, and this folder's files, on `port`.
start_server() {
  . "$repository/scripts/sample-chain.sh"
  cp "$repository/Tests/Stored/9a7c1fe/files/logs.json" .
  openssl s_server -accept 127.0.0.1:0 -cert leaf.pem -key leaf.key -groups X25519:P-256 -WWW >"$scratch/server.log" 2>&1 &
  server=$!
  for _ in $(seq 100); do
    port=$(sed -n 's/^ACCEPT .*:\([0-9]*\)$/\1/p' "$scratch/server.log")
    [ -z "$port" ] || return 0
    sleep 0.1
  done
  refuse "openssl s_server did not start: $(cat "$scratch/server.log")"
}

# Writes good.json and stale.json: pin-sets for that server, of which only the first pins its root.
write_pin_sets() {
  local pin
  pin=$(openssl x509 -in root.pem -pubkey -noout | openssl pkey -pubin -outform der | openssl dgst -sha256 -binary | openssl base64)
  write_pin_set good.json "$pin"
  write_pin_set stale.json "diGVwiVYbubAI3RW4hB9xU8e/CH2GnkuvVFZE8zmgzI="
}

write_pin_set() {
  cat >"$1" <<JSON
{"version": 1, "privateRoots": ["$PWD/root.pem"], "domains": {"api.example.com": {"hosts": ["api.example.com:$port"], "pins": [
  {"sha256": "$2", "kind": "ca"}, {"sha256": "++MBgDH5WGvL9Bcn5Be30cRcL0f5O+NyoXuWtQdX1aI=", "kind": "ca"}]}}}
JSON
}

# run_main_job COMMAND...: what a new user does, with a command that runs an installed pinwatch in this folder.
run_main_job() {
  local options=(--resolve "api.example.com:$port:127.0.0.1")
  expect_status 0 "$@" --version
  expect_text "$output" "pinwatch $version"
  rm -rf Pins
  expect_status 0 "$@" init "api.example.com:$port" --backup Amazon --private-root root.pem "${options[@]}"
  expect_status 0 "$@" check "${options[@]}"
  expect_text "$output" "connects: pinned to Root"
  expect_status 1 "$@" check Pins/pins.json --at 2099-01-01 "${options[@]}"
  # Its old cipher is in a module that OpenSSL loads apart.
  openssl pkcs12 -export -legacy -in leaf.pem -inkey leaf.key -passout pass: -out old.p12
  expect_status 0 "$@" pins old.p12
  # This download is made by libcurl, which no other step loads.
  expect_status 0 "$@" ct logs --ct-logs "https://127.0.0.1:$port/logs.json" --cacert root.pem
}
