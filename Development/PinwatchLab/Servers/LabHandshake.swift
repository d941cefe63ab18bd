import COpenSSL
import PinwatchPKI

/// What OpenSSL makes of a server on loopback when it verifies it as a client would. It shares no code with pinwatch's
/// own building of paths.
package struct LabHandshake: Sendable {
  package let isTrusted: Bool
  /// In DER, from the leaf up to as far as the path got.
  package let path: [[UInt8]]

  package init(with host: String, port: UInt16, roots: [LabCertificate]) throws {
    let context = try requireValue(SSL_CTX_new(TLS_client_method()))
    defer { SSL_CTX_free(context) }
    for root in roots { try requireSuccess(X509_STORE_add_cert(SSL_CTX_get_cert_store(context), root.pointer)) }
    let session = try requireValue(SSL_new(context))
    defer { SSL_free(session) }
    try requireSuccess(shim_set_server_name(session, host))
    try requireSuccess(X509_VERIFY_PARAM_set1_host(SSL_get0_param(session), host, host.utf8.count))
    let socket = try requireValue(BIO_new_connect("127.0.0.1:\(port)"))
    SSL_set_bio(session, socket, socket)
    try requireSuccess(SSL_connect(session))
    isTrusted = SSL_get_verify_result(session) == X509_V_OK
    let chain = SSL_get0_verified_chain(session)
    path = (0..<max(0, shim_certificates_count(chain))).map { index in
      OpenSSL.encodeDER { i2d_X509(shim_certificates_get(chain, index), $0) }
    }
  }
}
