import TesseraJavaCard

/// The reasons with which the API throws. ``CardException`` has their names.
extension Reason {
  static var illegalAPDUUse: Reason { Reason(CardException.apdu.id, 1) }
  static var bufferBounds: Reason { Reason(CardException.apdu.id, 2) }
  static var badLength: Reason { Reason(CardException.apdu.id, 3) }

  static var illegalSystemValue: Reason { Reason(CardException.system.id, 1) }
  static var illegalTransient: Reason { Reason(CardException.system.id, 3) }
  static var illegalSystemUse: Reason { Reason(CardException.system.id, 6) }

  static var inProgress: Reason { Reason(CardException.transaction.id, 1) }
  static var notInProgress: Reason { Reason(CardException.transaction.id, 2) }

  static var illegalPINValue: Reason { Reason(CardException.pin.id, 1) }
  static var illegalPINState: Reason { Reason(CardException.pin.id, 2) }

  static var illegalCryptoValue: Reason { Reason(CardException.crypto.id, 1) }
  static var uninitializedKey: Reason { Reason(CardException.crypto.id, 2) }
  static var noSuchAlgorithm: Reason { Reason(CardException.crypto.id, 3) }
  static var invalidInit: Reason { Reason(CardException.crypto.id, 4) }
  static var illegalCryptoUse: Reason { Reason(CardException.crypto.id, 5) }
}
