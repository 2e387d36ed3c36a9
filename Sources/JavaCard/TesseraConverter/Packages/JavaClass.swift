import TesseraJavaCard

typealias Access = ClassFile.Access

/// A class or an interface with its tokens: one of the package that is being converted, or one that it can import.
struct JavaClass {
  struct Member {
    let name: String
    let type: String
    var access: Access
    /// Nil for a static member, a constructor or a private method that is neither public nor protected.
    var token: Int?
    /// The value of a constant, which has no token.
    var constant: Int?
    /// The class that declares it. For what comes from another package, the nearest class of that package.
    var owner: String
    /// For the API, the minor version of its package that added it.
    var since: Int = 0
    /// Whether it declares that it throws its own class.
    var throwsOwner: Bool = false

    var isStatic: Bool { access.contains(.static) }
    /// Whether other packages can see it.
    var isVisible: Bool { !access.isDisjoint(with: [.public, .protected]) }

    func matches(_ name: String, _ type: String) -> Bool { self.name == name && self.type == type }
  }

  static let object: String = "java/lang/Object"
  static let shareable: String = "javacard/framework/Shareable"
  /// Virtual tokens from here on are of methods that only their own package can see.
  static let firstPackageToken: Int = 0x80

  let name: String
  var access: Access
  var token: Int?
  /// All its superclasses. The nearest comes first, except in an export file.
  var ancestors: [String] = []
  /// All that it implements or extends, through its superclasses too.
  var interfaces: [String] = []
  /// Those that it declares.
  var fields: [Member] = []
  /// The static methods, constructors and private methods that it declares.
  var directMethods: [Member] = []
  /// Its virtual or interface methods, with those that it inherits.
  var virtualMethods: [Member] = []
  var since: Int = 0

  var isInterface: Bool { access.contains(.interface) }
  var isShareable: Bool { name == Self.shareable || interfaces.contains(Self.shareable) }

  /// How many public virtual tokens it has.
  var publicTokenCount: Int {
    (virtualMethods.compactMap(\.token).filter { $0 < Self.firstPackageToken }.max() ?? -1) + 1
  }
}
