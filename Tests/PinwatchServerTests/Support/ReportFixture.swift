import PinwatchFormats
import PinwatchLab
import PinwatchSupport

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// Failure reports, and a root that a server can be told is public.
struct ReportFixture {
  static let host = "api.example.test"

  let root: LabCertificate
  let stalePins: [LabCertificate]
  let interception: [LabCertificate]

  init(in deployment: LabDeployment) throws {
    root = try .root("Harbour Root")
    stalePins = [try root.server(Self.host), root]
    let proxy = try LabCertificate.root("<script>Proxy</script>")
    interception = [try proxy.server(Self.host), proxy]
    try deployment.workspace.write("roots.pem", root.pem)
  }

  func report(_ chain: [LabCertificate], version: String = "3.0") -> LabRequest {
    LabRequest(
      post: "/v1/reports",
      [
        "hostname": .string(Self.host), "port": .number(443), "date-time": .string(Date().isoTime),
        "validated-certificate-chain": .strings(chain.map(\.pem)), "app-version": .string(version),
        "known-pins": .strings([#"pin-sha256="C5+lpZ7tcVwmwQIMcRtPbsQtWLABXhQzejna0wHFr8M=""#]),
        "app-bundle-id": .string("test.example.shop"),
      ])
  }
}
