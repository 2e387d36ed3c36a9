import TesseraCAP

/// Names a class on one card. Heaps hold these, so the API's never change.
package struct ClassID: Hashable, Sendable {
  /// The slot of the package that has it, or 0 for the API.
  package let slot: UInt8
  /// Its place in the Class component. In the API, the package's number and then the class's token.
  let index: UInt16

  package var isAPI: Bool { slot == 0 }
}

/// A class or an interface, linked: the API's or a CAP file's. It lives in an ``Arena``.
struct JavaClass: @unchecked Sendable {
  enum Kind: Sendable {
    case concrete
    /// Only the API's are known to be abstract.
    case abstract
    case interface
    case shareableInterface
  }

  /// An interface that the class lists, with the virtual token for each of the interface's own.
  struct Implementation: Sendable {
    let interface: ClassID
    let tokens: [UInt8]
  }

  /// How a class numbers and implements its virtual methods.
  struct MethodTables: Sendable {
    /// By token, with those that it inherits.
    var publicMethods: [Method?] = []
    /// By the low seven bits of the token, with those that it inherits within its file.
    var packageMethods: [Method?] = []
    /// This class's token for each of its superclass's, or nil for a method that came later than this class. The whole
    /// is nil if every token stays as it is.
    var renumbering: [Int?]?
  }

  private struct Definition {
    let id: ClassID
    let kind: Kind
    let superclass: JavaClass?
    let implementations: [Implementation]
    let tables: MethodTables
    let cells: Range<Int>
    let referenceCells: Range<Int>
    let depth: Int
    /// Whether it or a superclass renumbers what it inherits.
    let isRenumbered: Bool
  }

  private let definition: UnsafePointer<Definition>

  /// - Parameter referenceCells: Counted from the first cell that it declares.
  init(
    id: ClassID, kind: Kind, superclass: JavaClass?, implementations: [Implementation], tables: MethodTables,
    cellCount: Int, referenceCells: Range<Int>, in arena: Arena
  ) {
    let first = superclass?.cells.upperBound ?? 0
    let whole = Definition(
      id: id, kind: kind, superclass: superclass, implementations: implementations, tables: tables,
      cells: first..<first + cellCount,
      referenceCells: first + referenceCells.lowerBound..<first + referenceCells.upperBound,
      depth: superclass.map { $0.depth + 1 } ?? 0,
      isRenumbered: tables.renumbering != nil || superclass?.definition.pointee.isRenumbered == true)
    definition = UnsafePointer(arena.place(whole))
  }

  var id: ClassID { definition.pointee.id }
  var kind: Kind { definition.pointee.kind }
  var superclass: JavaClass? { definition.pointee.superclass }
  var tables: MethodTables { _read { yield definition.pointee.tables } }
  /// The cells of the fields that it declares, and those of them that hold references.
  var cells: Range<Int> { definition.pointee.cells }
  var referenceCells: Range<Int> { definition.pointee.referenceCells }
  /// How many superclasses it has.
  var depth: Int { definition.pointee.depth }

  var isInterface: Bool { kind == .interface || kind == .shareableInterface }

  /// Itself, and then each superclass.
  var lineage: some Sequence<JavaClass> { sequence(first: self, next: { $0.superclass }) }

  /// Whether a value of this type can be assigned to the other.
  func fits(_ other: ClassID) -> Bool {
    if id == other || other == .object { return true }
    for implementation in definition.pointee.implementations where implementation.interface == other { return true }
    return superclass?.fits(other) == true
  }

  /// What a virtual call runs on an object of this class.
  ///
  /// - Parameter named: The class whose token it is: this one, or a superclass.
  @inline(__always) func method(_ token: Int, of named: JavaClass) -> Method? {
    guard token < ClassDeclaration.firstPackageToken else {
      return packageMethod(token - ClassDeclaration.firstPackageToken, of: named)
    }
    guard definition.pointee.isRenumbered else {
      return token < tables.publicMethods.count ? tables.publicMethods[token] : nil
    }
    let (owner, own) = follow(token, from: named)
    return own < owner.tables.publicMethods.count ? owner.tables.publicMethods[own] : nil
  }

  /// What a call of an interface's method runs on an object of this class.
  func method(_ token: Int, ofInterface interface: ClassID) -> Method? {
    for lister in lineage {
      for implementation in lister.definition.pointee.implementations where implementation.interface == interface {
        return token < implementation.tokens.count ? method(Int(implementation.tokens[token]), of: lister) : nil
      }
    }
    return nil
  }

  /// A subclass in another file may use the same token for a method that has nothing to do with this one.
  private func packageMethod(_ index: Int, of named: JavaClass) -> Method? {
    guard let methods = lineage.first(where: { $0.id.slot == named.id.slot })?.tables.packageMethods else { return nil }
    return index < methods.count ? methods[index] : nil
  }

  /// Follows a token down from a superclass, to the last class that knows the method.
  private func follow(_ token: Int, from named: JavaClass) -> (owner: JavaClass, token: Int) {
    guard id != named.id, let superclass else { return (self, token) }
    let above = superclass.follow(token, from: named)
    guard above.owner.id == superclass.id else { return above }
    guard let renumbering = tables.renumbering else { return (self, above.token) }
    return above.token < renumbering.count ? renumbering[above.token].map { (self, $0) } ?? above : above
  }
}
