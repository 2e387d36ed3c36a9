/// What Tessera adds to a class of the table of tokens.
struct NativeClass: Sendable {
  /// By the names of the classes.
  static let all: [String: NativeClass] = [
    "java.lang.Object": NativeClass(Native.object),
    "javacard.framework.CardException": NativeClass(Native.exception, cells: ["reason"]),
    "javacard.framework.CardRuntimeException": NativeClass(Native.exception, cells: ["reason"]),
    "javacard.framework.APDUException": NativeClass(Native.exception),
    "javacard.framework.ISOException": NativeClass(Native.exception),
    "javacard.framework.PINException": NativeClass(Native.exception),
    "javacard.framework.SystemException": NativeClass(Native.exception),
    "javacard.framework.TransactionException": NativeClass(Native.exception),
    "javacard.framework.UserException": NativeClass(Native.exception),
    "javacard.security.CryptoException": NativeClass(Native.exception),

    "javacard.framework.AID": NativeClass(
      Native.aid, cells: Array(repeating: "bytes", count: InstanceRecord.aidCells)),
    "javacard.framework.APDU": NativeClass(Native.apdu),
    "javacard.framework.Applet": NativeClass(Native.applet),
    "javacard.framework.JCSystem": NativeClass(Native.system),
    "javacard.framework.OwnerPIN": NativeClass(Native.pin, cells: PIN.Cell.self, references: 2),
    "javacard.framework.OwnerPINBuilder": NativeClass(Native.pin),
    "javacard.framework.Resources": NativeClass(Native.resources),
    "javacard.framework.SensitiveArrays": NativeClass(Native.sensitiveArrays),
    "javacard.framework.Util": NativeClass(Native.util),
    "javacardx.apdu.util.APDUUtil": NativeClass(Native.classByte),

    "javacard.security.Checksum": NativeClass(Native.checksumFactory),
    "javacard.security.MessageDigest": NativeClass(Native.digestFactory),
    "javacard.security.RandomData": NativeClass(Native.randomFactory),
    "javacard.security.KeyAgreement": NativeClass(Native.agreementFactory),
    "javacard.security.Signature": NativeClass(Native.signatureFactory),
    "javacardx.crypto.Cipher": NativeClass(Native.cipherFactory),
    "javacard.security.MessageDigest$OneShot": engine(Native.digest),
    "javacard.security.InitializedMessageDigest$OneShot": engine(Native.digest),
    "javacard.security.RandomData$OneShot": engine(Native.random),
    "javacard.security.Signature$OneShot": engine(Native.signature),
    "javacardx.crypto.Cipher$OneShot": engine(Native.cipher),
    "javacard.security.KeyBuilder": NativeClass(Native.keyBuilder),
    "javacard.security.KeyPair": NativeClass(Native.keyPair, cells: KeyPairMethod.Cell.self, references: 2),
    "javacard.security.NamedParameterSpec": NativeClass(Native.namedCurve),

    "org.globalplatform.GPSystem": NativeClass(Native.gpSystem),
    "tessera.phone.Broker": NativeClass(Native.broker),

    "tessera.InstanceAID": NativeClass(
      Native.registryEntry, cells: Array(repeating: "instance", count: InstanceRecord.ownCells)),
    "tessera.AdjustablePIN": NativeClass(Native.pin, cells: PIN.Cell.self, references: 2),
    "tessera.PredecrementPIN": NativeClass(Native.pin),
    "tessera.Digest": engine(Native.digest),
    "tessera.InitializedDigest": engine(Native.digest),
    "tessera.Random": engine(Native.random),
    "tessera.CRC": engine(Native.checksum),
    "tessera.Cipher": engine(Native.cipher),
    "tessera.AEADCipher": engine(Native.aead),
    "tessera.Signature": engine(Native.signature),
    "tessera.RecoverySignature": NativeClass(Native.recovery),
    "tessera.KeyAgreement": engine(Native.agreement),
    "tessera.SecureChannel": NativeClass(Native.secureChannel),
    "tessera.GlobalPIN": NativeClass(Native.cvm),
    "tessera.Key": NativeClass(Native.key, cells: Key.Cell.self, references: 3),
    "tessera.DESKey": NativeClass(Native.key),
    "tessera.AESKey": NativeClass(Native.key),
    "tessera.HMACKey": NativeClass(Native.key),
    "tessera.RSAPublicKey": NativeClass(Native.key),
    "tessera.RSAPrivateKey": NativeClass(Native.key),
    "tessera.RSAPrivateCrtKey": NativeClass(Native.key),
    "tessera.ECPublicKey": NativeClass(Native.key),
    "tessera.ECPrivateKey": NativeClass(Native.key),
    "tessera.ECParameters": NativeClass(Native.key),
    "tessera.XECPublicKey": NativeClass(Native.key),
    "tessera.XECPrivateKey": NativeClass(Native.key),
    "tessera.BinaryPublicKey": NativeClass(Native.key),
    "tessera.BinaryPrivateKey": NativeClass(Native.key),
  ]

  /// The names of the cells that its objects have. Heaps hold them, so their number and order never change.
  let cells: [String]
  let referenceCells: Range<Int>
  private let find: @Sendable (String) -> Native?

  private init<Code: NativeMethod>(
    _ wrap: @escaping @Sendable (Code) -> Native, cells: [String] = [], references: Int = 0
  ) {
    find = { Code(rawValue: $0).map(wrap) }
    self.cells = cells
    referenceCells = 0..<references
  }

  /// - Parameter references: How many of the first cells hold references.
  private init<Code: NativeMethod>(
    _ wrap: @escaping @Sendable (Code) -> Native, cells: (some NativeCell).Type, references: Int
  ) {
    self.init(wrap, cells: cells.allCases.map { "\($0)" }, references: references)
  }

  private static func engine<Code: NativeMethod>(_ wrap: @escaping @Sendable (Code) -> Native) -> NativeClass {
    NativeClass(wrap, cells: Engine.Cell.self, references: 1)
  }

  func method(for member: TokenTable.Member) -> Native? {
    find(member.name + member.type) ?? find(member.name)
  }
}

/// The cells of one of the API's objects, in their order.
protocol NativeCell: RawRepresentable<Int>, CaseIterable {}

extension Bool {
  /// As the result of one of the API's methods.
  @inline(__always) var cell: Int { self ? 1 : 0 }
}

extension UInt8 {
  /// As the result of one of the API's methods, whose bytes have a sign.
  var cell: Int { Int(Int8(bitPattern: self)) }
}
