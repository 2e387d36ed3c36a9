import Foundation

/// Whether a tag holds NDEF messages.
public enum NFCNDEFStatus: UInt, Sendable {
  /// It does not.
  case notSupported = 1
  /// Its message can be read and written.
  case readWrite
  /// Its message can only be read.
  case readOnly
}

/// A tag that may hold an NDEF message. Connect to it first.
public protocol NFCNDEFTag: NSObjectProtocol {
  /// Whether it is still in the field, and belongs to the present round of polling.
  var isAvailable: Bool { get }

  /// Gives its status, and the length of the longest message that fits.
  @preconcurrency func queryNDEFStatus(
    completionHandler: @escaping @Sendable (NFCNDEFStatus, Int, (any Error)?) -> Void)
  /// Gives its message. An empty tag gives `ndefReaderSessionErrorZeroLengthMessage`.
  @preconcurrency func readNDEF(completionHandler: @escaping @Sendable (NFCNDEFMessage?, (any Error)?) -> Void)
  /// Replaces its message.
  @preconcurrency func writeNDEF(
    _ ndefMessage: NFCNDEFMessage, completionHandler: @escaping @Sendable ((any Error)?) -> Void)
  /// Makes it read-only for good, if the tag allows that.
  @preconcurrency func writeLock(completionHandler: @escaping @Sendable ((any Error)?) -> Void)
}

extension NFCNDEFTag {
  /// Gives its status, and the length of the longest message that fits.
  public func queryNDEFStatus() async throws -> (NFCNDEFStatus, Int) {
    try await awaiting { done in queryNDEFStatus { done(($0, $1), $2) } }
  }

  /// Gives its message.
  public func readNDEF() async throws -> NFCNDEFMessage { try await awaiting { readNDEF(completionHandler: $0) } }

  /// Replaces its message.
  public func writeNDEF(_ ndefMessage: NFCNDEFMessage) async throws {
    try await awaiting { done in writeNDEF(ndefMessage) { done((), $0) } }
  }

  /// Makes it read-only for good, if the tag allows that.
  public func writeLock() async throws { try await awaiting { done in writeLock { done((), $0) } } }
}
