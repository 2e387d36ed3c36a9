/// The classes that the machine itself has to know.
extension ClassID {
  init(package: Int, token: Int) { self.init(slot: 0, index: UInt16(package << 8 | token)) }

  // java.lang
  static var object: ClassID { ClassID(package: 0, token: 0) }
  static var throwable: ClassID { ClassID(package: 0, token: 1) }
  static var indexOutOfBoundsException: ClassID { ClassID(package: 0, token: 4) }
  static var arrayIndexOutOfBoundsException: ClassID { ClassID(package: 0, token: 5) }
  static var negativeArraySizeException: ClassID { ClassID(package: 0, token: 6) }
  static var nullPointerException: ClassID { ClassID(package: 0, token: 7) }
  static var classCastException: ClassID { ClassID(package: 0, token: 8) }
  static var arithmeticException: ClassID { ClassID(package: 0, token: 9) }
  static var securityException: ClassID { ClassID(package: 0, token: 10) }
  static var arrayStoreException: ClassID { ClassID(package: 0, token: 11) }

  // java.io
  static var ioException: ClassID { ClassID(package: 1, token: 0) }

  // javacard.framework
  static var shareable: ClassID { ClassID(package: 2, token: 2) }
  static var applet: ClassID { ClassID(package: 2, token: 3) }
  static var cardException: ClassID { ClassID(package: 2, token: 4) }
  static var cardRuntimeException: ClassID { ClassID(package: 2, token: 5) }
  static var aid: ClassID { ClassID(package: 2, token: 6) }
  static var isoException: ClassID { ClassID(package: 2, token: 7) }
  static var ownerPIN: ClassID { ClassID(package: 2, token: 9) }
  static var apdu: ClassID { ClassID(package: 2, token: 10) }
  static var pinException: ClassID { ClassID(package: 2, token: 11) }
  static var apduException: ClassID { ClassID(package: 2, token: 12) }
  static var systemException: ClassID { ClassID(package: 2, token: 13) }
  static var transactionException: ClassID { ClassID(package: 2, token: 14) }
  static var multiSelectable: ClassID { ClassID(package: 2, token: 17) }
  static var appletEvent: ClassID { ClassID(package: 2, token: 18) }
  static var resources: ClassID { ClassID(package: 2, token: 23) }

  // javacard.security
  static var cryptoException: ClassID { ClassID(package: 3, token: 12) }
  static var initializedOneShot: ClassID { ClassID(package: 3, token: 31) }
  static var namedParameterSpec: ClassID { ClassID(package: 3, token: 41) }

  // javacardx.crypto
  static var cipher: ClassID { ClassID(package: 4, token: 1) }

  // javacardx.apdu
  static var extendedLength: ClassID { ClassID(package: 5, token: 0) }

  // org.globalplatform
  static var application: ClassID { ClassID(package: 7, token: 0) }
  static var personalization: ClassID { ClassID(package: 7, token: 8) }

  // Ours
  static var instanceAID: ClassID { ClassID(package: 255, token: 0) }
  static var adjustablePIN: ClassID { ClassID(package: 255, token: 1) }
  static var predecrementPIN: ClassID { ClassID(package: 255, token: 2) }
  static var digest: ClassID { ClassID(package: 255, token: 3) }
  static var initializedDigest: ClassID { ClassID(package: 255, token: 4) }
  static var random: ClassID { ClassID(package: 255, token: 5) }
  static var crc: ClassID { ClassID(package: 255, token: 6) }
  static var plainCipher: ClassID { ClassID(package: 255, token: 7) }
  static var authenticatedCipher: ClassID { ClassID(package: 255, token: 8) }
  static var plainSignature: ClassID { ClassID(package: 255, token: 9) }
  static var recoverySignature: ClassID { ClassID(package: 255, token: 10) }
  static var agreement: ClassID { ClassID(package: 255, token: 11) }
  static var domainChannel: ClassID { ClassID(package: 255, token: 12) }
  static var globalPIN: ClassID { ClassID(package: 255, token: 13) }
  /// The classes of the other kinds of key follow it.
  static var firstKeyToken: Int { 15 }
}
