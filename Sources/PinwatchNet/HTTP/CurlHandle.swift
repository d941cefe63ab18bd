import CCurl
import PinwatchSupport

#if canImport(Glibc)
  import Glibc
#else
  import Darwin
#endif

/// Owns one libcurl transfer. Every call blocks, so use it inside `offload`.
final class CurlHandle {
  /// libcurl keeps a deadline itself. Waiting this much longer for it lets its more exact complaint arrive first.
  static let gracePeriod: Duration = .seconds(1)

  private let library: Libcurl
  private let cancellation: CancellationFlag
  private let pointer: UnsafeMutableRawPointer
  private var headers: UnsafeMutablePointer<curl_slist>?
  private var bodyLimit: Int = 0
  private var allowsAddress: (IPAddress) -> Bool = { _ in true }
  private(set) var body: [UInt8] = []
  private(set) var headerBytes: Int = 0
  private(set) var hasRefusedAddress: Bool = false

  /// Nil if libcurl cannot be loaded.
  init?(url: String, proxy: Proxy?, until deadline: Deadline, cancellation: CancellationFlag) {
    guard let library = Libcurl.shared, let pointer = library.open() else { return nil }
    self.library = library
    self.pointer = pointer
    self.cancellation = cancellation
    set(CURLOPT_URL, url)
    set(CURLOPT_NOSIGNAL, 1)
    set(CURLOPT_TIMEOUT_MS, max(1, Int((deadline - .now) / .milliseconds(1))))
    set(CURLOPT_USERAGENT, "pinwatch")
    // The choice of proxy is already made; empty values keep curl from reading the environment again.
    set(CURLOPT_PROXY, proxy?.url ?? "")
    set(CURLOPT_NOPROXY, "")
    if let credentials = proxy?.credentials { set(CURLOPT_PROXYUSERPWD, credentials) }
    limitHeaders()
    stopWhenCancelled()
  }

  deinit {
    library.close(pointer)
    library.freeList(headers)
  }

  func describe(_ code: CURLcode) -> String { String(cString: library.describe(code)).lowercased() }

  func set(_ option: CURLoption, _ value: Int) { shim_curl_set_long(library.setOption, pointer, option, value) }
  func set(_ option: CURLoption, _ value: String) { shim_curl_set_string(library.setOption, pointer, option, value) }
  func perform() -> CURLcode { library.perform(pointer) }

  func number(_ info: CURLINFO) -> Int {
    var value = 0
    shim_curl_get(library.getInfo, pointer, info, &value)
    return value
  }

  func text(_ info: CURLINFO) -> String? {
    var value: UnsafeMutablePointer<CChar>?
    shim_curl_get(library.getInfo, pointer, info, &value)
    return value.map { String(cString: $0) }
  }

  func authorise(bearer token: String) {
    set(CURLOPT_HTTPAUTH, Int(SHIM_CURLAUTH_BEARER))
    set(CURLOPT_XOAUTH2_BEARER, token)
  }

  func post(_ upload: HTTPRequest.Upload) {
    // Without the last, curl waits a second for a go-ahead that simple servers never give.
    for header in upload.headers.map({ "\($0): \($1)" }) + ["Expect:"] { headers = library.append(headers, header) }
    shim_curl_set_pointer(library.setOption, pointer, CURLOPT_HTTPHEADER, headers)
    set(CURLOPT_COPYPOSTFIELDS, upload.text.text)
  }

  /// Trusts the roots in this file in place of the system's.
  func trustOnly(_ file: String) {
    set(CURLOPT_CAINFO, file)
    shim_curl_set_string(library.setOption, pointer, CURLOPT_CAPATH, nil)
  }

  /// A copy of the connection's socket, which outlives this handle.
  func duplicateSocket() -> Socket? {
    var descriptor: Int32 = -1
    guard shim_curl_get(library.getInfo, pointer, CURLINFO_ACTIVESOCKET, &descriptor) == CURLE_OK else { return nil }
    let copy = dup(descriptor)
    return copy >= 0 ? Socket(owning: copy) : nil
  }

  /// Keeps the reply in `body`, and fails the transfer with a write error once it passes `limit`.
  func collectBody(limit: Int) {
    bodyLimit = limit
    passSelf(as: CURLOPT_WRITEDATA)
    shim_curl_set_writer(library.setOption, pointer, CURLOPT_WRITEFUNCTION) { bytes, _, count, context in
      guard let handle = CurlHandle.from(context), count <= handle.bodyLimit - handle.body.count else { return 0 }
      handle.body += UnsafeRawBufferPointer(start: bytes, count: count)
      return count
    }
  }

  /// Vets each address at the moment of connecting, after whatever DNS had to say.
  func restrictAddresses(to allows: @escaping (IPAddress) -> Bool) {
    allowsAddress = allows
    passSelf(as: CURLOPT_OPENSOCKETDATA)
    shim_curl_set_socket_opener(library.setOption, pointer, CURLOPT_OPENSOCKETFUNCTION) { context, _, destination in
      guard let handle = CurlHandle.from(context), let destination,
        let address = destination.pointer(to: \.addr).flatMap({ IPAddress(socketAddress: $0) })
      else { return -1 }
      guard handle.allowsAddress(address) else {
        handle.hasRefusedAddress = true
        return -1
      }
      return socket(destination.pointee.family, destination.pointee.socktype, destination.pointee.protocol)
    }
  }

  /// Fails the transfer with a write error once the headers pass their limit.
  private func limitHeaders() {
    passSelf(as: CURLOPT_HEADERDATA)
    shim_curl_set_writer(library.setOption, pointer, CURLOPT_HEADERFUNCTION) { _, _, count, context in
      guard let handle = CurlHandle.from(context) else { return 0 }
      handle.headerBytes += count
      return handle.headerBytes <= Limits.replyHeaderBytes ? count : 0
    }
  }

  /// libcurl reports progress about once a second even on a silent connection, and gives up if the answer is not zero.
  private func stopWhenCancelled() {
    let onProgress: curl_xferinfo_callback = { context, _, _, _, _ in
      CurlHandle.from(context)?.cancellation.isSet == false ? 0 : 1
    }
    passSelf(as: CURLOPT_XFERINFODATA)
    let address = unsafeBitCast(onProgress, to: UnsafeMutableRawPointer.self)
    shim_curl_set_pointer(library.setOption, pointer, CURLOPT_XFERINFOFUNCTION, address)
    set(CURLOPT_NOPROGRESS, 0)
  }

  /// A C callback can capture nothing, so libcurl hands it this object as its context.
  private func passSelf(as option: CURLoption) {
    shim_curl_set_pointer(library.setOption, pointer, option, Unmanaged.passUnretained(self).toOpaque())
  }

  private static func from(_ context: UnsafeMutableRawPointer?) -> CurlHandle? {
    context.map { Unmanaged<CurlHandle>.fromOpaque($0).takeUnretainedValue() }
  }
}
