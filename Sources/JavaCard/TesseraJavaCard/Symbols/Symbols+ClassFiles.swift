/// The names in one of the class files that an archive may have beside its components.
struct ClassNames {
  typealias Member = (name: String, shape: MemberShape, isAbstract: Bool)

  let name: String
  let isInterface: Bool
  let fields: [Member]
  let methods: [Member]

  /// Of those that can be read.
  static func all(in archive: ZipArchive) -> [ClassNames] {
    let entries = archive.entries.filter(\.isClassFile)
    guard entries.reduce(0, { $0 + $1.size }) <= 4 * Components.sizeLimit else { return [] }
    return entries.compactMap { try? ClassNames(ClassFile(archive.contents(of: $0))) }
  }

  private init(_ file: ClassFile) {
    name = String(javaName: Array(file.name.utf8))
    isInterface = file.access.contains(.interface)
    fields = file.fields.map(Self.member)
    methods = file.methods.filter { $0.name != "<clinit>" }.map(Self.member)
  }

  private static func member(_ member: ClassFile.Member) -> Member {
    // Each part of a type ends with a class's name, but for the last. Thousands of members could share a long one.
    let parts = member.type.utf8.prefix(4096).split(separator: UInt8(ascii: ";")).map { part in
      part.firstIndex(of: UInt8(ascii: "L")).map { part[...$0] } ?? part
    }
    let erased = String(javaName: parts.joined().filter { $0 != UInt8(ascii: "(") && $0 != UInt8(ascii: ")") })
    return (
      String(javaName: Array(member.name.utf8.prefix(256))), MemberShape(flags: member.access.rawValue, type: erased),
      member.access.contains(.abstract)
    )
  }
}

/// Names from class files. Nothing in a CAP file says which class file a class came from, so they are matched by shape.
extension Symbols {
  /// What a class has in the same order in both places. A converter adds abstract methods, and sorts the fields.
  private struct Outline: Hashable {
    let isInterface: Bool
    let methods: [MemberShape]
    let instanceFields: [MemberShape: Int]

    init(isInterface: Bool, methods: [MemberShape], fields: [MemberShape]) {
      self.isInterface = isInterface
      self.methods = methods
      instanceFields = Dictionary(grouping: fields.filter { !$0.isStatic }) { $0 }.mapValues(\.count)
    }
  }

  /// Classes that cannot be told apart get no names, since a wrong one would mislead.
  init(matching classes: [DescribedClass], to files: [ClassNames]) {
    self.init()
    let candidates = Dictionary(grouping: files) { file in
      Outline(
        isInterface: file.isInterface, methods: file.methods.filter { !$0.isAbstract }.map(\.shape),
        fields: file.fields.map(\.shape))
    }
    for described in classes {
      let methods = described.methods.filter { !$0.isAbstract }
      let outline = Outline(
        isInterface: described.isInterface, methods: methods.map(\.shape), fields: described.fields.map(\.shape))
      guard let matches = candidates[outline], matches.count == 1, let file = matches.first else { continue }
      for (method, named) in zip(methods, file.methods.filter { !$0.isAbstract }) {
        self.methods[method.address] = Method(name: "\(file.name).\(named.name)")
      }
      nameFields(of: described, from: file)
    }
  }

  private mutating func nameFields(of described: DescribedClass, from file: ClassNames) {
    var own = Class(name: file.name)
    let named = Dictionary(grouping: file.fields, by: \.shape)
    for (shape, fields) in Dictionary(grouping: described.fields, by: \.shape) {
      let names = named[shape, default: []].map { Field(owner: file.name, name: $0.name, type: shape.type) }
      if !shape.isStatic {
        for (field, name) in zip(fields, names) { own.fields[field.place] = name }
      } else if names.count == 1 {
        // Statics of one type are sorted by their values, which the class file has only as code.
        staticFields[fields[0].place] = names[0]
      }
    }
    classes[described.offset] = own
  }
}
