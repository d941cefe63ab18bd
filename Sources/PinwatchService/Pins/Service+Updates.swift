import PinwatchCore
import PinwatchHTTP
import PinwatchPKI
import PinwatchSupport

extension Service {
  /// It needs no store, so the remedy for wrong pins gets out whatever else is down. The file is read each time.
  func sendPinUpdate(_ request: ServerRequest) throws -> ServerResponse {
    guard let folder = settings.updatesFolder else { throw Refusal.turnedOff(without: .updates) }
    let bundleID = String(request.path.trimmingPrefix("/v1/pins/"))
    let path = Paths.join(folder, "\(bundleID).jws")
    guard bundleID.isBundleID, Files.exists(path) else {
      throw Refusal(.notFound, "no-update", "the folder has no update for that app")
    }
    let update: [UInt8]
    do {
      update = try Files.read(path, limit: SignedUpdate.sizeLimit)
    } catch {
      throw Refusal(.unavailable, "update-file", error.description)
    }
    let tag = "\"\(sha256(update).prefix(16).hex)\""
    var response = ServerResponse(type: "application/jose", caching: "no-cache", body: update)
    response.headers.append(("ETag", tag))
    if request.values(of: "if-none-match").contains(where: { $0.contains(tag) }) { response.status = 304 }
    return response
  }
}
