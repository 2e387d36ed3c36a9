import TesseraCAP

/// Links the API's classes from their declarations, and gives each method its Swift.
struct APIBuilder {
  private typealias Built = (exported: ExportedPackage.Class, virtualMethods: [Member])

  let arena: Arena = Arena()
  /// Each with its class: the bound methods that the classes built so far do not have.
  private(set) var strayMethods: [String] = []
  private let natives: [String: NativeClass]
  private let declarations: APIDeclarations
  private let packageNumbers: [String: Int]
  /// With each one's virtual methods, by token.
  private var built: [String: Built] = [:]
  /// By their descriptors, which many methods share. Every process that loads a CAP file waits for this builder.
  private var methodTypes: [String: MethodType] = [:]

  init(_ declarations: APIDeclarations, _ natives: [String: NativeClass]) {
    self.natives = natives
    self.declarations = declarations
    packageNumbers = Dictionary(uniqueKeysWithValues: declarations.packages.map { ($0.name, $0.number) })
  }

  mutating func build(_ declared: ClassDeclaration) -> ExportedPackage.Class { make(declared).exported }

  private mutating func make(_ declared: ClassDeclaration) -> Built {
    if let done = built[declared.name] { return done }
    let id = ClassID(package: packageNumbers[declared.name.packagePart] ?? 0, token: declared.token ?? 0)
    let superclass = declared.isInterface ? nil : declared.ancestors.first.flatMap { declarations[$0] }.map { make($0) }
    let name = declared.name.dotted
    let native = natives[name]
    let members = declared.virtualMethods.byToken
    func token(of member: Member) -> Int? { declared.method(member.name, member.type)?.token }

    var unbound = Dictionary(uniqueKeysWithValues: (native?.methods ?? []).map { ($0.signature, $0) })
    func takeCode(of member: Member) -> Native.Code? {
      guard !unbound.isEmpty, let index = unbound.index(forKey: member.name + member.type),
        unbound[index].value.hasObject != member.isStatic
      else { return nil }
      return unbound.remove(at: index).value.code
    }

    var tables = JavaClass.MethodTables()
    let renumbering = superclass?.virtualMethods.map(token) ?? []
    if renumbering != Array(renumbering.indices) { tables.renumbering = renumbering }
    tables.publicMethods = members.map { member in
      let code = takeCode(of: member)
      let above = code == nil ? renumbering.firstIndex(of: member.token) : nil
      return above.flatMap { superclass?.exported.type.tables.publicMethods[$0] }
        ?? method(member, of: id, code)
    }
    let implementations = declared.interfaces.compactMap { declarations[$0] }.map { make($0) }.map { interface in
      JavaClass.Implementation(
        interface: interface.exported.type.id,
        tokens: declared.isInterface ? [] : interface.virtualMethods.compactMap(token).map(UInt8.init))
    }
    let type = JavaClass(
      id: id, kind: JavaClass.Kind(declared), superclass: superclass?.exported.type, implementations: implementations,
      tables: tables, cellCount: native?.cells.count ?? 0, referenceCells: 0..<(native?.references ?? 0), in: arena)
    let staticMethods = declared.directMethods.map { member -> (Method, Bool?) in
      var code = takeCode(of: member)
      // A plain constructor needs no Swift, unless it has cells to set up.
      if code == nil, member.matches("<init>", "()V"), native?.cells.isEmpty != false { code = { _, _ in 0 } }
      return (method(member, of: id, code), member.isConstructor)
    }
    let exported = ExportedPackage.Class(
      type: type, staticMethods: staticMethods, versionsOfMethods: members.map(\.since))
    strayMethods += unbound.keys.map { "\(name).\($0)" }
    built[declared.name] = (exported, members)
    return (exported, members)
  }

  private mutating func method(_ member: Member, of owner: ClassID, _ code: Native.Code?) -> Method {
    guard let type = methodTypes[member.type] ?? (try? MethodType(member.type)) else {
      preconditionFailure("\(member.type) is no method's type")
    }
    methodTypes[member.type] = type
    return Method(
      name: member.name, owner: owner, argumentCount: type.parameterCells + (member.isStatic ? 0 : 1),
      resultCount: type.result.cells, native: code, in: arena)
  }
}

extension JavaClass.Kind {
  fileprivate init(_ declared: ClassDeclaration) {
    if declared.isInterface {
      self = declared.isShareable ? .shareableInterface : .interface
    } else {
      self = declared.access.contains(.abstract) ? .abstract : .concrete
    }
  }
}
