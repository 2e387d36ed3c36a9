import TesseraCAP

/// The instructions that go through the constant pool.
extension Translator {
  /// - Parameter omitsThis: Whether the object of a field is `this`, which was not put on the stack.
  mutating func translateReference(_ operation: Operation, omitsThis: Bool) throws(Problem) {
    switch operation {
    case .getField(let field, let type, let isStatic), .putField(let field, let type, let isStatic):
      let index = try pool.index(
        of: path.field(field, isStatic: isStatic), as: isStatic ? .staticField : .instanceField)
      let isNear = !isStatic && index <= UInt8.max
      let (get, put): (Opcode, Opcode) =
        isStatic
        ? (.getstatic_a, .putstatic_a)
        : omitsThis
          ? (.getfield_a_this, .putfield_a_this) : isNear ? (.getfield_a, .putfield_a) : (.getfield_a_w, .putfield_a_w)
      code.add((operation.result == .void ? put : get).typed(for: type), poolIndex: index, width: isNear ? 1 : 2)
    case .invoke(let kind, let method, let type): try invoke(kind, method, type)
    case .new(let name): code.add(.new, poolIndex: try pool.index(ofClass: name))
    case .newArray(let element):
      guard let name = element.className else { return code.add(.newarray, JavaType.array(element).typeCode.rawValue) }
      code.add(.anewarray, poolIndex: try pool.index(ofClass: name))
    case .checkCast(let type): try test(.checkcast, type)
    case .instanceOf(let type): try test(.instanceof, type)
    default: preconditionFailure("only an operation that names something comes here")
    }
  }

  private mutating func test(_ opcode: Opcode, _ type: JavaType) throws(Problem) {
    guard let name = type.className else { return code.add(opcode, type.typeCode.rawValue, 0, 0) }
    code.add(opcode, type.typeCode.rawValue, poolIndex: try pool.index(ofClass: name))
  }

  private mutating func invoke(_ kind: Operation.Invocation, _ reference: Member.Reference, _ type: MethodType)
    throws(Problem)
  {
    let own = flow.body.file.name
    let isPrivate =
      try path.find(own).method(reference.name, reference.type)?.isDirect == true && reference.owner == own
    guard kind != .static, reference.name != "<init>", !isPrivate else {
      let method = try path.directMethod(reference)
      guard method.isStatic == (kind == .static) else {
        throw .malformed("\(reference.name) is called in the wrong way")
      }
      return code.add(
        kind == .static ? .invokestatic : .invokespecial, poolIndex: pool.index(of: method, as: .staticMethod))
    }
    let method = try path.virtualMethod(reference)
    if try path.find(method.owner).isInterface {
      code.add(.invokeinterface, 1 + type.parameterCells, poolIndex: try pool.index(ofClass: method.owner))
      return code.add(number: method.token ?? 0, width: 1)
    }
    guard kind == .special else {
      return code.add(.invokevirtual, poolIndex: pool.index(of: method, as: .virtualMethod))
    }
    code.add(.invokespecial, poolIndex: pool.index(of: method, as: .superMethod, owner: own))
  }
}

extension Opcode {
  /// Of the four opcodes that start with this one, that for a field or an element of the type.
  func typed(for type: JavaType) -> Opcode { advanced(by: Int(type.fieldType.rawValue)) }
}
