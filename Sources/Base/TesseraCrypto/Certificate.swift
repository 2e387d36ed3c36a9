internal import CTesseraOpenSSL
import TesseraISO7816

/// An X.509 certificate.
package final class Certificate: @unchecked Sendable {
  private let certificate: OpaquePointer

  package convenience init(der: [UInt8]) throws(TesseraError) { try self.init(der, in: "DER", d2i_X509_bio) }

  package convenience init(pem: [UInt8]) throws(TesseraError) {
    // With no callback, a file that claims to be encrypted would make OpenSSL ask the terminal for a password.
    try self.init(pem, in: "PEM") { PEM_read_bio_X509($0, $1, { _, _, _, _ in -1 }, nil) }
  }

  /// Lets `read` fill a blank certificate of our library context. A reader that fails may have freed that, and says so.
  private init(
    _ bytes: [UInt8], in format: String,
    _ read: (OpaquePointer?, UnsafeMutablePointer<OpaquePointer?>?) -> OpaquePointer?
  ) throws(TesseraError) {
    let source = try require(BIO_new(BIO_s_mem()))
    defer { BIO_free(source) }
    BIO_write(source, bytes, Int32(clamping: bytes.count))
    var blank = X509_new_ex(libraryContext, nil)
    guard let parsed = read(source, &blank) else {
      X509_free(blank)
      throw invalid("it is not an X.509 certificate in \(format)")
    }
    certificate = parsed
  }

  deinit { X509_free(certificate) }

  /// The subject's common name, if it has one.
  package var commonName: String? {
    let subject: OpaquePointer? = X509_get_subject_name(certificate)
    let index: Int32 = X509_NAME_get_index_by_NID(subject, NID_commonName, -1)
    guard index >= 0 else { return nil }
    var text: UnsafeMutablePointer<UInt8>?
    let length: Int32 = ASN1_STRING_to_UTF8(&text, X509_NAME_ENTRY_get_data(X509_NAME_get_entry(subject, index)))
    defer { CRYPTO_free(text, #fileID, #line) }
    return length < 0 ? nil : String(decoding: UnsafeBufferPointer(start: text, count: Int(length)), as: UTF8.self)
  }

  /// Throws, with OpenSSL's reason, unless `issuer` signed this certificate and both are valid now.
  package func verify(issuedBy issuer: Certificate) throws(TesseraError) {
    let store: OpaquePointer = try require(X509_STORE_new())
    defer { X509_STORE_free(store) }
    let context: OpaquePointer = try require(X509_STORE_CTX_new_ex(libraryContext, nil))
    defer { X509_STORE_CTX_free(context) }
    try check(X509_STORE_add_cert(store, issuer.certificate))
    // The trusted issuer need not be a root.
    try check(X509_STORE_set_flags(store, UInt(X509_V_FLAG_PARTIAL_CHAIN)))
    try check(X509_STORE_CTX_init(context, store, certificate, nil))
    guard X509_verify_cert(context) == 1 else {
      throw invalid(String(cString: X509_verify_cert_error_string(Int(X509_STORE_CTX_get_error(context)))))
    }
  }

  /// Whether the subject's key made `signature` over the hash `digest`.
  package func isValidSignature(_ signature: [UInt8], of digest: [UInt8]) throws(TesseraError) -> Bool {
    guard let key = X509_get0_pubkey(certificate) else { throw invalid("the certificate has no usable key") }
    let context = try require(EVP_PKEY_CTX_new_from_pkey(libraryContext, key, nil))
    defer {
      EVP_PKEY_CTX_free(context)
      ERR_clear_error()
    }
    try check(EVP_PKEY_verify_init(context))
    return EVP_PKEY_verify(context, signature, signature.count, digest, digest.count) == 1
  }
}
