import TesseraCAP

/// The package's constant pool. Its entries name things, since their offsets are not known until all code is laid out.
final class ConstantPool {
  struct Entry: Hashable {
    let kind: PoolEntry.Kind
    let owner: String
    /// Nil for a class.
    var member: Member.Reference?
    var token: Int?
  }

  private let path: ClassPath
  private var numbering: Numbering<Entry> = Numbering()

  /// The instance fields come first, the most used of them before the others, since a low index makes shorter code.
  init(for bodies: [MethodBody], path: ClassPath) {
    self.path = path
    var fields = Numbering<Entry>()
    var uses: [Int: Int] = [:]
    for operation in bodies.flatMap(\.operations) {
      if let entry = try? instanceField(of: operation) { uses[fields.number(of: entry), default: 0] += 1 }
    }
    for number in fields.values.indices.sorted(by: { (uses[$1] ?? 0, $0) < (uses[$0] ?? 0, $1) }) {
      _ = numbering.number(of: fields.values[number])
    }
    // A handler's index of 0 means that it catches anything, so no class that is caught may be first.
    if fields.values.isEmpty {
      _ = index(
        of: Member(name: "<init>", type: "()V", access: .public, owner: ClassDeclaration.object, token: 0),
        as: .staticMethod)
    }
  }

  var entries: [Entry] { numbering.values }

  func index(ofClass name: String) throws(Problem) -> Int {
    _ = try path.find(name)
    return numbering.number(of: Entry(kind: .class, owner: name))
  }

  func index(of member: Member, as kind: PoolEntry.Kind, owner: String? = nil) -> Int {
    numbering.number(of: Self.entry(member, kind, owner: owner))
  }

  /// Whether the operation is on an instance field whose index fits a byte.
  func isNear(_ operation: Operation) throws(Problem) -> Bool {
    try instanceField(of: operation).map { numbering.number(of: $0) <= UInt8.max } ?? false
  }

  private func instanceField(of operation: Operation) throws(Problem) -> Entry? {
    switch operation {
    case .getField(let field, _, false), .putField(let field, _, false):
      Self.entry(try path.field(field, isStatic: false), .instanceField)
    default: nil
    }
  }

  private static func entry(_ member: Member, _ kind: PoolEntry.Kind, owner: String? = nil) -> Entry {
    var named = member
    named.owner = owner ?? member.owner
    return Entry(kind: kind, owner: named.owner, member: named.reference, token: member.token)
  }
}
