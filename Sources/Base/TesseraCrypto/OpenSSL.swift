internal import CTesseraOpenSSL
import TesseraISO7816

extension TesseraError.Code {
  /// OpenSSL lacks an algorithm, or ran out of memory.
  public static let cryptoUnavailable: Self = Self("cryptoUnavailable")
}

/// Throws unless an OpenSSL call returned 1.
func check(_ result: Int32, in operation: String = #function) throws(TesseraError) {
  guard result == 1 else { throw openSSLFailure(in: operation) }
}

/// Throws unless an OpenSSL call returned an object.
func require<Object>(_ object: Object?, in operation: String = #function) throws(TesseraError) -> Object {
  guard let object else { throw openSSLFailure(in: operation) }
  return object
}

/// An error for the caller's data. It empties this thread's error queue, which other users of OpenSSL share.
func invalid(_ reason: String) -> TesseraError {
  ERR_clear_error()
  return TesseraError.invalid(.malformedBytes, reason)
}

private func openSSLFailure(in operation: String) -> TesseraError {
  let cause: String = ERR_reason_error_string(ERR_get_error()).map { String(cString: $0) } ?? "no reason given"
  ERR_clear_error()
  return TesseraError(.cryptoUnavailable, "OpenSSL failed in \(operation): \(cause)")
}

/// An OpenSSL object that is made once, never changed and never freed, so that threads can share it.
struct Shared: @unchecked Sendable {
  let pointer: OpaquePointer?
}

/// The library context from which every algorithm must come. OpenSSL's own follows the system's configuration and the
/// host program's, which may put it in FIPS mode or leave it no algorithm at all. This one reads no configuration.
var libraryContext: OpaquePointer? { ownContext.pointer }

/// The same for SEED, which OpenSSL keeps in a provider that it must load from a file. Few processes need that.
var legacyContext: OpaquePointer? { ownLegacyContext.pointer }

private let ownContext: Shared = makeContext(provider: "default")
private let ownLegacyContext: Shared = makeContext(provider: "legacy")

private func makeContext(provider: String) -> Shared {
  let context = OSSL_LIB_CTX_new()
  if OSSL_PROVIDER_load(context, provider) == nil {
    // The jar brings its own OpenSSL, with the provider's file beside it. The system's loader expands this name.
    OSSL_PROVIDER_set_default_search_path(context, "$ORIGIN")
    OSSL_PROVIDER_load(context, provider)
  }
  return Shared(pointer: context)
}

/// Compares in a time that does not depend on where the bytes differ.
package func constantTimeEqual(_ one: [UInt8], _ other: [UInt8]) -> Bool {
  one.count == other.count && CRYPTO_memcmp(one, other, one.count) == 0
}

extension Array where Element == UInt8 {
  /// The bytewise exclusive or, as long as the shorter of the two.
  package func xor(_ other: [UInt8]) -> [UInt8] { zip(self, other).map { $0 ^ $1 } }
}
