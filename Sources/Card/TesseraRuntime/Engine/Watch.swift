/// Makes a card look for faults that a chip would hide. It belongs to the card's object, so no snapshot or image has it.
package struct Watch: Sendable {
  package static let usualFilling: UInt8 = 0xA5

  /// What memory holds that a plugin has not written.
  package var filling: UInt8
  /// Where to note the code that runs, if anywhere.
  package let trail: Trail?
  /// What does the same for the code of a virtual machine.
  fileprivate let observers: [any CodeObserver]

  package init(filling: UInt8, trail: Trail?, observers: [any CodeObserver]) {
    self.observers = observers
    self.filling = filling
    self.trail = trail
  }
}

/// The places in applets' code that have run, on any card that has this trail, and the constants that were met there.
///
/// One thread uses it.
package final class Trail: @unchecked Sendable {
  private static let constantLimit: Int = 256

  /// It grows whenever anything runs for the first time.
  package var length: Int = 0
  /// How much applets have done on those cards, in bytecodes or what takes as long. It does not depend on the clock.
  package var work: Int = 0
  /// High byte first, in the order in which they were met.
  package private(set) var constants: [[UInt8]] = []
  /// What each kind of code keeps of its own places.
  package var parts: [String: any TrailPart] = [:]

  package init() {}

  package func note(constant: [UInt8]) {
    if constants.count < Self.constantLimit, !constants.contains(constant) { constants.append(constant) }
  }
}

package protocol TrailPart: AnyObject {
  /// How much has run, and what never has, in a few lines.
  var summary: [String] { get }
  /// The same as numbers, with a noun such as "line". Nil if the whole is not known.
  var extent: (ran: Int, all: Int, unit: String)? { get }
}

extension TrailPart {
  package var extent: (ran: Int, all: Int, unit: String)? { nil }
}

/// A process that runs a plugin.
package protocol Worker: AnyObject, Sendable {
  /// The bytes that are allocated in it.
  func measureHeap() -> Int
}

extension AppletServices {
  package var watch: Watch? { engine.watch }
}

extension SecureElement {
  package var watch: Watch? {
    get { withEngine { $0.watch } }
    set {
      withEngine { engine in
        engine.replaceCodeObservers(engine.watch?.observers ?? [], with: newValue?.observers ?? [])
        engine.watch = newValue
      }
    }
  }

  /// The bytes of persistent memory that are in use, and of the heaps of the plugins' workers.
  package var memoryInUse: (persistent: Int, heap: Int) {
    withEngine { ($0.card.persistentMemoryUsed, $0.workers.processes.values.reduce(0) { $0 + $1.measureHeap() }) }
  }

  /// Makes the card draw the random bytes that another has drawn from that point on.
  package func adopt(_ random: CardRandom) { withEngine { $0.card.random = random } }

  /// How often the bytes occur in persistent memory.
  package func count(ofStored bytes: [UInt8]) -> Int {
    read { card in
      ([card.cardMemory.all] + card.memories.flatMap { $0.records.all.map(\.value) }).reduce(0) {
        $0 + $1.ranges(of: bytes).count
      }
    }
  }

  /// Changes persistent bytes behind the applets' backs: those of a record, or with no key those of the card-wide memory.
  package func overwrite(_ bytes: [UInt8], at offset: Int, ofRecord key: [UInt8]?, of index: InstanceIndex) {
    withEngine { engine in
      guard let key else {
        return engine.card.editCardMemory(length: engine.card.cardMemory.count, offset: offset, bytes: bytes.span)
      }
      let length = engine.card.memories[index].records.contents(of: key.span)?.count
      engine.card.editRecord(of: index, key.span, length: length, offset: offset, bytes: bytes.span)
    }
  }
}
