# `make dist` fills in the address, the version and the revision.
class PinwatchServer < Formula
  desc "Attests iOS apps, and guards any API from its reverse proxy"
  homepage "@ADDRESS@"
  url "@ADDRESS@", using: :git, revision: "@REVISION@"
  version "@VERSION@"

  depends_on "pkgconf" => :build
  depends_on xcode: ["26.4", :build]
  depends_on "libidn2"
  depends_on "libmicrohttpd"
  depends_on "libpq"
  depends_on "libpsl"
  depends_on "libzip"
  depends_on macos: :sequoia
  depends_on "openssl@3"

  uses_from_macos "swift" => :build
  uses_from_macos "curl"
  uses_from_macos "expat"
  uses_from_macos "sqlite"

  def install
    # On macOS, Homebrew has a sandbox of its own, and they do not nest.
    flags = OS.mac? ? ["SWIFT_FLAGS=--disable-sandbox"] : []
    system "make", "install-server", "PREFIX=#{prefix}", *flags
  end

  test do
    assert_match "pinwatch-server @VERSION@", shell_output("#{bin}/pinwatch-server --version")
  end
end
