import TesseraISO7816
import TesseraPlugins
import TesseraSupport

/// The entry that tells a pcscd of our reader.
package enum ReaderConfiguration {
  package static func driverPath() throws(TesseraError) -> String {
    let path: String = (Library.homeFolder ?? ".") + "/libTesseraReaderDriver.so"
    guard let resolved = Path.resolve(path) else {
      throw TesseraError(
        .unreadableFile,
        "the reader driver is missing: \(path); a Swift package gets it by depending on the product TesseraReaderDriver"
      )
    }
    return resolved
  }

  package static func text(socket: String, driver: String) throws(TesseraError) -> String {
    if let path = [socket, driver].first(where: { !canSpell($0) }) {
      throw .invalid(
        .wrongArguments, "pcscd cannot read the path \(path): it allows letters, digits and / - . _ @ only")
    }
    return "FRIENDLYNAME \"Tessera\"\nDEVICENAME unix:\(socket)\nLIBPATH \(driver)\n"
  }

  /// Whether pcscd's parser takes the path as one word.
  static func canSpell(_ path: String) -> Bool {
    path.allSatisfy { $0.isASCII && ($0.isLetter || $0.isNumber || "/-._@".contains($0)) }
  }
}
