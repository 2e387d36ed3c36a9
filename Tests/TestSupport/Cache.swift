import Foundation
import Tessera
import TesseraCrypto

/// A folder of fixtures that `fill` makes once, and that later runs and other processes find again. Nothing may change it.
///
/// - Parameter inputs: All that goes into it. The folder is named by their hash.
func cachedFolder(for inputs: [[UInt8]], fill: (_ folder: String) throws -> Void) throws -> String {
  let key = try HashFunction.sha256.hash(inputs.flatMap(HashFunction.sha256.hash))
  let folder = "\(Paths.build)/fixtures/\(key.prefix(8).hex)"
  guard !FileManager.default.fileExists(atPath: folder) else { return folder }
  let draft = "\(folder).\(UUID())"
  try FileManager.default.createDirectory(atPath: draft, withIntermediateDirectories: true)
  defer { try? FileManager.default.removeItem(atPath: draft) }
  try fill(draft)
  // If another test has been quicker, its folder is as good.
  rename(draft, folder)
  return folder
}

/// The bytes of every file below a folder, in the order of their names.
func contents(below folder: String) throws -> [[UInt8]] {
  try FileManager.default.subpathsOfDirectory(atPath: folder).sorted().compactMap {
    try? contents(of: "\(folder)/\($0)")
  }
}
