internal import CTesseraLoader
import TesseraRuntime

/// One message between a host and its worker; `messages.h` says what its numbers and parts are.
struct WorkerMessage {
  private static let headerLength: Int = MemoryLayout<tessera_message>.size
  private static let textLimit: Int = 1024

  let type: tessera_message_type
  let numbers: InlineArray<3, UInt32>
  let parts: InlineArray<3, [UInt8]>

  init(_ type: tessera_message_type, _ numbers: [UInt32] = [], _ parts: [[UInt8]] = []) {
    self.type = type
    self.numbers = InlineArray { $0 < numbers.count ? numbers[$0] : 0 }
    self.parts = InlineArray { $0 < parts.count ? parts[$0] : [] }
  }

  /// Takes the first message out of `bytes`, or nothing if it is not all there yet.
  init?(taking bytes: inout [UInt8]) throws(WorkerFailure) {
    guard bytes.count >= Self.headerLength else { return nil }
    let header: tessera_message = bytes.withUnsafeBytes { $0.loadUnaligned(as: tessera_message.self) }
    let lengths: InlineArray<3, Int> = [Int(header.lengths.0), Int(header.lengths.1), Int(header.lengths.2)]
    let total: Int = lengths[0] + lengths[1] + lengths[2]
    guard total <= TESSERA_MESSAGE_LIMIT else {
      throw WorkerFailure("sent a message of \(total) bytes, which is too long")
    }
    guard bytes.count >= Self.headerLength + total else { return nil }
    var end: Int = Self.headerLength
    type = tessera_message_type(rawValue: header.type)
    numbers = [header.numbers.0, header.numbers.1, header.numbers.2]
    parts = InlineArray { [bytes] index in
      end += lengths[index]
      return Array(bytes[(end - lengths[index])..<end])
    }
    bytes.removeFirst(end)
  }

  var bytes: [UInt8] {
    let header: tessera_message = tessera_message(
      type: type.rawValue, numbers: (numbers[0], numbers[1], numbers[2]),
      lengths: (UInt32(clamping: parts[0].count), UInt32(clamping: parts[1].count), UInt32(clamping: parts[2].count)))
    var bytes: [UInt8] = []
    bytes.reserveCapacity(Self.headerLength + parts[0].count + parts[1].count + parts[2].count)
    withUnsafeBytes(of: header) { bytes.append(contentsOf: $0) }
    for index in parts.indices { bytes += parts[index] }
    return bytes
  }

  /// The first part as text, cut short if it is long.
  var text: String { String(decoding: parts[0].prefix(Self.textLimit), as: UTF8.self) }
}

func rawBytes<Value>(of value: Value) -> [UInt8] { withUnsafeBytes(of: value) { Array($0) } }

extension Array where Element: BitwiseCopyable {
  /// From C structs that lie end to end. Bytes that are left over are dropped.
  init(packed bytes: [UInt8]) {
    let size = MemoryLayout<Element>.size
    self = (0..<bytes.count / size).map {
      bytes.span.bytes.unsafeLoadUnaligned(fromByteOffset: $0 * size, as: Element.self)
    }
  }
}

/// Why a worker is of no more use, as the rest of a sentence that starts with "the plugin".
struct WorkerFailure: Error {
  static let nonsense: WorkerFailure = WorkerFailure("sent a message that makes no sense")

  let cause: String
  var kind: PluginCrash.Kind

  init(_ cause: String, kind: PluginCrash.Kind = .other) {
    self.cause = cause
    self.kind = kind
  }

  /// What a sanitizer's report says, and where in the output that starts.
  static func reported(in output: [String]) -> (failure: WorkerFailure, line: Int)? {
    for (index, line) in output.enumerated() {
      if let mark = line.firstRange(of: "ERROR: AddressSanitizer: ") {
        let name = line[mark.upperBound...].prefix { $0 != " " }
        return (WorkerFailure("was stopped by AddressSanitizer: \(name)", kind: .sanitizer), index)
      }
      if let mark = line.firstRange(of: ": runtime error: ") {
        return (
          WorkerFailure(
            "was stopped by UndefinedBehaviorSanitizer: \(line[mark.upperBound...].prefix(200))", kind: .sanitizer),
          index
        )
      }
    }
    return nil
  }
}
