import TesseraCAP
import TesseraISO7816

/// The API as class files with signatures, parameter names and constants, for javac and editors. They have no code that could run.
package enum APIJar {
  /// `java.lang` and `java.io` are left out, since the JDK has them.
  package static func bytes(for target: JavaCardVersion) -> [UInt8] {
    let packages = APIDeclarations(for: target, withConstants: true).packages
    let classes = packages.filter { $0.identity != nil && !$0.name.hasPrefix("java/") }.flatMap(\.classes)
    let stubs = classes.map { (name: $0.name + ".class", contents: StubWriter.classFile(for: $0, among: classes)) }
    return zipArchive(of: stubs + (target >= .v304 ? AnnotationWriter.files : []))
  }

  /// Whether the bytes are such a jar, of any target and release, to which nothing has been done since.
  package static func isRecognized(_ bytes: [UInt8]) -> Bool {
    guard let archive = try? ZipArchive(bytes), archive.entries.reduce(0, { $0 + $1.size }) < bytes.count,
      archive.entries.contains(where: { $0.name == "javacard/framework/Applet.class" })
    else { return false }
    // No other program's archive comes out of our writer the same, with its dates and its flags.
    return (try? zipArchive(of: archive.entries.map { ($0.name, try archive.contents(of: $0)) })) == bytes
  }
}

private struct StubWriter {
  /// `aconst_null`, and `athrow`.
  private static let constructorCode: [UInt8] = [0x01, 0xBF]

  private var pool: ConstantTable = ConstantTable(.classFile)

  static func classFile(for stub: ClassDeclaration, among all: [ClassDeclaration]) -> [UInt8] {
    var writer = StubWriter()
    let body = writer.body(of: stub, among: all)
    return writer.pool.classFile(with: body)
  }

  private mutating func body(of stub: ClassDeclaration, among all: [ClassDeclaration]) -> [UInt8] {
    var body = Bytes()
    body.u2(
      stub.access.rawValue, pool.index(ofClass: stub.name), pool.index(ofClass: stub.ancestors[0]),
      stub.interfaces.count)
    for name in stub.interfaces { body.u2(pool.index(ofClass: name)) }
    body.u2(stub.fields.count)
    for field in stub.fields {
      let value = field.constant.map { pool.index(of: .integer($0)) }
      body.u2(field.access.rawValue, pool.index(ofText: field.name), pool.index(ofText: field.type))
      body.u2(value == nil ? 0 : 1)
      if let value { body.add(pool.attribute("ConstantValue", Bytes.of { $0.u2(value) })) }
    }
    let methods = stub.directMethods + stub.virtualMethods.filter { $0.owner == stub.name }
    body.u2(methods.count)
    let inherited = all.first { $0.name == stub.ancestors[0] }?.virtualMethods ?? []
    for var member in methods {
      // Of two that differ only in their results, javac must see only the one that the superclass lacks.
      if inherited.contains(where: { $0.matches(member.name, member.type) }),
        methods.contains(where: { $0.type != member.type && $0.nameAndParameters == member.nameAndParameters })
      {
        member.access.formUnion([.bridge, .synthetic])
      }
      body.add(method(member))
    }

    // Both a nested class and the one around it must say so.
    let nested = all.filter { $0.name.contains("$") && ($0.name == stub.name || $0.name.hasPrefix(stub.name + "$")) }
    var table = Bytes()
    table.u2(nested.count)
    for inner in nested {
      let parts = inner.name.split(separator: "$").map(String.init)
      table.u2(
        pool.index(ofClass: inner.name), pool.index(ofClass: parts[0]), pool.index(ofText: parts[1]),
        inner.access.union(.static).rawValue)
    }
    body.u2(1)
    body.add(pool.attribute("InnerClasses", table.all))
    return body.all
  }

  /// A native method needs no code, but a constructor cannot be one.
  private mutating func method(_ member: Member) -> [UInt8] {
    var access = member.access
    var attributes: [[UInt8]] = []
    if member.name == "<init>" {
      let code = Bytes.of { code in
        code.u2(1, member.type.utf8.count)
        code.u4(Self.constructorCode.count)
        code.add(Self.constructorCode)
        code.u2(0, 0)
      }
      attributes.append(pool.attribute("Code", code))
    } else if !access.contains(.abstract) {
      access.insert(.native)
    }
    if let exception = member.thrown {
      let thrown = pool.index(ofClass: exception)
      attributes.append(pool.attribute("Exceptions", Bytes.of { $0.u2(1, thrown) }))
    }
    if !member.parameterNames.isEmpty {
      let names = member.parameterNames.flatMap { name in Bytes.of { $0.u2(pool.index(ofText: name), 0) } }
      attributes.append(pool.attribute("MethodParameters", [UInt8(member.parameterNames.count)] + names))
    }
    let (name, type) = (pool.index(ofText: member.name), pool.index(ofText: member.type))
    return Bytes.of { $0.u2(access.rawValue, name, type, attributes.count) } + attributes.joined()
  }
}

extension Member {
  fileprivate var nameAndParameters: String { name + type.prefix { $0 != ")" } }
}

/// The parts of a class file that are written with its constant pool.
extension ConstantTable {
  mutating func attribute(_ name: String, _ contents: [UInt8]) -> [UInt8] {
    let index = index(ofText: name)
    return Bytes.of { $0.u2(index, contents.count >> 16, contents.count) } + contents
  }

  /// - Parameter body: All that follows the pool.
  func classFile(with body: [UInt8]) -> [UInt8] {
    let java8 = 52
    return ClassFile.magic + Bytes.of { $0.u2(0, java8) } + bytes + body
  }
}
