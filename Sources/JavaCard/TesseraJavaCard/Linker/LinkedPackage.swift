import TesseraCAP
import TesseraISO7816
import TesseraSupport

/// A CAP file, with its names.
final class PackageCode: Sendable {
  let file: CAPFile
  /// Its Java package or its file, for messages.
  let name: String
  private let symbolSource: [UInt8]
  private let parsedSymbols: Lock<Symbols?> = Lock(nil)

  init(_ file: CAPFile, name: String, symbolSource: [UInt8]) {
    self.file = file
    self.name = name
    self.symbolSource = symbolSource
  }

  var aid: AID { file.header.identity.aid }

  /// They are read when something first has to be explained.
  var symbols: Symbols {
    parsedSymbols.withLock { parsed in
      let symbols = parsed ?? Symbols(of: symbolSource, isExtended: file.header.isExtended)
      parsed = symbols
      return symbols
    }
  }
}

/// A CAP file's code, ready to run. Cards share it if they have it in the same slot, with the same libraries.
final class LinkedPackage: Sendable {
  let code: PackageCode
  /// Its number on the card, from 1. It is also the firewall's context for its applets.
  let slot: UInt8
  /// The files that it imports from.
  let libraries: [LinkedPackage]
  /// By ``ClassID/index``, as are their offsets in the Class component.
  let classes: [JavaClass]
  let classOffsets: [Int]
  let methods: [CodeAddress: Method]
  let exports: [ExportedPackage]
  private let arena: Arena

  init(
    code: PackageCode, slot: UInt8, libraries: [LinkedPackage], classes: [JavaClass], classOffsets: [Int],
    methods: [CodeAddress: Method], exports: [ExportedPackage], arena: Arena
  ) {
    self.code = code
    self.slot = slot
    self.libraries = libraries
    self.classes = classes
    self.classOffsets = classOffsets
    self.methods = methods
    self.exports = exports
    self.arena = arena
  }
}
