import TesseraCAP
import TesseraISO7816
import TesseraJavaCard
import TesseraRuntime

/// Reads an applet's fields by their names. It runs no Java.
extension Heap {
  /// What a part of a path has come to.
  private enum Found {
    case value(HookValue)
    case object(HeapObject)
  }

  /// - Parameter path: Such as `balance`, `keys[2].id` or `Limits.most`. It starts at the applet's object, or at a class.
  /// - Returns: For an array of numbers or booleans, its bytes, with each element's high byte first.
  package func field(at path: String) throws(TesseraError) -> HookValue {
    guard let applet else {
      throw .invalid(.wrongArguments, "it is no Java Card applet; a plugin has hooks and records instead")
    }
    var parts = path.replacing("[", with: ".[").split(separator: ".", omittingEmptySubsequences: false)[...]
    var found = Found.object(applet)
    if !fields(of: applet).contains(where: { $0.declaration.name == parts[0] }),
      let (place, length) = staticField(at: parts, near: applet.classID.slot)
    {
      (found, parts) = (read(place), parts.dropFirst(length))
    }
    for part in parts {
      switch found {
      case .value(.nothing): throw .invalid(.notFound, "what comes before \"\(part.printable)\" is null")
      case .value: throw .invalid(.notFound, "what comes before \"\(part.printable)\" is no object")
      case .object(let object): found = try object.isArray ? element(part, of: object) : field(part, of: object)
      }
    }
    switch found {
    case .value(let value): return value
    case .object(let array) where array.isArray && array.kind != .references:
      return HookValue(bytes(0..<array.size, of: array))
    case .object(let object):
      let choices = object.isArray ? "add .length, or an index such as [0]" : names(in: object)
      throw .invalid(.wrongArguments, "it is a \(typeName(of: object)); \(choices)")
    }
  }

  /// The static field that a path starts with, and how many of its parts name that. The applet's own package comes first.
  private func staticField(at parts: ArraySlice<Substring>, near slot: UInt8) -> (Field, length: Int)? {
    let places = ([slot] + slots).flatMap { staticFields(in: $0) }
    let longestName = 16
    for last in parts.indices.dropFirst().prefix(longestName) {
      let className = parts[..<last].joined(separator: ".")
      if let place = places.first(where: { $0.declaration.isNamed(parts[last], inClass: className) }) {
        return (place, last + 1)
      }
    }
    return nil
  }

  private func field(_ name: Substring, of object: HeapObject) throws(TesseraError) -> Found {
    guard let place = fields(of: object).first(where: { $0.declaration.name == name }) else {
      throw .invalid(
        .notFound, "\(typeName(of: object)) has no field \"\(name.printable)\"; \(names(in: object))")
    }
    return read(place)
  }

  private func element(_ part: Substring, of array: HeapObject) throws(TesseraError) -> Found {
    if part == "length" { return .value(HookValue(array.length)) }
    guard part.hasPrefix("["), part.hasSuffix("]"), let index = Int(part.dropFirst().dropLast()),
      (0..<array.length).contains(index)
    else { throw .invalid(.notFound, "a \(typeName(of: array)) has no \(part.printable)") }
    let types: [HeapObject.Kind: JavaType] = [.booleans: .boolean, .bytes: .byte, .shorts: .short, .ints: .int]
    return read(types[array.kind], at: index * array.kind.width..<(index + 1) * array.kind.width, of: array)
  }

  private func names(in object: HeapObject) -> String {
    guard object.classID.slot != 0 else { return "the API's objects have no fields to read" }
    guard hasNames(object) else { return "its CAP file has no names, so convert it with --debug" }
    let all = fields(of: object).map(\.declaration.name)
    return (all.isEmpty ? "it has no fields" : "its fields are " + all.joined(separator: ", "))
      + " (a constant is no field on a card)"
  }

  private func read(_ field: Field) -> Found {
    read(try? JavaType(field.declaration.type), at: field.offsets, of: field.holder)
  }

  /// - Parameter type: Nil for a reference of any type.
  private func read(_ type: JavaType?, at offsets: Range<Int>, of object: HeapObject) -> Found {
    let bytes = bytes(offsets, of: object)
    let number = bytes.dropFirst().reduce(Int(Int8(bitPattern: bytes[0]))) { $0 << 8 | Int($1) }
    guard type?.isNumber != true else { return .value(type == .boolean ? HookValue(number != 0) : HookValue(number)) }
    return find(Reference(truncatingIfNeeded: number)).map { .object($0) } ?? .value(.nothing)
  }
}

extension Member {
  /// - Parameter className: With or without its package. A nested class may also leave out the one around it.
  fileprivate func isNamed(_ name: Substring, inClass className: String) -> Bool {
    self.name == name
      && ("." + owner.dotted.replacing("$", with: ".")).hasSuffix("." + className.replacing("$", with: "."))
  }
}
