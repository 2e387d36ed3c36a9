import TesseraJavaCard

/// The reasons with which the API throws.
extension Reason {
  static var illegalAPDUUse: Reason { Reason(ClassID(named: "javacard.framework.APDUException"), 1) }
  static var bufferBounds: Reason { Reason(ClassID(named: "javacard.framework.APDUException"), 2) }
  static var badLength: Reason { Reason(ClassID(named: "javacard.framework.APDUException"), 3) }

  static var illegalSystemValue: Reason { Reason(ClassID(named: "javacard.framework.SystemException"), 1) }
  static var illegalTransient: Reason { Reason(ClassID(named: "javacard.framework.SystemException"), 3) }
  static var illegalSystemUse: Reason { Reason(ClassID(named: "javacard.framework.SystemException"), 6) }

  static var inProgress: Reason { Reason(ClassID(named: "javacard.framework.TransactionException"), 1) }
  static var notInProgress: Reason { Reason(ClassID(named: "javacard.framework.TransactionException"), 2) }

  static var illegalPINValue: Reason { Reason(ClassID(named: "javacard.framework.PINException"), 1) }
  static var illegalPINState: Reason { Reason(ClassID(named: "javacard.framework.PINException"), 2) }

  static var illegalCryptoValue: Reason { Reason(ClassID(named: "javacard.security.CryptoException"), 1) }
  static var uninitializedKey: Reason { Reason(ClassID(named: "javacard.security.CryptoException"), 2) }
  static var noSuchAlgorithm: Reason { Reason(ClassID(named: "javacard.security.CryptoException"), 3) }
  static var invalidInit: Reason { Reason(ClassID(named: "javacard.security.CryptoException"), 4) }
  static var illegalCryptoUse: Reason { Reason(ClassID(named: "javacard.security.CryptoException"), 5) }
}
