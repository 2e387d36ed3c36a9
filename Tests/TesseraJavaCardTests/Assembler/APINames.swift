import Foundation
import TestSupport

/// The API's tokens by name, for the assembler. `LinkTests` holds the table that they come from to the export files.
enum APINames {
  struct Class {
    /// As an entry of the Import component.
    let package: String
    let token: Int
    let isInterface: Bool
    var members: [(kind: String, token: Int, signature: String)] = []
  }

  static let path = Paths.repository + "/Sources/JavaCard/TesseraCAP/API/declarations.txt"

  /// By their names, without the package.
  static let classes: [String: Class] = {
    var (classes, package, name) = ([String: Class](), "", "")
    for line in ((try? String(contentsOfFile: path, encoding: .utf8)) ?? "").split(separator: "\n") {
      let words = line.split(separator: " ").map(String.init)
      switch words[0] {
      case "#", "absent", "constant": break
      case "package": package = "0001" + String(format: "%02X", words[3].count / 2) + words[3]
      case "static", "method": classes[name]?.members.append((words[0], Int(words[1]) ?? 0, words[2]))
      default:
        name = words[2]
        // The machine's own classes come last, and some have the name of one that they implement.
        guard classes[name] == nil else { break }
        classes[name] = Class(
          package: package, token: Int(words[1]) ?? 0, isInterface: words[0] == "interface")
      }
    }
    return classes
  }()
}
