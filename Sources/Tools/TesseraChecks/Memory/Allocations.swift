import TesseraJavaCard
import TesseraRuntime

/// The Java Card objects that have been made while this observed a card, and where.
final class Allocations: MachineObserver, AllocationObserver, @unchecked Sendable {
  struct Allocation {
    let object: HeapObject
    let place: SourcePlace?
  }

  let followsForks: Bool = false
  let followsSteps: Bool = false
  /// In order. A reference that has been freed may come again.
  private(set) var all: [Allocation] = []

  /// The bytes of all their contents.
  var size: Int { all.reduce(0) { $0 + $1.object.size } }

  func follow(_ heap: borrowing Heap) -> any CallbackObserver { self }

  func made(_ object: HeapObject, at place: SourcePlace?) { all.append(Allocation(object: object, place: place)) }
}
