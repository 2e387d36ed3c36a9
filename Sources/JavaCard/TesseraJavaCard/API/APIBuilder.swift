/// Makes the API's classes from the table of tokens, and gives each method its Swift.
struct APIBuilder {
  private typealias Built = (exported: ExportedPackage.Class, members: [TokenTable.Member])

  let arena: Arena = Arena()
  /// By class and signature: the Swift that no method of the table has taken yet.
  private(set) var unbound: [String: [String: Native]]
  private let natives: [String: NativeClass]
  private let rows: [String: TokenTable.Class]
  /// With each one's virtual methods, by token.
  private var built: [String: Built] = [:]

  init(_ table: TokenTable, _ natives: [String: NativeClass]) {
    self.natives = natives
    unbound = natives.mapValues { Dictionary(uniqueKeysWithValues: $0.methods.map { ($0.signature, $0) }) }
    rows = Dictionary(uniqueKeysWithValues: table.packages.flatMap(\.classes).map { ($0.name, $0) })
  }

  mutating func build(_ row: TokenTable.Class) -> ExportedPackage.Class { make(row).exported }

  private mutating func make(_ row: TokenTable.Class) -> Built {
    if let done = built[row.name] { return done }
    var supertypes: [Built] = []
    for name in row.supertypes { if let parent = rows[name] { supertypes.append(make(parent)) } }
    let isInterface = row.isInterface
    let superclass = isInterface ? nil : supertypes.first
    let interfaces = supertypes.dropFirst(superclass == nil ? 0 : 1)
    let native = natives[row.name]

    // It inherits by signature, since a few methods have another token in a subclass.
    var members = row.methods
    func token(of member: TokenTable.Member) -> Int? {
      members.first { $0.name == member.name && $0.type == member.type }?.token
    }
    let inherited = superclass?.members ?? []
    for member in inherited where token(of: member) == nil { members.append(member) }
    // Our own classes list none of the methods of their interfaces.
    for var member in interfaces.flatMap(\.members) where !isInterface && token(of: member) == nil {
      member.token = members.count
      members.append(member)
    }
    members.sort { $0.token < $1.token }

    var tables = JavaClass.MethodTables()
    let renumbering = inherited.map(token)
    if renumbering != Array(inherited.indices) { tables.renumbering = renumbering }
    tables.publicMethods = members.map { member in
      let code = takeCode(of: member, in: row, hasObject: true)
      let above = code == nil ? renumbering.firstIndex(of: member.token) : nil
      return above.flatMap { superclass?.exported.type.tables.publicMethods[$0] }
        ?? method(member, of: row, hasObject: true, code)
    }
    let implementations = interfaces.map { interface in
      JavaClass.Implementation(
        interface: interface.exported.type.id,
        tokens: isInterface ? [] : interface.members.compactMap(token).map(UInt8.init))
    }
    let type = JavaClass(
      id: row.id, kind: row.kind, superclass: superclass?.exported.type, implementations: implementations,
      tables: tables,
      cellCount: native?.cells.count ?? 0, referenceCells: 0..<(native?.references ?? 0), in: arena)
    let staticMethods = row.staticMethods.map { member -> (Method, Bool?) in
      let isConstructor = member.name == "<init>"
      var code = takeCode(of: member, in: row, hasObject: isConstructor)
      // A plain constructor needs no Swift, unless it has cells to set up.
      if code == nil, isConstructor, member.type == "()V", native?.cells.isEmpty != false { code = { _, _ in 0 } }
      return (method(member, of: row, hasObject: isConstructor, code), isConstructor)
    }
    let result = (
      ExportedPackage.Class(type: type, staticMethods: staticMethods, versionsOfMethods: members.map(\.since)), members
    )
    built[row.name] = result
    return result
  }

  private mutating func takeCode(of member: TokenTable.Member, in row: TokenTable.Class, hasObject: Bool)
    -> Native.Code?
  {
    let signature = member.name + member.type
    guard unbound[row.name]?[signature]?.hasObject == hasObject else { return nil }
    return unbound[row.name]?.removeValue(forKey: signature)?.code
  }

  private func method(
    _ member: TokenTable.Member, of row: TokenTable.Class, hasObject: Bool, _ code: Native.Code?
  )
    -> Method
  {
    let cells = member.cells
    return Method(
      name: "\(row.name).\(member.name)", owner: row.id, argumentCount: cells.parameters + (hasObject ? 1 : 0),
      resultCount: cells.result, native: code, in: arena)
  }
}
