import Foundation
internal import TesseraISO7816
internal import TesseraLinks

/// The tag that either kind of session gives its delegate.
final class DetectedTag: NSObject, NFCISO7816Tag, @unchecked Sendable {
  private let tag: FoundTag
  private let link: any TagSessionLink
  private let queue: SessionQueue

  init(_ tag: FoundTag, link: any TagSessionLink, queue: SessionQueue) {
    self.tag = tag
    self.link = link
    self.queue = queue
  }

  /// A tag of an app's own making, or of another session, is refused.
  static func connect(
    _ own: DetectedTag?, in queue: SessionQueue, _ completion: @escaping @Sendable ((any Error)?) -> Void
  ) {
    queue.perform {
      guard let own, own.queue === queue else { throw ReaderFailure.invalidParameter }
      try own.link.connect(to: own.tag)
    } then: { _, error in
      completion(error)
    }
  }

  var isAvailable: Bool { link.isAvailable(tag) }
  var isConnected: Bool { link.isConnected(tag) }
  var initialSelectedAID: String { tag.selectedAID.description }
  var identifier: Data { Data(tag.uid) }
  var historicalBytes: Data? { tag.historicalBytes.isEmpty ? nil : Data(tag.historicalBytes) }
  var applicationData: Data? { nil }
  var proprietaryApplicationDataCoding: Bool { false }

  func sendCommand(
    apdu: NFCISO7816APDU, completionHandler: @escaping @Sendable (Data, UInt8, UInt8, (any Error)?) -> Void
  ) {
    let bytes = apdu.bytes
    queue.perform {
      try self.link.start("sendCommand()", on: self.tag, sending: bytes)
      return try await self.link.exchange(bytes, with: self.tag)
    } then: { response, error in
      completionHandler(Data(response?.data ?? []), response?.status.sw1 ?? 0, response?.status.sw2 ?? 0, error)
    }
  }

  func queryNDEFStatus(completionHandler: @escaping @Sendable (NFCNDEFStatus, Int, (any Error)?) -> Void) {
    queue.perform {
      try await self.file(for: "queryNDEFStatus()")
    } then: { file, error in
      completionHandler(
        file.map { $0.isWritable ? .readWrite : .readOnly } ?? .notSupported, file?.capacity ?? 0, error)
    }
  }

  func readNDEF(completionHandler: @escaping @Sendable (NFCNDEFMessage?, (any Error)?) -> Void) {
    queue.perform {
      let bytes = try await self.file(for: "readNDEF()", else: .unsupportedFeature).read()
      guard let message = NFCNDEFMessage(data: Data(bytes)) else { throw ReaderFailure.tagResponseError }
      return message
    } then: { message, error in
      completionHandler(message, error)
    }
  }

  func writeNDEF(_ ndefMessage: NFCNDEFMessage, completionHandler: @escaping @Sendable ((any Error)?) -> Void) {
    let bytes = ndefMessage.bytes
    queue.perform {
      guard let bytes else { throw ReaderFailure.invalidParameter }
      try await self.file(for: "writeNDEF()", else: .tagNotWritable).write(bytes)
    } then: { _, error in
      completionHandler(error)
    }
  }

  func writeLock(completionHandler: @escaping @Sendable ((any Error)?) -> Void) {
    queue.perform {
      try await self.file(for: "writeLock()", else: .tagNotWritable).lock()
    } then: { _, error in
      completionHandler(error)
    }
  }

  /// Nil if the tag has none.
  private func file(for call: String) async throws -> NDEFFile? {
    try link.start(call, on: tag, sending: nil)
    return try await NDEFFile { try await self.link.exchange($0, with: self.tag) }
  }

  private func file(for call: String, else failure: ReaderFailure) async throws -> NDEFFile {
    guard let file = try await file(for: call) else { throw failure }
    return file
  }
}
