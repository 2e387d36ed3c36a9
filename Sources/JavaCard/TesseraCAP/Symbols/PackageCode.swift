import TesseraISO7816
import TesseraSupport

/// A CAP file, with its names.
package final class PackageCode: Sendable {
  package let file: CAPFile
  /// Its Java package or its file, for messages.
  package let name: String
  package let symbolSource: [UInt8]
  private let parsedSymbols: Lock<Symbols?> = Lock(nil)

  package init(_ file: CAPFile, name: String, symbolSource: [UInt8]) {
    self.file = file
    self.name = name
    self.symbolSource = symbolSource
  }

  package var aid: AID { file.header.identity.aid }

  /// They are read when something first has to be explained.
  package var symbols: Symbols {
    parsedSymbols.withLock { parsed in
      let symbols = parsed ?? Symbols(of: symbolSource, isExtended: file.header.isExtended)
      parsed = symbols
      return symbols
    }
  }

  /// One line of a stack trace. The offset is that of an instruction in its method's block.
  package func place(in method: CodeAddress, at offset: Int) -> String {
    let inComponent = "offset \(file.blocks[method.block].start + offset)"
    guard let symbol = symbols.methods[method] else { return "\(inComponent) of \(name)'s Method component" }
    return "\(symbol.name) (\(symbol.place(at: offset) ?? inComponent))"
  }
}
