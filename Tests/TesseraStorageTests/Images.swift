import Foundation
import Tessera
import TestSupport

let selectA = "00A40400 06 F00000000101 -> 9000"

/// A path for an image, in a folder of its own.
final class Image: Sendable {
  let scratch: Scratch
  let path: String

  init(of card: SecureElement? = nil) throws {
    scratch = try Scratch()
    path = scratch.path + "/test.card"
    try card?.fork().createImage(at: path)
  }

  convenience init(holding bytes: [UInt8]) throws {
    try self.init()
    try scratch.write("test.card", bytes)
  }

  /// The fixture, whose badge has two PIN tries left.
  static var formatOne: [UInt8] {
    get throws { try contents(of: Paths.repository + "/Tests/Fixtures/format-1.card") }
  }

  func open() throws -> SecureElement { try SecureElement(image: path, plugins: [Fixtures.probe]) }

  var files: [String] {
    get throws { try FileManager.default.contentsOfDirectory(atPath: scratch.path).sorted() }
  }

  @discardableResult func sql(_ statement: String) throws -> String { try require(["sqlite3", path, statement]) }
}

func contents(of image: Image) throws -> [UInt8] { try withExtendedLifetime(image) { try contents(of: image.path) } }

extension CardState {
  static func peek(image path: String) throws(TesseraError) -> CardState { try CardImage.peek(path).card }
}

/// All that is persistent, by reflection, so that a field which the format forgets shows as a difference.
func persistentState(of card: CardState) -> [String] {
  func describe(_ value: Any) -> String {
    if let module = value as? Module { return "\(module.packageAID) \(module.aid) \(module.name)" }
    if let file = value as? LoadFile {
      // An image names a sample's library without its folder.
      let source = file.origin.path.map { String($0.split(separator: "/").last ?? "") } ?? "\(file.origin.source)"
      return "\(file.serial) \(file.aid) \(file.origin.name) \(file.origin.version) \(source) \(file.domain as Any) "
        + "\(file.modules.map(describe))"
    }
    // `code` follows from the plugin, which an image does not hold.
    let children = Mirror(reflecting: value).children.filter { $0.label != "code" }
    guard value is Installation || value is Registry.Entry else { return "\(value)" }
    return children.map { "\($0.label ?? ""): \(describe($0.value))" }.joined(separator: ", ")
  }
  return ["\(card.profile) \(card.uid) \(card.random.seed) \(card.lifeCycle) \(card.registry.activationCount)"]
    + ["\(card.persistentMemoryUsed)"] + ["\(card.cardMemory.all)"] + card.registry.loadFiles.all.map(describe)
    + card.registry.entries.map(describe)
    + card.memories.map { "\($0.records.all.map { [$0.key, $0.value] })" }
}
