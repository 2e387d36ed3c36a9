/// A class or an interface with its members, whether a class file, an export file, a CAP file or the API declares it.
///
/// Names have slashes, as in `javacard/framework/Applet`. What its source does not say is nil or empty.
@usableFromInline package struct ClassDeclaration: Sendable {
  package static let object: String = "java/lang/Object"
  package static let shareable: String = "javacard/framework/Shareable"
  /// Virtual tokens from here on are of methods that only their own package can see.
  @inlinable package static var firstPackageToken: Int { 0x80 }

  package let name: String
  package var access: Access
  package var token: Int?
  /// Its superclasses, and the interfaces that it implements or extends. A class file has only those that it names.
  ///
  /// The nearest superclass comes first, except in an export file.
  package var ancestors: [String] = []
  package var interfaces: [String] = []
  /// Those that it declares.
  package var fields: [Member] = []
  /// Those that it declares. Where they have tokens, the virtual methods that it inherits are among them.
  package var methods: [Member] = []
  package var sourceFile: String?
  /// For the API, the minor version of its package that added it.
  package var since: Int = 0

  package init(name: String, access: Access, token: Int? = nil) {
    self.name = name
    self.access = access
    self.token = token
  }

  package var isInterface: Bool { access.contains(.interface) }
  package var isShareable: Bool { name == Self.shareable || interfaces.contains(Self.shareable) }
  /// Its static methods, constructors and private methods.
  package var directMethods: [Member] { methods.filter(\.isDirect) }
  package var virtualMethods: [Member] { methods.filter { !$0.isDirect } }

  /// How many public virtual tokens it has.
  package var publicTokenCount: Int {
    (virtualMethods.compactMap(\.token).filter { $0 < Self.firstPackageToken }.max() ?? -1) + 1
  }

  package func method(_ name: String, _ type: String) -> Member? { methods.first { $0.matches(name, type) } }
}

/// A field or a method.
package struct Member: Sendable {
  /// How code names one. The owner may only inherit it.
  package struct Reference: Hashable, Sendable {
    package let owner: String
    package let name: String
    package let type: String
  }

  package let name: String
  /// Its descriptor, such as `[B` or `([BSB)V`, which ``JavaType`` and ``MethodType`` read.
  package let type: String
  package var access: Access
  /// The class that declares it. For what comes from another package, the nearest class of that package.
  package var owner: String
  /// Nil for a constant, and for a static member, a constructor or a private method that no other package can see.
  package var token: Int?
  /// The value of a static field that the compiler has worked out. It is 0 if Java Card lacks the field's type.
  package var constant: Int?
  /// In a class file, a method's body.
  package var code: ClassFile.Code?
  /// In a CAP file, a method's header, and a static field's offset in the image.
  package var address: CodeAddress?
  package var imageOffset: Int?
  /// For the API, the minor version of its package that added it.
  package var since: Int = 0
  /// For the API, the checked exception that it declares.
  package var thrown: String?
  /// For the API, where its constants are read too.
  package var parameterNames: [String] = []

  package init(name: String, type: String, access: Access, owner: String, token: Int? = nil) {
    self.name = name
    self.type = type
    self.access = access
    self.owner = owner
    self.token = token
  }

  package var isStatic: Bool { access.contains(.static) }
  package var isConstructor: Bool { name == "<init>" }
  /// Whether a call of it needs no dispatch.
  package var isDirect: Bool { !access.isDisjoint(with: [.static, .private]) || isConstructor }
  /// Whether other packages can see it.
  package var isVisible: Bool { !access.isDisjoint(with: [.public, .protected]) }
  /// Such as `com.example.Purse.debit`.
  package var fullName: String { "\(owner.dotted).\(name)" }

  package var reference: Reference { Reference(owner: owner, name: name, type: type) }

  package func matches(_ name: String, _ type: String) -> Bool { self.name == name && self.type == type }
}

extension [Member] {
  /// Those that have a token, in its order.
  package var byToken: [Member] { filter { $0.token != nil }.sorted { $0.token ?? 0 < $1.token ?? 0 } }
}

/// Names of classes and packages.
extension String {
  package var packagePart: String { String(self[..<(utf8.lastIndex(of: UInt8(ascii: "/")) ?? startIndex)]) }

  /// As Java source has it.
  package var dotted: String { replacingByte("/", with: ".") }
  package var slashed: String { replacingByte(".", with: "/") }

  private func replacingByte(_ old: Unicode.Scalar, with new: Unicode.Scalar) -> String {
    String(decoding: utf8.map { $0 == UInt8(ascii: old) ? UInt8(ascii: new) : $0 }, as: UTF8.self)
  }
}
