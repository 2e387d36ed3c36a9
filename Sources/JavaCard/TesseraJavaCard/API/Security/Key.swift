import TesseraISO7816
import TesseraRuntime

/// One key object, and the parts that it holds.
///
/// They lie in one array, which is persistent or transient as the key is. Each part has two bytes for its length, and
/// then room for its longest value. A length of 0 means that it is not set, so clearing the array clears the key.
struct Key {
  typealias Part = KeyKind.Part

  enum Cell: Int, NativeCell {
    /// The array; the key whose curve it shares, or null; and the cipher that decrypts what it is given, or null.
    case data, domain, cipher
    case bits
    /// The name of an XEC key's curve.
    case curve
  }

  private static let lengthSize: Int = 2

  let reference: Reference
  let kind: KeyKind
  private let cells: [Int]

  /// Any key that `KeyBuilder` has made, and that the running code may use.
  init(_ reference: Reference, _ machine: inout Machine) throws(Interruption) {
    let object = try machine.object(reference)
    guard machine.mayUse(object) else { throw machine.refusal("use", object) }
    guard object.kind == .instance, let kind = KeyKind.allCases.first(where: { $0.classID == object.type.id }) else {
      throw machine.raise(.illegalCryptoValue, "only KeyBuilder's keys will do")
    }
    self.reference = reference
    self.kind = kind
    cells = try machine.cells(Cell.self, of: reference)
    guard kind.allows(bits: bits) else { throw machine.halt(HeapError.damaged.reason) }
  }

  init(initialized reference: Reference, _ machine: inout Machine) throws(Interruption) {
    try self.init(reference, &machine)
    try refuseBinary(&machine)
    if let part = try missingPart(&machine) { throw unset(part, &machine) }
  }

  /// - Parameter event: 0 for a persistent key, and otherwise what clears it.
  static func make(
    _ kind: KeyKind, bits: Int, event: Int, domain: Reference = 0, curve: Int = 0, _ machine: inout Machine
  )
    throws(Interruption) -> Key
  {
    try machine.require(kind, bits: bits, curve: curve)
    let own = kind.parts.filter { domain == 0 || !Part.domain.contains($0) }
    let size = own.reduce(0) { $0 + lengthSize + kind.capacity(of: $1, bits: bits) }
    let data =
      try event == 0
      ? machine.make(HeapObject(.bytes, length: size)).reference
      : machine.makeTransient(.bytes, length: size, event: event)
    let object = try machine.make(HeapObject(instanceOf: API.shared[kind.classID])).reference
    try machine.set(from: Cell.data, of: object, to: [Int(data), Int(domain), 0, bits, curve])
    return try Key(object, &machine)
  }

  var bits: Int { cells[Cell.bits.rawValue] }
  /// In bytes.
  var size: Int { (bits + 7) / 8 }
  var namedCurve: NamedCurve? { NamedCurve.all.first { $0.name == cells[Cell.curve.rawValue] } }

  func link(_ cell: Cell) -> Reference { Reference(truncatingIfNeeded: cells[cell.rawValue]) }

  /// `JCSystem`'s constant for its memory.
  func event(_ machine: inout Machine) throws(Interruption) -> Int {
    Int(try machine.object(link(.data)).lifetime.rawValue)
  }

  func refuseBinary(_ machine: inout Machine) throws(Interruption) {
    if kind.isBinary { throw machine.raise(.noSuchAlgorithm, "Tessera has no binary curves") }
  }

  // MARK: Reading

  /// Empty if it is not set.
  func stored(_ part: Part, _ machine: inout Machine) throws(Interruption) -> [UInt8] {
    let place = try place(of: part, &machine)
    let start = place.offsets.lowerBound + Self.lengthSize
    let length = Int(bigEndianBytes: machine.heap.bytes(place.offsets.lowerBound..<start, of: place.array)) ?? 0
    return machine.heap.bytes(start..<min(start + length, place.offsets.upperBound), of: place.array)
  }

  /// It throws if the part is not set.
  func get(_ part: Part, _ machine: inout Machine) throws(Interruption) -> [UInt8] {
    let bytes = try stored(part, &machine)
    guard !bytes.isEmpty else { throw unset(part, &machine) }
    return bytes
  }

  /// The first of those parts, or of all, that is not set. A key is initialized without its cofactor.
  func missingPart(of parts: [Part]? = nil, _ machine: inout Machine) throws(Interruption) -> Part? {
    for part in parts ?? kind.parts where part != .cofactor {
      if try stored(part, &machine).isEmpty { return part }
    }
    return nil
  }

  // MARK: Writing

  /// Sets parts, in one write, which an abort undoes. No bytes unset a part.
  func set(_ values: [(part: Part, bytes: [UInt8])], _ machine: inout Machine) throws(Interruption) {
    var writes: [(ByteRange, [UInt8])] = []
    for (part, bytes) in values {
      let place = try place(of: part, &machine)
      let room = place.count - Self.lengthSize
      guard bytes.count <= room else {
        throw machine.raise(
          .illegalCryptoValue, "in a key of \(bits) bits, \(part) has at most \(room) bytes, not \(bytes.count)")
      }
      writes.append((place, UInt16(bytes.count).bigEndianBytes + bytes + repeatElement(0, count: room - bytes.count)))
    }
    let isPersistent = writes.contains { $0.0.array.lifetime == .persistent }
    if isPersistent { machine.heap.services.beginCompoundWrite() }
    defer {
      if isPersistent {
        machine.heap.services.endCompoundWrite("write \(values.map { "\($0.part)" }.joined(separator: ", ")) of a key")
      }
    }
    for (place, bytes) in writes {
      do { try machine.heap.write(bytes.span, at: place.offsets.lowerBound, of: place.array) } catch {
        throw machine.raise(error)
      }
    }
  }

  /// An EC key loses its curve too, unless it shares that.
  func clear(_ machine: inout Machine) throws(Interruption) {
    try set(kind.parts.filter { !isShared($0) }.map { ($0, []) }, &machine)
  }

  private func isShared(_ part: Part) -> Bool { link(.domain) != 0 && Part.domain.contains(part) }

  /// Where a part lies, with its length.
  private func place(of part: Part, _ machine: inout Machine) throws(Interruption) -> ByteRange {
    let holder = isShared(part) ? try Key(link(.domain), &machine) : self
    let sizes = holder.kind.parts.map { Self.lengthSize + holder.kind.capacity(of: $0, bits: holder.bits) }
    guard let position = holder.kind.parts.firstIndex(of: part) else {
      throw machine.raise(.illegalCryptoValue, "a key of the kind \(kind) has no \(part)")
    }
    return try machine.range(holder.link(.data), from: sizes[..<position].reduce(0, +), count: sizes[position])
  }

  private func unset(_ part: Part, _ machine: inout Machine) -> Interruption {
    machine.raise(.uninitializedKey, "the key's \(part) is not set")
  }
}
