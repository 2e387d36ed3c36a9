import TesseraCAP
import TesseraRuntime

/// What messages call classes, code and fields: their names if a file has them, and otherwise their places.
extension Program {
  /// Nil for a class of the API, and for one whose file has no names.
  func symbol(of id: ClassID) -> ClassDeclaration? {
    self[id.slot].flatMap { $0.package.code.symbols.classes[$0.package.classOffsets[Int(id.index)]] }
  }

  func name(of id: ClassID) -> String {
    guard let package = self[id.slot]?.package else { return api.name(of: id) }
    return symbol(of: id)?.name.dotted ?? "\(package.code.name).class@\(package.classOffsets[Int(id.index)])"
  }

  /// Such as `byte[8]`, or the name of its class.
  func typeName(of object: HeapObject) -> String {
    switch object.kind {
    case .instance: name(of: object.type.id)
    case .references: "\(name(of: object.type.id))[\(object.length)]"
    case .statics: "the static fields of \(self[object.context]?.package.code.name ?? "a package")"
    case .booleans, .bytes, .shorts, .ints: "\("\(object.kind)".dropLast())[\(object.length)]"
    }
  }

  /// The field or the elements that start at that byte of an object.
  func place(ofByte offset: Int, in object: HeapObject, writtenAt writer: StackPlace? = nil) -> MemoryPlace {
    let name = object.isArray ? "\(typeName(of: object)) #\(object.reference)" : name(ofField: offset, in: object)
    return MemoryPlace(
      name, index: object.isArray ? offset / object.kind.width : nil, object: Int(object.reference),
      writer: source(of: writer))
  }

  private func name(ofField offset: Int, in object: HeapObject) -> String {
    guard object.kind == .instance else {
      let name = self[object.context]?.package.code.symbols.staticFields[offset]?.fullName
      return name ?? "byte \(offset) of \(typeName(of: object))"
    }
    let owner = object.type.lineage.first { $0.cells.contains(offset / 2) } ?? object.type
    let token = offset / 2 - owner.cells.lowerBound
    let field =
      owner.id.isAPI ? api.name(ofCell: token, in: owner.id) : symbol(of: owner.id)?.instanceField(token)?.name
    return field.map { "\(name(of: owner.id)).\($0)" } ?? "field \(token) of \(name(of: owner.id))"
  }

  /// One line of a stack trace.
  func place(_ place: StackPlace) -> String {
    switch place.method.source {
    case .api(let name, let owner): "\(api.name(of: owner)).\(name)"
    case .file(let slot, let address):
      self[slot]?.package.code.place(in: address, at: place.offset) ?? "a package that is gone"
    }
  }

  /// Such as " (Purse.java:26)", to follow what that code has done. It is empty if the line is not known.
  func mention(of place: StackPlace?) -> String { source(of: place)?.fileAndLine.map { " (\($0))" } ?? "" }

  /// Nil for a place in the API.
  func source(of place: StackPlace?) -> SourcePlace? {
    guard let place, case .file(let slot, let address) = place.method.source else { return nil }
    return self[slot]?.package.code.source(in: address, at: place.offset)
  }
}
