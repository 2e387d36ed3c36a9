import TesseraCAP

/// A package whose classes, methods and static fields have their offsets. The files beside this write its components.
struct LinkedPackage {
  static let noToken: Int = 0xFF
  static let noOffset: Int = 0xFFFF

  /// Each after its supertypes, and the interfaces first.
  let classes: [OwnClass]
  /// By class. An interface has none.
  let methods: [String: [ConvertedMethod]]
  let statics: StaticLayout
  let pool: [ConstantPool.Entry]
  let path: ClassPath
  /// The minor version of the CAP format.
  let format: Int
  private(set) var methodOffsets: [Member.Reference: Int] = [:]
  private(set) var classOffsets: [String: Int] = [:]

  /// Gives the methods and the classes their offsets. That must come before any component is written.
  mutating func layOut() throws(Problem) {
    let handlerCount = methods.values.joined().reduce(0) { $0 + $1.handlers.count }
    try limit(
      handlerCount, to: Int(UInt8.max), "exception handlers",
      cure: "catch in fewer places, or move some classes to a library")
    var offset = CodeBlock.tableSize(handlers: handlerCount)
    for method in allMethods {
      methodOffsets[method.member.reference] = offset
      offset += method.header.count + method.code.bytes.count
    }
    try limit(offset, to: Int(UInt16.max), "bytes of code", cure: "move some classes to a library")
    // From format 2.2 the classes follow an empty table of signatures. An entry's size does not depend on any offset.
    offset = format >= 2 ? 2 : 0
    for own in classes { (classOffsets[own.file.name], offset) = (offset, offset + (try classEntry(own).count)) }
    try limit(offset, to: Int(Int16.max), "bytes of class tables", cure: "move some classes to a library")
  }

  /// In the order of the Method component.
  var allMethods: [ConvertedMethod] { classes.flatMap { methods[$0.file.name, default: []] } }

  /// Of a method's header, or of a static field in the image. Nil for another package's, and for an interface's method.
  func offset(of member: Member.Reference) -> Int? { methodOffsets[member] ?? statics.offsets[member] }

  /// The two bytes that name a class.
  func reference(to name: String) throws(Problem) -> Int {
    let found = try path.find(name)
    return path.isOwn(name) ? classOffsets[name] ?? 0 : try path.importByte(for: name) << 8 | (found.token ?? 0)
  }
}
