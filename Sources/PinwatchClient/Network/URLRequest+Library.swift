import Foundation

#if canImport(FoundationNetworking)
  import FoundationNetworking
#endif

extension URLRequest {
  /// A request of the library's own, which no cache may answer.
  init(_ method: String, _ url: URL, json body: Data? = nil, from app: AppInfo) {
    self.init(url: url, cachePolicy: .reloadIgnoringLocalCacheData, timeoutInterval: 20)
    httpMethod = method
    httpBody = body
    if body != nil { setValue("application/json", forHTTPHeaderField: "Content-Type") }
    claimVersion(of: app)
  }

  mutating func setHeaders(_ headers: [String: String]) {
    for (name, value) in headers { setValue(value, forHTTPHeaderField: name) }
  }

  mutating func claimVersion(of app: AppInfo) { setValue(app.build, forHTTPHeaderField: "X-App-Version") }
}
