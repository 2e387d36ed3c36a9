import TesseraRuntime

/// The card's Java objects, for the length of one callback. It knows nothing of the firewall or of exceptions.
///
/// This file finds objects, and reads and writes them. No record and no reference is trusted: whatever the card-wide
/// memory holds, nothing outside it or the card's RAM is touched.
package struct Heap: ~Copyable {
  /// The lowest reference of an object in the table.
  static var firstLasting: Int { 512 }
  /// The lowest of the references before those that an applet may keep. ``NativeClass/permanentObjects`` has them.
  static var firstPermanent: Reference { 448 }

  /// As in ``PagedBytes``. The heap is a whole number of pages.
  static var pageSize: Int { 512 }
  /// What a persistent write costs of the budget of instructions, beside two for each byte.
  private static var writeEffort: Int { 100 }

  package let services: MachineServices
  let workspace: Workspace
  private(set) var program: Program
  /// How much of the budget of instructions is spent.
  package internal(set) var effort: Int = 0
  var temporaryCount: Int = 0
  /// The bytes of the temporary block that are in use.
  var temporaryBytesUsed: Int = 0
  /// Where that block has a copy of each static resource that this callback has viewed.
  var resourceCopies: [StaticResource.ID: Range<Int>]?
  /// The instruction that is writing or allocating, or whose call of the API is. A trace names its line.
  var writer: StackPlace?
  /// The call that began the open transaction.
  var transactionStart: StackPlace?
  /// The objects that this callback has made, and those of them that an abort has taken back.
  var madeObjects: [Reference] = []
  var discarded: Set<Reference> = []
  /// Swift copies a large value for each method that only reads it, unless it holds an existential. This is that.
  private var copyPreventer: (any Sendable)?

  /// - Parameter unlinked: The program of a card that has yet to link any code.
  @inline(__always) init(_ applet: borrowing AppletServices, unlinked: @autoclosure () -> Program = .empty) {
    let services = MachineServices(applet)
    if let kept = services.workspace?._withUnsafeGuaranteedRef(Workspace.Owner.workspace(in:)) {
      workspace = kept
    } else {
      let owner = Workspace.Owner(stackSize: applet.profile.stackSize, pages: services.pageCache)
      services.keep(workspace: owner)
      workspace = owner.workspace
    }
    if let linked = services.linkedCode, type(of: linked) == Program.self {
      program = unsafeDowncast(linked, to: Program.self)
    } else {
      program = unlinked()
    }
    self.services = services
    if self.services.isMemoryUnchanged() { workspace.forgetWhatIsNotPersistent() } else { workspace.forgetObjects() }
  }

  /// Makes that the card's code.
  mutating func adopt(_ program: Program) {
    self.program = program
    services.linkedCode = program
    workspace.forgetObjects()
  }

  /// What an array is made from, unless its elements have another class than `Object`.
  @inline(__always) func shape(
    _ kind: HeapObject.Kind, length: Int, _ lifetime: HeapObject.Lifetime = .persistent, traits: HeapObject.Traits = []
  ) -> HeapObject {
    HeapObject(kind, of: program.api.object, length: length, lifetime, traits: traits)
  }

  // MARK: Finding objects

  /// Nil for null, and for a number that is no object's.
  @inline(__always) package func find(_ reference: Reference) -> HeapObject? {
    let entry = Workspace.entry(for: reference)
    guard workspace.objectTags[entry] == reference || load(reference) else { return nil }
    return workspace.objects[entry]
  }

  /// Every object in the table, in the order of their references.
  mutating func allObjects() -> [HeapObject] {
    let capacity = tableCapacity
    effort += 4 * capacity
    return (0..<capacity).compactMap { find(Reference(Self.firstLasting + $0)) }
  }

  var temporaries: UnsafeBufferPointer<HeapObject> {
    UnsafeBufferPointer(start: workspace.temporaries, count: temporaryCount)
  }

  @inline(__always) var tableCapacity: Int {
    min(number(HeapLayout.Header.tableCapacity), Int(Reference.max) + 1 - Self.firstLasting)
  }

  /// Where the table has the entry for an object.
  @inline(__always) func entryPlace(of reference: Reference) -> Int {
    number(HeapLayout.Header.tablePlace) + HeapLayout.entry.width * (Int(reference) - Self.firstLasting)
  }

  @inline(never) private func load(_ reference: Reference) -> Bool {
    guard let object = reference < Self.firstLasting ? runtimesObject(reference) : decode(reference) else {
      return false
    }
    if object.lifetime == .clearOnReset || object.lifetime == .clearOnDeselect {
      guard object.place + object.size <= services.transientMemory,
        let start = services.transientBlock(Int(object.block), size: max(1, object.place + object.size))
      else { return false }
      workspace.blocks[Int(object.block)] = start.assumingMemoryBound(to: UInt8.self)
    }
    workspace.cache(object)
    return true
  }

  private func runtimesObject(_ reference: Reference) -> HeapObject? {
    if reference > 0, reference <= temporaryCount {
      // A view that an abort has taken back may show memory that is now another object's.
      return discarded.contains(reference) ? nil : workspace.temporaries[Int(reference) - 1]
    }
    guard let type = program.api.permanentObjects[reference] else { return nil }
    var object = HeapObject(instanceOf: type, traits: .open)
    object.reference = reference
    return object
  }

  private func decode(_ reference: Reference) -> HeapObject? {
    typealias Record = HeapLayout.Record
    guard Int(reference) - Self.firstLasting < tableCapacity else { return nil }
    let start = number(HeapLayout.entry, from: entryPlace(of: reference))
    let flags = UInt8(number(Record.flags, from: start))
    let id = ClassID(
      slot: UInt8(number(Record.classSlot, from: start)), index: UInt16(number(Record.classIndex, from: start)))
    guard start != 0, let kind = HeapObject.Kind(rawValue: UInt8(number(Record.kind, from: start))),
      let lifetime = HeapObject.Lifetime(rawValue: flags & 0x0F), lifetime != .temporary, let type = program[id]
    else { return nil }
    var object = HeapObject(
      kind, of: type, length: number(Record.length, from: start), lifetime, traits: .init(rawValue: flags >> 4))
    guard !object.isArray || object.length <= Int16.max, object.isArray || lifetime == .persistent else { return nil }
    object.reference = reference
    object.assign(toContext: UInt8(number(Record.context, from: start)))
    object.owner = Reference(number(Record.owner, from: start))
    object.place =
      lifetime == .persistent ? start + HeapLayout.contentsOffset(of: kind) : number(Record.placeInRAM, from: start)
    return object
  }

  // MARK: Reading

  /// The offsets of these three are in bytes, and must lie within the object.
  @inline(__always) func byte(at offset: Int, of object: HeapObject) -> UInt8 {
    address(of: offset, in: object).pointee
  }

  /// The offset is even.
  @inline(__always) func cell(at offset: Int, of object: HeapObject) -> Int16 {
    let start =
      object.lifetime == .persistent ? address((object.place &+ offset) & ~1) : address(of: offset, in: object)
    return Int16(bigEndian: UnsafeRawPointer(start).loadUnaligned(as: Int16.self))
  }

  func read(_ range: Range<Int>, of object: HeapObject, into target: UnsafeMutablePointer<UInt8>) {
    var offset = range.lowerBound
    while offset < range.upperBound {
      let inPage = object.lifetime == .persistent ? Self.pageSize - (object.place + offset) % Self.pageSize : .max
      let count = min(range.upperBound - offset, inPage)
      (target + offset - range.lowerBound).update(from: address(of: offset, in: object), count: count)
      offset += count
    }
  }

  package func bytes(_ range: Range<Int>, of object: HeapObject) -> [UInt8] {
    [UInt8](unsafeUninitializedCapacity: range.count) { buffer, count in
      if let start = buffer.baseAddress { read(range, of: object, into: start) }
      count = range.count
    }
  }

  @inline(__always) func number(_ field: HeapLayout.Field, from start: Int = 0) -> Int {
    let offset = start &+ field.offset
    if field.width == 1 { return Int(address(offset).pointee) }
    let high = UInt16(bigEndian: UnsafeRawPointer(address(offset & ~1)).loadUnaligned(as: UInt16.self))
    if field.width == 2 { return Int(high) }
    return Int(high) << 16
      | Int(UInt16(bigEndian: UnsafeRawPointer(address((offset &+ 2) & ~1)).loadUnaligned(as: UInt16.self)))
  }

  /// The contents of an object that is not persistent. They may move when another object is made or looked up.
  @inline(__always) func ram(of object: HeapObject) -> UnsafeMutablePointer<UInt8> {
    workspace.blocks[Int(object.block)] + object.place
  }

  @inline(__always) private func address(of offset: Int, in object: HeapObject) -> UnsafePointer<UInt8> {
    object.lifetime == .persistent ? address(object.place &+ offset) : UnsafePointer(ram(of: object) + offset)
  }

  @inline(__always) private func address(_ offset: Int) -> UnsafePointer<UInt8> {
    let page = Int(UInt(truncatingIfNeeded: UInt32(truncatingIfNeeded: offset)) / UInt(Self.pageSize))
    return (workspace.pages[page] ?? services.load(page: page)) + (offset & (Self.pageSize - 1))
  }

  // MARK: Writing

  /// One atomic write. The bytes must fit within the object, and must not lie in the heap itself.
  package mutating func write(
    _ bytes: Span<UInt8>, at offset: Int, of object: HeapObject, _ kind: CardMemoryWrite = .undoable
  )
    throws(HeapError)
  {
    guard object.lifetime == .persistent else {
      let target = ram(of: object) + offset
      return bytes.withUnsafeBufferPointer {
        if let start = $0.baseAddress { target.update(from: start, count: $0.count) }
      }
    }
    let (program, writer) = (program, writer)
    let array = object.isView ? viewedArray(of: object) ?? object : object
    let start = object.place + offset
    try write(bytes, at: start, kind, place: program.place(ofByte: start - array.place, in: array, writtenAt: writer))
  }

  /// Writes the low `width` bytes of a number.
  mutating func write(
    _ value: Int, width: Int, at offset: Int, of object: HeapObject, _ kind: CardMemoryWrite = .undoable
  ) throws(HeapError) {
    let bytes = InlineArray<4, UInt8> { UInt8(truncatingIfNeeded: value >> (8 * (3 - $0))) }
    try write(bytes.span.extracting(last: width), at: offset, of: object, kind)
  }

  /// Writes to the machine's own records.
  mutating func set(_ field: HeapLayout.Field, from start: Int = 0, to value: Int) throws(HeapError) {
    let bytes = InlineArray<4, UInt8> { UInt8(truncatingIfNeeded: value >> (8 * (3 - $0))) }
    try write(bytes.span.extracting(last: field.width), at: start + field.offset)
  }

  mutating func write(
    _ bytes: Span<UInt8>, at offset: Int, _ kind: CardMemoryWrite = .bookkeeping,
    place: @autoclosure () -> MemoryPlace = MemoryPlace("")
  )
    throws(HeapError)
  {
    guard !bytes.isEmpty else { return }
    effort += Self.writeEffort + 2 * bytes.count
    if kind == .undoable, services.applet.isInTransaction {
      try checkCommitBuffer(adding: CardProfile.transactionOverhead + bytes.count)
    }
    do { try services.write(bytes, at: offset, kind, place: place()) } catch {
      throw error == .commitCapacity ? .commitCapacity : .damaged
    }
  }
}

/// Why the heap refused something.
package enum HeapError: Error {
  case noSpace(String)
  case noTransientSpace(String)
  case commitCapacity
  case damaged

  package var reason: String {
    switch self {
    case .noSpace(let reason), .noTransientSpace(let reason): reason
    case .commitCapacity: "the write does not fit the card's commit capacity"
    case .damaged: "the heap's records are damaged"
    }
  }
}
