import Tessera

/// The API's tokens by name, for the assembler. `LinkTests` holds them to the export files.
enum APINames {
  struct Class {
    /// As an entry of the Import component.
    let package: String
    let token: Int
    let isInterface: Bool
    /// Those that it does not inherit from a superclass.
    let members: [(kind: String, token: Int, signature: String)]
  }

  /// By their names, without the package.
  static let classes: [String: Class] = {
    var classes: [String: Class] = [:]
    for package in APIDeclarations(for: .latest, withConstants: false).packages {
      guard let aid = package.identity?.aid else { continue }
      for type in package.classes {
        classes[String(type.name.dropFirst(package.name.count + 1))] = Class(
          package: "0001" + aid.lengthPrefixed.hex, token: type.token ?? 0, isInterface: type.isInterface,
          members: type.methods.filter { $0.owner == type.name }.map {
            ($0.isDirect ? "static" : "method", $0.token ?? 0, $0.name + $0.type)
          })
      }
    }
    return classes
  }()
}
