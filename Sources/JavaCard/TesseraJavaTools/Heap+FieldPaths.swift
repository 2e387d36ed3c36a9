import TesseraCAP
import TesseraISO7816
import TesseraJavaCard
import TesseraRuntime

/// Reads and sets an applet's fields by their names. It runs no Java.
///
/// A path is such as `balance`, `keys[2].id` or `Limits.most`. It starts at the applet's object, or at a class.
extension Heap {
  /// What a part of a path has come to.
  private enum Found {
    /// A number or a boolean, and where it lies.
    case scalar(JavaType, Range<Int>, in: HeapObject)
    case length(Int)
    case null
    case object(HeapObject)
  }

  /// - Returns: For an array of numbers or booleans, its bytes, with each element's high byte first.
  package func field(at path: String) throws(TesseraError) -> HookValue {
    switch try follow(path) {
    case .scalar(.boolean, let offsets, let holder): HookValue(number(at: offsets, of: holder) != 0)
    case .scalar(_, let offsets, let holder): HookValue(number(at: offsets, of: holder))
    case .length(let length): HookValue(length)
    case .null: .nothing
    case .object(let array): HookValue(bytes(0..<array.size, of: array))
    }
  }

  /// It takes what ``field(at:)`` gives. A number may also be given as unsigned.
  package mutating func setField(at path: String, to value: HookValue) throws(TesseraError) {
    let (holder, offset, contents) = try change(follow(path), to: value)
    do { try write(contents.span, at: offset, of: holder, .bookkeeping) } catch { throw .corrupt(error.reason) }
  }

  private func change(_ found: Found, to value: HookValue) throws(TesseraError) -> (HeapObject, at: Int, [UInt8]) {
    switch found {
    case .scalar(.boolean, let offsets, let holder):
      guard let flag = value.bool else { throw .invalid(.wrongArguments, "it is a boolean, so give true or false") }
      return (holder, offsets.lowerBound, [flag ? 1 : 0])
    case .scalar(let type, let offsets, let holder):
      let half = Int128(1) << (8 * offsets.count - 1)
      guard let number = value.integer, (-half..<2 * half).contains(number) else {
        throw .invalid(
          value.integer == nil ? .wrongArguments : .outOfRange,
          "its type is \(type), so give a number from \(-half) to \(2 * half - 1)")
      }
      // An object's byte fills a whole cell, which code reads as a short.
      let width = holder.kind == .instance ? max(2, offsets.count) : offsets.count
      let signed = number < half ? number : number - 2 * half
      return (holder, offsets.upperBound - width, signed.bigEndianBytes.suffix(width))
    case .object(let array):
      guard let contents = value.bytes, contents.count == array.size else {
        throw .invalid(
          .wrongArguments, "it is a \(typeName(of: array)), so give \(array.size) bytes, or set one element, as in [0]")
      }
      guard array.kind != .booleans || contents.allSatisfy({ $0 <= 1 }) else {
        throw .invalid(.outOfRange, "it is a \(typeName(of: array)), so each byte is 00 or 01")
      }
      return (array, 0, contents)
    case .length: throw .invalid(.wrongArguments, "an array's length cannot change")
    case .null: throw .invalid(.wrongArguments, "it is null, and only the applet can make an object for it")
    }
  }

  /// An object in the result is an array of numbers or booleans.
  private func follow(_ path: String) throws(TesseraError) -> Found {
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
      case .null: throw .invalid(.notFound, "what comes before \"\(part.printable)\" is null")
      case .scalar, .length: throw .invalid(.notFound, "what comes before \"\(part.printable)\" is no object")
      case .object(let object): found = try object.isArray ? element(part, of: object) : field(part, of: object)
      }
    }
    if case .object(let object) = found, !object.isArray || object.kind == .references {
      let choices = object.isArray ? "add .length, or an index such as [0]" : names(in: object)
      throw .invalid(.wrongArguments, "it is a \(typeName(of: object)); \(choices)")
    }
    return found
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
    if part == "length" { return .length(array.length) }
    guard part.hasPrefix("["), part.hasSuffix("]"), let index = Int(part.dropFirst().dropLast()),
      (0..<array.length).contains(index)
    else { throw .invalid(.notFound, "a \(typeName(of: array)) has no \(part.printable)") }
    let types: [HeapObject.Kind: JavaType] = [.booleans: .boolean, .bytes: .byte, .shorts: .short, .ints: .int]
    return read(types[array.kind], at: index * array.kind.width..<(index + 1) * array.kind.width, of: array)
  }

  private func names(in object: HeapObject) -> String {
    guard object.classID.slot != 0 else { return "the API's objects have no fields" }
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
    if let type, type.isNumber { return .scalar(type, offsets, in: object) }
    return find(Reference(truncatingIfNeeded: number(at: offsets, of: object))).map { .object($0) } ?? .null
  }

  private func number(at offsets: Range<Int>, of object: HeapObject) -> Int {
    let bytes = bytes(offsets, of: object)
    return bytes.dropFirst().reduce(Int(Int8(bitPattern: bytes[0]))) { $0 << 8 | Int($1) }
  }
}

extension Member {
  /// - Parameter className: With or without its package. A nested class may also leave out the one around it.
  fileprivate func isNamed(_ name: Substring, inClass className: String) -> Bool {
    self.name == name
      && ("." + owner.dotted.replacing("$", with: ".")).hasSuffix("." + className.replacing("$", with: "."))
  }
}
