import TesseraJavaCard
import TesseraRuntime

/// The first parameter of a method's Swift: `this`, or for a static method the ``JCRE``.
protocol Receiver: SendableMetatype {
  /// False for static methods, whose reference is null.
  static var isObject: Bool { get }

  /// Does whatever each of its methods does first.
  init(reference: Reference, jcre: JCRE) throws(Interruption)
}

extension Receiver {
  static var isObject: Bool { true }
}

extension JCRE: Receiver {
  static var isObject: Bool { false }

  init(reference: Reference, jcre: JCRE) { self = jcre }
}

/// An object that keeps its state in cells of its own.
protocol CellOwner {
  /// In their order. Heaps hold them, so that never changes.
  associatedtype Cell: RawRepresentable<Int>, CaseIterable, Sendable

  var reference: Reference { get }
  var jcre: JCRE { get }
}

extension CellOwner {
  func cell(_ cell: Cell) throws(Interruption) -> Int {
    try jcre.cells(cell.rawValue..<cell.rawValue + 1, of: reference)[0]
  }

  func reference(in cell: Cell) throws(Interruption) -> Reference { Reference(truncatingIfNeeded: try self.cell(cell)) }

  /// Sets a cell, and with more values those after it, in one write.
  func set(_ first: Cell, to values: [Int], _ kind: CardMemoryWrite = .undoable) throws(Interruption) {
    try jcre.setCells(from: first.rawValue, of: reference, to: values, kind)
  }
}
