import CTesseraHost
import Glibc
import Tessera
import TesseraSupport

// What crosses between C and Swift: arguments that may be null, and results that the library lends.

/// Null if the function has succeeded.
public typealias Failure = UnsafePointer<tessera_error>?
/// A card, a snapshot or anything else that ``Handles`` has.
public typealias Handle = OpaquePointer?
/// Text that ends in a zero.
public typealias CString = UnsafePointer<CChar>?
/// The header's `tessera_bool`: any byte but zero is true.
public typealias Flag = UInt8
/// Where the caller wants a result.
public typealias Out<Value> = UnsafeMutablePointer<Value>?

/// Runs a function's body, and turns what it throws into the library's error.
@inline(__always) func answer(_ body: () throws -> Void) -> Failure {
  do {
    try body()
    return nil
  } catch {
    return Lent.error(error as? TesseraError ?? TesseraError(.invalidInput, "\(error)"))
  }
}

/// The same, for a function whose first argument is a card.
@inline(__always) func answer(for card: Handle, _ body: (HeldCard) throws -> Void) -> Failure {
  answer {
    let held = try Handles.find(card, as: HeldCard.self)
    do { try body(held) } catch {
      held.forgetCrash()
      throw error
    }
    try held.checkForCrash()
  }
}

/// - Parameter name: The argument's, as the header has it.
@inline(__always) func required<Value>(_ argument: Value?, _ name: String) throws(TesseraError) -> Value {
  guard let argument else { throw .invalid(.wrongArguments, "\(name) is null") }
  return argument
}

func text(_ pointer: CString, _ name: String) throws(TesseraError) -> String {
  String(fromSystem: try required(pointer, name))
}

/// A list that ends with a null pointer. No list is an empty one.
func texts(_ list: UnsafePointer<CString>?) -> [String] {
  var found: [String] = []
  while let next = list?[found.count] { found.append(String(fromSystem: next)) }
  return found
}

/// The pointer may be null if there are none.
@inline(__always) func elements<Element>(
  _ start: UnsafePointer<Element>?, count: Int, atMost limit: Int, _ name: String
) throws(TesseraError) -> [Element] {
  guard (0...limit).contains(count) else { throw .invalid(.overLimit, "the length of \(name) is more than \(limit)") }
  return count == 0 ? [] : Array(UnsafeBufferPointer(start: try required(start, name), count: count))
}

/// How many bytes of a struct both the caller and the library know.
///
/// - Parameter first: Its size in the first release, which is the least that a caller may state.
func sharedSize<Fields>(of pointer: UnsafePointer<Fields>, first: Int) throws(TesseraError) -> Int {
  let stated = Int(UnsafeRawPointer(pointer).load(as: UInt32.self))
  guard stated >= first else { throw .invalid(.wrongArguments, "size is \(stated); set it to sizeof(\(Fields.self))") }
  return min(stated, MemoryLayout<Fields>.size)
}

/// Each thread has one block of memory for what the library points it to. The next thing that is lent replaces it.
enum Lent {
  private static let key: pthread_key_t = {
    var key = pthread_key_t()
    pthread_key_create(&key, free)
    return key
  }()

  /// A zero follows them.
  static func bytes(_ bytes: [UInt8]) -> UnsafeMutableRawPointer {
    guard let block = calloc(bytes.count + 1, 1) else { fatalError("out of memory") }
    block.copyMemory(from: bytes, byteCount: bytes.count)
    free(pthread_getspecific(key))
    pthread_setspecific(key, block)
    return block
  }

  static func text(_ text: String) -> UnsafePointer<CChar> {
    UnsafePointer(bytes(Array(text.utf8)).assumingMemoryBound(to: CChar.self))
  }

  /// Printable, and each with a newline after it.
  static func lines(_ lines: [String]) -> UnsafePointer<CChar> { text(lines.map { $0.printable + "\n" }.joined()) }

  /// Several texts at once.
  static func texts(_ texts: [String]) -> [UnsafePointer<CChar>] {
    var next = text(texts.joined(separator: "\0"))
    return texts.map { text in
      defer { next += text.utf8.count + 1 }
      return next
    }
  }

  static func error(_ error: TesseraError) -> UnsafePointer<tessera_error> {
    let size = MemoryLayout<tessera_error>.size
    let message = error.reason.split(separator: "\n").map(\.printable).joined(separator: "\n")
    let parts = [error.code.description, error.detail?.description ?? "", message].map { Array($0.utf8) + [0] }
    let block = bytes([UInt8](repeating: 0, count: size) + parts.flatMap { $0 })
    let start = UnsafePointer((block + size).assumingMemoryBound(to: CChar.self))
    let fields = tessera_error(
      size: UInt32(size), status: UInt32(error.status?.rawValue ?? 0), code: start, detail: start + parts[0].count,
      message: start + parts[0].count + parts[1].count)
    return UnsafePointer(block.initializeMemory(as: tessera_error.self, to: fields))
  }
}
