import TesseraCAP

/// Checks that a class declares and names only what Java Card has, and decodes its methods.
struct Declarations {
  private(set) var bodies: [MethodBody] = []
  private(set) var usesInt: Bool = false
  private let path: ClassPath
  private let allowsInt: Bool
  /// The file's packages but the class's own.
  private let neighbours: [OwnPackage]

  init(_ own: OwnClass, among packages: [OwnPackage], path: ClassPath, allowsInt: Bool, _ problems: inout Problems) {
    self.path = path
    self.allowsInt = allowsInt
    let file = own.file
    neighbours = packages.filter { $0.name != file.packageName }
    let isExported = packages.contains { $0.exports(file.name) }
    if isExported { problems.gather(at: file.sourcePath) { try checkSupertypes(of: own) } }
    for field in file.fields where field.constant == nil || !field.access.contains(.final) {
      problems.gather(at: file.place(of: field)) {
        guard field.access.isDisjoint(with: [.volatile, .transient]) else {
          throw Problem.lacking("volatile or transient field", cure: "for RAM, use JCSystem.makeTransientByteArray")
        }
        try check(declared: field, isExported: isExported)
      }
    }
    // A problem of javac's accessors is reported where they are called.
    for method in own.methods where allowsInt || !Self.isAccessorWithInt(method) {
      problems.gather(at: file.place(of: method)) {
        guard method.access.isDisjoint(with: [.native, .synchronized]) else {
          throw Problem.lacking("native or synchronized method", cure: "leave that word out")
        }
        try check(declared: method, isExported: isExported)
        if !method.access.contains(.abstract) { bodies.append(try decode(method, of: file)) }
      }
    }
  }

  private static func isAccessorWithInt(_ method: Member) -> Bool {
    method.name.hasPrefix("access$") && (try? JavaType.all(in: method.type))?.contains(where: \.usesInt) == true
  }

  private mutating func decode(_ method: Member, of file: ClassFile) throws(Problem) -> MethodBody {
    let body = try MethodBody(method, of: file)
    for (index, operation) in body.operations.enumerated() {
      try Problem.at(body.place(of: index)) {
        if case .invoke(_, let method, let type) = operation, type.all.contains(where: \.usesInt) {
          try checkCall(withInt: method)
        }
        try check(operation.declaredTypes)
      }
    }
    return body
  }

  /// Some calls have an int that the author never wrote, so the error must name the true cause.
  private func checkCall(withInt method: Member.Reference) throws(Problem) {
    if method.owner.hasPrefix("java/") || method.name == "hashCode", (try? path.virtualMethod(method)) == nil {
      _ = try path.directMethod(method)
    }
    guard method.name.hasPrefix("access$"), !allowsInt else { return }
    throw Problem(
      "javac uses an int when a nested class changes a private member of \(method.owner.dotted) with += or its kin; take the word private away"
    )
  }

  private mutating func check(declared member: Member, isExported: Bool) throws(Problem) {
    let types = try JavaType.all(in: member.type)
    guard types != [.void] || member.type.hasPrefix("(") else { throw .malformed("a field is void") }
    try check(types)
    guard isExported, !member.access.isDisjoint(with: [.public, .protected]) else { return }
    try checkExported(types.compactMap(\.className), usedBy: member.fullName)
    for name in types.compactMap(\.className) where try path.find(name).token == nil {
      throw Problem(
        "other packages can see \(member.name), but not the class \(name.dotted) in its type; make that class public")
    }
  }

  /// An export file cannot name a class of the file's other packages unless their export files have it.
  private func checkExported(_ names: [String], usedBy user: String) throws(Problem) {
    for name in names where try path.find(name).token != nil {
      guard let home = neighbours.first(where: { $0.name == name.packagePart }), !home.exports(name) else { continue }
      let cure = home.identity == nil ? "name \(home.name.dotted) with --public too" : "move it to a library package"
      throw Problem("other files can see \(user), which needs \(name.dotted), and that is not exported; \(cure)")
    }
  }

  private mutating func check(_ types: [JavaType]) throws(Problem) {
    for name in types.compactMap(\.className) { _ = try path.find(name) }
    guard types.contains(where: \.usesInt) else { return }
    guard allowsInt else {
      throw Problem(
        "many chips have no int, and this field, array or method has one; make it a short, or convert with --int")
    }
    usesInt = true
  }

  /// What a public class inherits is part of its package's face, so it must come from classes that are public too.
  private func checkSupertypes(of own: OwnClass) throws(Problem) {
    try checkExported(own.type.ancestors + own.type.interfaces, usedBy: own.file.name.dotted)
    for name in own.type.isInterface ? own.type.interfaces : own.type.ancestors {
      let above = try path.find(name)
      let members = above.fields + above.directMethods.filter(\.isStatic) + above.virtualMethods
      guard above.token == nil, above.isInterface || members.contains(where: { $0.isVisible && $0.owner == name })
      else { continue }
      throw Problem(
        "\(own.file.name.dotted) is public, and inherits from \(name.dotted), which is not; make that public too")
    }
  }
}
