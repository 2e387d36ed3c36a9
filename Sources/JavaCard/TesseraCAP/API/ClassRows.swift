import TesseraSupport

/// The rows of the API's classes. Each class is read when it is first asked for, since an applet uses few of them.
final class ClassRows: Sendable {
  struct Text {
    /// The class's own row, and then its members'.
    let lines: ArraySlice<UInt8>
    /// Its package's minor version. What came later is left out.
    let minor: Int
  }

  private let texts: [String: Text]
  private let withConstants: Bool
  private let known: Lock<[String: ClassDeclaration]> = Lock([:])

  init(_ texts: [String: Text], withConstants: Bool) {
    self.texts = texts
    self.withConstants = withConstants
  }

  /// The minor version that added a class, from the words of its row.
  static func since(_ words: [String]) -> Int { words[3...].lazy.compactMap { Int($0) }.first ?? 0 }

  subscript(name: String) -> ClassDeclaration? {
    if let whole = known.withLock({ $0[name] }) { return whole }
    guard let text = texts[name] else { return nil }
    let whole = complete(read(name, from: text))
    known.withLock { $0[name] = whole }
    return whole
  }

  /// The result has its supertypes in `interfaces`, with the superclass among them.
  private func read(_ name: String, from text: Text) -> ClassDeclaration {
    let lines = text.lines.split(separator: UInt8(ascii: "\n"))
    let words = lines[0].words
    var row = ClassDeclaration(name: name, access: .public, token: Int(words[1]))
    if words[0] != "class" { row.access.formUnion(words[0] == "interface" ? [.interface, .abstract] : .abstract) }
    if words.last == "final" { row.access.insert(.final) }
    row.interfaces = words[3...].filter { $0.utf8.contains(UInt8(ascii: ".")) }.map(\.slashed)
    row.since = Self.since(words)
    for line in lines where line.first == UInt8(ascii: " ") && (withConstants || !line.starts(with: "  constant".utf8))
    {
      let signature = line.prefix { $0 != UInt8(ascii: ":") }
      let words = signature.words
      if words[0] == "constant" || words[0] == "field" {
        if case let field = Self.field(words, of: row), field.since <= text.minor { row.fields.append(field) }
      } else if case var method = Self.method(words, of: row), method.since <= text.minor {
        if withConstants { method.parameterNames = line[signature.endIndex...].dropFirst().words }
        row.methods.append(method)
      }
    }
    return row
  }

  /// Gives a class all that it inherits.
  private func complete(_ row: ClassDeclaration) -> ClassDeclaration {
    let supertypes = row.interfaces.compactMap { self[$0] }
    let (superclass, interfaces) = (supertypes.first { !$0.isInterface }, supertypes.filter(\.isInterface))
    var whole = row
    whole.ancestors = superclass.map { [$0.name] + $0.ancestors } ?? (row.isInterface ? [ClassDeclaration.object] : [])
    whole.interfaces = interfaces.map(\.name) + (superclass?.interfaces ?? [])
    // It inherits by signature, since a few methods have another token in a subclass.
    whole.methods = (superclass?.virtualMethods ?? []).filter { row.method($0.name, $0.type) == nil } + row.methods
    var token = 0
    for var method in interfaces.flatMap(\.methods) where whole.method(method.name, method.type) == nil {
      while whole.methods.contains(where: { $0.token == token && !$0.isDirect }) { token += 1 }
      (method.owner, method.token) = (row.name, token)
      whole.methods.append(method)
    }
    if row.isInterface { whole.methods = whole.methods.byToken }
    return whole
  }

  private static func field(_ words: [String], of owner: ClassDeclaration) -> Member {
    let access: Access = [.public, .static, .final]
    guard words[0] == "constant" else {
      return Member(name: words[2], type: words[3], access: access, owner: owner.name, token: Int(words[1]))
    }
    var field = Member(name: words[1], type: words[2], access: access, owner: owner.name)
    (field.constant, field.since) = (Int(words[3]), words.count > 4 ? Int(words[4]) ?? 0 : 0)
    return field
  }

  private static func method(_ words: [String], of owner: ClassDeclaration) -> Member {
    let opening = words[2].utf8.firstIndex(of: UInt8(ascii: "(")) ?? words[2].endIndex
    let modifiers = words[3...]
    var method = Member(
      name: String(words[2][..<opening]), type: String(words[2][opening...]),
      access: modifiers.contains("protected") ? .protected : .public, owner: owner.name, token: Int(words[1]))
    if words[0] == "static", !method.isConstructor { method.access.insert(.static) }
    if modifiers.contains("final") { method.access.insert(.final) }
    if modifiers.contains("abstract") || owner.isInterface { method.access.insert(.abstract) }
    method.since = modifiers.first.flatMap { Int($0) } ?? 0
    // The class follows that word, unless it is the method's own.
    if let word = modifiers.firstIndex(of: "throws") {
      method.thrown = modifiers[(word + 1)...].first?.slashed ?? owner.name
    }
    return method
  }
}

extension ArraySlice<UInt8> {
  /// Of a row of `Declarations`.
  var words: [String] { split(separator: UInt8(ascii: " ")).map { String(decoding: $0, as: UTF8.self) } }
}
