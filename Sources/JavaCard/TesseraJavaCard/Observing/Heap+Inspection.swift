import TesseraCAP
import TesseraRuntime

/// What observers and tests can read of a card's objects and code. No firewall applies.
extension Heap {
  /// A field that has a name, and where it lies.
  package struct Field {
    package let declaration: Member
    package let holder: HeapObject
    /// In bytes.
    package let offsets: Range<Int>

    /// Nil if the symbols put it outside its object.
    fileprivate init?(_ declaration: Member, of holder: HeapObject, at offset: Int) {
      let width = ((try? JavaType(declaration.type))?.fieldType ?? .reference).width
      // An object's cell has a byte in its second half.
      let start = holder.kind == .instance && width == 1 ? offset + 1 : offset
      guard start + width <= holder.size else { return nil }
      (self.declaration, self.holder, offsets) = (declaration, holder, start..<start + width)
    }
  }

  /// Lends the heap of a card that is running no Java.
  package static func inspect<Value, Failure>(
    _ services: borrowing AppletServices, _ body: (inout Heap) throws(Failure) -> Value
  ) throws(Failure) -> Value {
    var heap = Heap(services)
    return try body(&heap)
  }

  /// Frees the objects that nothing can reach, and returns how many there were.
  package static func collectGarbage(_ services: borrowing AppletServices) -> Int {
    var heap = Heap(services)
    let before = heap.allObjects().count
    try? heap.collect(keeping: heap.program)
    return before - heap.allObjects().count
  }

  /// The object of the instance that the card has called, if that is a Java Card applet.
  package var applet: HeapObject? { instance(at: services.index).flatMap { find($0.applet) } }

  /// The slots of the card's CAP files.
  package var slots: [UInt8] { program.packages.map(\.slot) }

  package func code(in slot: UInt8) -> PackageCode? { program[slot]?.package.code }

  package func typeName(of object: HeapObject) -> String { program.typeName(of: object) }

  package func place(ofByte byte: Int, in object: HeapObject) -> MemoryPlace { program.place(ofByte: byte, in: object) }

  /// The cells of an instance, or none for an array.
  package func cells(of object: HeapObject) -> [Int] {
    object.kind == .instance ? (0..<object.length).map { Int(cell(at: 2 * $0, of: object)) } : []
  }

  /// Whether its class's file has names.
  package func hasNames(_ object: HeapObject) -> Bool { program.symbol(of: object.type.id) != nil }

  /// Those of its class come before those of a superclass, and instance fields before static ones.
  package func fields(of object: HeapObject) -> [Field] {
    object.type.lineage.flatMap { type -> [Field] in
      guard let own = program.symbol(of: type.id) else { return [] }
      let instanceFields = own.fields.filter { !$0.isStatic }.byToken.compactMap {
        Field($0, of: object, at: 2 * (type.cells.lowerBound + ($0.token ?? 0)))
      }
      return instanceFields + staticFields(in: type.id.slot).filter { $0.declaration.owner == own.name }
    }
  }

  package func staticFields(in slot: UInt8) -> [Field] {
    guard let resident = program[slot], let holder = find(resident.statics) else { return [] }
    return resident.package.code.symbols.staticFields.sorted { $0.key < $1.key }.compactMap {
      Field($0.value, of: holder, at: $0.key)
    }
  }
}
