# shellcheck shell=bash disable=SC2034 # The scripts that source this file use its variables.
# What every package needs to know: `repository`, `version` and `address`, which is empty until the project has one.
repository=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
version=$(sed -n 's/^package let projectVersion: String = "\(.*\)"$/\1/p' "$repository/Sources/PinwatchKit/ProjectVersion.swift")
address=$(sed -e '/^#/d' "$repository/Packaging/address" | tr -d '[:space:]')
address=${address%/}

refuse() {
  echo "$(basename "$0"): $1" >&2
  exit 1
}

# stage BINARY PREFIX FINAL-PREFIX: lays out either program.
stage() {
  case $(basename "$1") in
    pinwatch) "$repository/Packaging/stage" "$1" "$2" ;;
    pinwatch-server) "$repository/Packaging/stage-server" "$@" ;;
    *) refuse "$1 is neither pinwatch nor pinwatch-server" ;;
  esac
}

# In seconds. The packages give their files this date, so that they do not depend on when they were made.
release_time() {
  echo "${SOURCE_DATE_EPOCH:-$(git -C "$repository" log -1 --format=%ct 2>/dev/null || date +%s)}"
}

[ -n "$version" ] || refuse "Sources/PinwatchKit/ProjectVersion.swift no longer gives the version where project.sh reads it"
