import Glibc
import Tessera
import TesseraSupport

/// The objects that C holds. A handle is a number that is never used again, so a stale one is an error and no crash.
enum Handles {
  private typealias Table = [Int: any AnyObject & Sendable]

  private static let table: Lock<Table> = {
    pthread_atfork(nil, nil) { Handles.lastInherited = Handles.lastGiven }
    return Lock(Table())
  }()

  /// It changes only under the table's lock. The child of a fork reads it without, since it has only one thread.
  nonisolated(unsafe) private static var lastGiven: Int = 0
  /// In the child of a fork, the handles up to this one are its parent's.
  nonisolated(unsafe) private static var lastInherited: Int = 0

  static func add(_ object: some HeldByC) -> Handle {
    table.withLock { table in
      lastGiven += 1
      table[lastGiven] = object
      return OpaquePointer(bitPattern: lastGiven)
    }
  }

  static func find<Object: HeldByC>(_ handle: Handle, as type: Object.Type) throws(TesseraError) -> Object {
    guard let found = table.withLock({ $0[Int(bitPattern: handle)] }), Swift.type(of: found) == type else {
      throw TesseraError(.staleHandle, "the \(Object.noun) is null, or has been freed")
    }
    let object = unsafeDowncast(found, to: type)
    guard Int(bitPattern: handle) > lastInherited || object.worksAfterFork else {
      throw TesseraError(
        .staleHandle, "the \(Object.noun) belongs to the process that forked this one; make a new card in the child")
    }
    return object
  }

  /// The object goes once no call is using it. That is outside the lock, since a card waits for its workers to end.
  static func remove<Object: HeldByC>(_ handle: Handle, as type: Object.Type) throws(TesseraError) {
    guard handle != nil else { return }
    let object = try find(handle, as: type)
    withExtendedLifetime(object) { table.withLock { $0[Int(bitPattern: handle)] = nil } }
  }
}

protocol HeldByC: AnyObject, Sendable {
  /// What errors call it.
  static var noun: String { get }

  /// Whether the child of a fork can use it, without touching its parent's workers or files.
  var worksAfterFork: Bool { get }
}

extension TesseraError.Code {
  static let staleHandle: Self = Self("staleHandle")
  static let conversionFailed: Self = Self("conversionFailed")
  static let scenarioFailed: Self = Self("scenarioFailed")
}
