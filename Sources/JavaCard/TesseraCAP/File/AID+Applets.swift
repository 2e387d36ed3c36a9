import TesseraISO7816

extension AID {
  /// It starts the AIDs that are made up for code from a class path, whose own are known only to its build script.
  package static let placeholderRID: [UInt8] = [0xF0] + Array("TESS".utf8)

  /// Whether an applet of that package may have this AID: it has the package's RID, and is not the package's own.
  package func suitsApplet(of packageAID: AID) -> Bool {
    self != packageAID && bytes.starts(with: packageAID.bytes.prefix(Self.ridLength))
  }
}
