import TesseraISO7816

extension AID {
  /// As GlobalPlatform's commands and the Java Card heap hold it.
  package var lengthPrefixed: [UInt8] { [UInt8(bytes.count)] + bytes }
}
