import TesseraJavaCard

/// The instructions that go through the constant pool.
extension Translator {
  /// What `checkcast` and `instanceof` add to an element's number in the Descriptor component, and `newarray` too.
  private static let arrayTypeBase: Int = 8

  /// - Parameter omitsThis: Whether the object of a field is `this`, which was not put on the stack.
  mutating func translateReference(_ operation: Operation, omitsThis: Bool) throws(Problem) {
    switch operation {
    case .getField(let field, let type, let isStatic), .putField(let field, let type, let isStatic):
      let index = try pool.index(
        of: path.field(field, isStatic: isStatic), as: isStatic ? .staticField : .instanceField)
      let isNear = !isStatic && index <= UInt8.max
      let (get, put) =
        isStatic
        ? (Opcode.getStatic, Opcode.putStatic)
        : omitsThis
          ? (Opcode.getOwnField, Opcode.putOwnField)
          : isNear ? (Opcode.getField, Opcode.putField) : (Opcode.getFieldWide, Opcode.putFieldWide)
      code.add((operation.result == .void ? put : get) + type.opcodeOffset)
      code.add(poolIndex: index, width: isNear ? 1 : 2)
    case .invoke(let kind, let method, let type): try invoke(kind, method, type)
    case .new(let name):
      code.add(Opcode.new)
      code.add(poolIndex: try pool.index(ofClass: name))
    case .newArray(let element):
      guard let name = element.className else {
        return code.add(Opcode.newPrimitiveArray, Self.arrayTypeBase + element.nibble)
      }
      code.add(Opcode.newReferenceArray)
      code.add(poolIndex: try pool.index(ofClass: name))
    case .checkCast(let type): try test(Opcode.checkCast, type)
    case .instanceOf(let type): try test(Opcode.instanceOf, type)
    default: preconditionFailure("only an operation that names something comes here")
    }
  }

  private mutating func test(_ opcode: Int, _ type: JavaType) throws(Problem) {
    code.add(opcode, type.nibble > Self.arrayTypeBase ? type.nibble : 0)
    if let name = type.className { code.add(poolIndex: try pool.index(ofClass: name)) } else { code.add(0, 0) }
  }

  private mutating func invoke(_ kind: Operation.Invocation, _ reference: ClassFile.Reference, _ type: MethodType)
    throws(Problem)
  {
    let own = flow.body.file.name
    let isPrivate = try path.find(own).directMethods.contains {
      reference.owner == own && $0.matches(reference.name, reference.type)
    }
    guard kind != .static, reference.name != "<init>", !isPrivate else {
      let method = try path.directMethod(reference)
      guard method.isStatic == (kind == .static) else {
        throw .malformed("\(reference.name) is called in the wrong way")
      }
      code.add(kind == .static ? Opcode.invokeStatic : Opcode.invokeSpecial)
      return code.add(poolIndex: pool.index(of: method, as: .staticMethod))
    }
    let method = try path.virtualMethod(reference)
    if try path.find(method.owner).isInterface {
      code.add(Opcode.invokeInterface, type.parameters.reduce(1) { $0 + $1.cells })
      code.add(poolIndex: try pool.index(ofClass: method.owner))
      return code.add(method.token ?? 0)
    }
    code.add(kind == .special ? Opcode.invokeSpecial : Opcode.invokeVirtual)
    code.add(
      poolIndex: kind == .special
        ? pool.index(of: method, as: .superMethod, owner: own) : pool.index(of: method, as: .virtualMethod))
  }
}
