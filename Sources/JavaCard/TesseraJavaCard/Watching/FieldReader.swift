import TesseraCAP
import TesseraISO7816
import TesseraRuntime

/// Reads an applet's fields by their names, for tests. It runs no Java, and no firewall applies.
package struct FieldReader: ~Copyable {
  package enum Value {
    case number(Int)
    case truth(Bool)
    /// An array of numbers or booleans, with each element's high byte first.
    case bytes([UInt8])
    case null
  }

  /// What a part of a path has come to.
  private enum Found {
    case value(Value)
    case object(HeapObject)
  }

  /// A field, and where it lies.
  private struct Place {
    let symbol: Member
    let holder: HeapObject
    let offset: Int
  }

  private let heap: Heap

  package init(_ services: borrowing AppletServices) { heap = Heap(services) }

  /// - Parameter path: Such as `balance`, `keys[2].id` or `Limits.most`. It starts at the applet's object, or at a class.
  package func value(at path: String) throws(TesseraError) -> Value {
    guard let applet = heap.instance(at: heap.services.index).flatMap({ heap.find($0.applet) }) else {
      throw .invalid(.wrongArguments, "it is no Java Card applet; a plugin has hooks and records instead")
    }
    var parts = path.replacing("[", with: ".[").split(separator: ".", omittingEmptySubsequences: false)[...]
    var found = Found.object(applet)
    if !fields(of: applet).contains(where: { $0.symbol.name == parts[0] }),
      let (place, length) = staticField(at: parts, near: applet.type.id.slot)
    {
      (found, parts) = (read(place), parts.dropFirst(length))
    }
    for part in parts {
      switch found {
      case .value(.null): throw .invalid(.notFound, "what comes before \"\(part.printable)\" is null")
      case .value: throw .invalid(.notFound, "what comes before \"\(part.printable)\" is no object")
      case .object(let object): found = try object.isArray ? element(part, of: object) : field(part, of: object)
      }
    }
    switch found {
    case .value(let value): return value
    case .object(let array) where array.isArray && array.kind != .references:
      return .bytes(heap.bytes(0..<array.size, of: array))
    case .object(let object):
      let choices = object.isArray ? "add .length, or an index such as [0]" : names(in: object)
      throw .invalid(.wrongArguments, "it is a \(heap.program.typeName(of: object)); \(choices)")
    }
  }

  /// The static field that a path starts with, and how many of its parts name that. The applet's own package comes first.
  private func staticField(at parts: ArraySlice<Substring>, near slot: UInt8) -> (Place, length: Int)? {
    let places = ([slot] + heap.program.packages.map(\.slot)).flatMap { staticFields(in: $0) }
    let longestName = 16
    for last in parts.indices.dropFirst().prefix(longestName) {
      let className = parts[..<last].joined(separator: ".")
      if let place = places.first(where: { $0.symbol.isNamed(parts[last], inClass: className) }) {
        return (place, last + 1)
      }
    }
    return nil
  }

  private func field(_ name: Substring, of object: HeapObject) throws(TesseraError) -> Found {
    guard let place = fields(of: object).first(where: { $0.symbol.name == name }) else {
      throw .invalid(
        .notFound, "\(heap.program.typeName(of: object)) has no field \"\(name.printable)\"; \(names(in: object))")
    }
    return read(place)
  }

  private func element(_ part: Substring, of array: HeapObject) throws(TesseraError) -> Found {
    if part == "length" { return .value(.number(array.length)) }
    guard part.hasPrefix("["), part.hasSuffix("]"), let index = Int(part.dropFirst().dropLast()),
      (0..<array.length).contains(index)
    else { throw .invalid(.notFound, "a \(heap.program.typeName(of: array)) has no \(part.printable)") }
    let types: [HeapObject.Kind: String] = [.booleans: "Z", .bytes: "B", .shorts: "S", .ints: "I"]
    return read(types[array.kind] ?? "L", at: index * array.kind.width, of: array)
  }

  /// Those of its class come before those of a superclass, and instance fields before static ones.
  private func fields(of object: HeapObject) -> [Place] {
    object.type.lineage.flatMap { type -> [Place] in
      guard let own = heap.program.symbol(of: type.id) else { return [] }
      let instanceFields = own.fields.filter { !$0.isStatic }.byToken.map { symbol in
        // A cell has a byte in its second half.
        Place(
          symbol: symbol, holder: object,
          offset: 2 * (type.cells.lowerBound + (symbol.token ?? 0)) + (Self.width(of: symbol.type) == 1 ? 1 : 0))
      }
      return instanceFields + staticFields(in: type.id.slot).filter { $0.symbol.owner == own.name }
    }.filter { $0.offset + Self.width(of: $0.symbol.type) <= $0.holder.size }
  }

  private func staticFields(in slot: UInt8) -> [Place] {
    guard let resident = heap.program[slot], let holder = heap.find(resident.statics) else { return [] }
    return resident.package.code.symbols.staticFields.sorted { $0.key < $1.key }
      .map { Place(symbol: $0.value, holder: holder, offset: $0.key) }
      .filter { $0.offset + Self.width(of: $0.symbol.type) <= holder.size }
  }

  private func names(in object: HeapObject) -> String {
    guard object.type.id.slot != 0 else { return "the API's objects have no fields to read" }
    guard heap.program.symbol(of: object.type.id) != nil else {
      return "its CAP file has no names, so convert it with --debug"
    }
    let all = fields(of: object).map(\.symbol.name)
    return (all.isEmpty ? "it has no fields" : "its fields are " + all.joined(separator: ", "))
      + " (a constant is no field on a card)"
  }

  private func read(_ place: Place) -> Found { read(place.symbol.type, at: place.offset, of: place.holder) }

  private func read(_ type: String, at offset: Int, of object: HeapObject) -> Found {
    let bytes = heap.bytes(offset..<offset + Self.width(of: type), of: object)
    let number = bytes.dropFirst().reduce(Int(Int8(bitPattern: bytes[0]))) { $0 << 8 | Int($1) }
    switch type {
    case "Z": return .value(.truth(number != 0))
    case "B", "S", "I": return .value(.number(number))
    default: return heap.find(Reference(truncatingIfNeeded: number)).map { .object($0) } ?? .value(.null)
    }
  }

  private static func width(of type: String) -> Int { ["Z": 1, "B": 1, "I": 4][type] ?? 2 }
}

extension Member {
  /// - Parameter className: With or without its package. A nested class may also leave out the one around it.
  fileprivate func isNamed(_ name: Substring, inClass className: String) -> Bool {
    self.name == name
      && ("." + owner.dotted.replacing("$", with: ".")).hasSuffix("." + className.replacing("$", with: "."))
  }
}
