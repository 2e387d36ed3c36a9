import TesseraISO7816
import TesseraReaders
import TesseraRuntime
import TesseraScripts

/// An instance's ordinary writes in one step: those that do not escape rollback.
struct Writes {
  /// What is written: a plugin's record, or a field or an array of a Java Card applet.
  struct Place {
    enum Kind: Equatable {
      case record(key: [UInt8])
      case field
      case array
    }

    let name: String
    let kind: Kind
    /// The parts of the heap that were written.
    var ranges: [Range<Int>] = []

    func contents(on card: CardState, of aid: AID) -> [UInt8]? {
      guard case .record(let key) = kind else { return ranges.flatMap { card.cardMemory[$0] } }
      return card.records(of: aid)[key.span]
    }

    /// Whether it is a fault if this has changed and the other has not. Sound Java Card code fills an array piece by
    /// piece, and has a field say how much of it counts. So there only two fields, or two arrays, must agree.
    func mustAgree(with other: Place) -> Bool {
      if case .record = kind { true } else { kind == other.kind && name != other.name }
    }
  }

  /// In the order of the writes. A record comes again each time that it is written.
  private(set) var places: [Place] = []
  /// The numbers of the writes that each made something permanent: those outside a transaction, and commits.
  private(set) var boundaries: [Int] = []

  var isDivided: Bool { boundaries.count > 1 }

  init(in outcome: Outcome, of aid: AID) {
    var number = 0
    var isInTransaction = false
    for case .instance(let owner, _, let event) in outcome.events {
      if event.isWrite { number += 1 }
      guard owner == aid else { continue }
      switch event {
      case .began: isInTransaction = true
      case .aborted: isInTransaction = false
      case .committed:
        isInTransaction = false
        boundaries.append(number)
      case .wrote(let key, _, _, escapesRollback: false), .resized(let key, _), .deletedRecord(let key):
        places.append(Place(name: "\"\(String(decoding: key, as: UTF8.self))\"", kind: .record(key: key)))
        if !isInTransaction { boundaries.append(number) }
      case .wroteCardMemory(let place, let offset, let bytes, escapesRollback: false):
        add(offset..<offset + bytes.count, at: place)
        if !isInTransaction { boundaries.append(number) }
      case .lifeCycle where !isInTransaction: boundaries.append(number)
      // What the instance wrote as it was deselected is no part of this command.
      case .deselected: (places, boundaries) = ([], [])
      // A new object is rightly filled before anything refers to it, and a collection moves the others.
      case .changedCardMemory:
        (places, boundaries) = ([], [])
        return
      default: break
      }
    }
  }

  private mutating func add(_ range: Range<Int>, at place: MemoryPlace) {
    if let known = places.lastIndex(where: { $0.name == place.name }) { return places[known].ranges.append(range) }
    places.append(Place(name: place.name, kind: place.index == nil ? .field : .array, ranges: [range]))
  }
}
