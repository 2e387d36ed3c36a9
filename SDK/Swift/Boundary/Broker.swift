internal import CTesseraABI

/// The phone's side of an instance that it provisioned: the user's authorization, and events for the app.
public struct Broker {
  let card: Card
  let table: UnsafePointer<tessera_broker>

  /// Takes the user's authorization, and returns whether there was one. It can be taken once.
  public func consumeToken() -> Bool { table.pointee.consume_token(card.handle) == TESSERA_OK }

  /// Raises a connectivity event of up to 256 bytes. Outside a phone, nobody hears it.
  public func raiseEvent(_ bytes: [UInt8]) throws(StatusWord) {
    let result: tessera_result = table.pointee.raise_event(card.handle, bytes, UInt32(clamping: bytes.count))
    if result != TESSERA_E_NOT_FOUND { try card.check(result) }
  }
}
