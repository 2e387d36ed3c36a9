/// The four instructions that call methods.
extension Machine {
  /// Returns the stack after a call of the API. Returns nil if the method has code, and its frame is now on top.
  @inline(never) mutating func invoke(_ instruction: UnsafePointer<Instruction>, _ stack: OperandStack)
    throws(Interruption) -> OperandStack?
  {
    let method: Method
    switch instruction.pointee.operation {
    case .invokestatic: method = instruction.pointee.method
    case .invokespecial: method = try specialMethod(instruction.pointee, stack)
    case .invokevirtual: method = try virtualMethod(instruction.pointee, stack)
    default: method = try interfaceMethod(instruction.pointee, stack)
    }
    guard method.entry == nil else {
      try enter(method, stack)
      return nil
    }
    noteWriter(before: instruction + 1)
    let after = try callNative(method, stack)
    identity = frame.identity
    return after
  }

  /// A constructor, a private method, or a superclass's method.
  @inline(__always) private mutating func specialMethod(_ call: Instruction, _ stack: OperandStack) throws(Interruption)
    -> Method
  {
    let method = call.method
    let object = try object(Reference(bitPattern: stack[method.argumentCount - 1]))
    // A file's own code meets the firewall at each field. The API's does not.
    if let owner = method.apiClass {
      guard object.context == identity.context else { throw refusal("call a method of", object) }
      guard object.fits(.instance, owner) else { throw mistyped(object, as: "a \(heap.program.name(of: owner))") }
    }
    return method
  }

  @inline(__always) private mutating func virtualMethod(_ call: Instruction, _ stack: OperandStack) throws(Interruption)
    -> Method
  {
    let object = try object(Reference(bitPattern: stack[Int(call.count) - 1]))
    guard mayUse(object) else { throw refusal("call a method of", object) }
    let type = object.kind == .instance ? object.type : heap.program.api.object
    return try checked(type.method(Int(call.index), of: call.javaClass), for: call, on: object)
  }

  private mutating func interfaceMethod(_ call: Instruction, _ stack: OperandStack) throws(Interruption) -> Method {
    let object = try object(Reference(bitPattern: stack[Int(call.count) - 1]))
    let interface = call.javaClass
    let isShared = interface.kind == .shareableInterface
    guard isShared || mayUse(object) else { throw refusal("call a method of", object) }
    let found = object.kind == .instance ? object.type.method(Int(call.index), ofInterface: interface.id) : nil
    let method = try checked(found, for: call, on: object)
    if isShared, !object.traits.contains(.open) { identity = try server(owning: object) }
    return method
  }

  @inline(__always) private mutating func checked(_ method: Method?, for call: Instruction, on object: HeapObject)
    throws(Interruption) -> Method
  {
    guard let method else { throw mistyped(object, as: "a \(heap.program.name(of: call.javaClass.id))") }
    try check(method, takes: Int(call.count), gives: Int(call.value))
    return method
  }
}
