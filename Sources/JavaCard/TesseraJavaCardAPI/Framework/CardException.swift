import TesseraJavaCard
import TesseraRuntime

/// `CardException`, `CardRuntimeException` and their subclasses, which all carry a reason.
struct CardException: APIClass, Receiver, CellOwner {
  enum Cell: Int, CaseIterable { case reason }

  static let name: String = "javacard.framework.CardException"

  static var classes: [NativeClass] {
    [
      NativeClass(name, methods, cells: Cell.allCases),
      NativeClass("javacard.framework.CardRuntimeException", methods, cells: Cell.allCases),
      NativeClass("javacard.framework.ISOException", methods), NativeClass("javacard.framework.UserException", methods),
      apdu, system, transaction, pin, crypto,
    ]
  }

  static let apdu: NativeClass = NativeClass(
    "javacard.framework.APDUException", methods, reasons: ["ILLEGAL_USE", "BUFFER_BOUNDS", "BAD_LENGTH", "IO_ERROR"])
  static let system: NativeClass = NativeClass(
    "javacard.framework.SystemException", methods,
    reasons: ["ILLEGAL_VALUE", "NO_TRANSIENT_SPACE", "ILLEGAL_TRANSIENT", "ILLEGAL_AID", "NO_RESOURCE", "ILLEGAL_USE"])
  static let transaction: NativeClass = NativeClass(
    "javacard.framework.TransactionException", methods,
    reasons: ["IN_PROGRESS", "NOT_IN_PROGRESS", "BUFFER_FULL", "INTERNAL_FAILURE", "ILLEGAL_USE"])
  static let pin: NativeClass = NativeClass(
    "javacard.framework.PINException", methods, reasons: ["ILLEGAL_VALUE", "ILLEGAL_STATE"])
  static let crypto: NativeClass = NativeClass(
    "javacard.security.CryptoException", methods,
    reasons: ["ILLEGAL_VALUE", "UNINITIALIZED_KEY", "NO_SUCH_ALGORITHM", "INVALID_INIT", "ILLEGAL_USE"])

  static let methods: [Native] = [
    Native("<init>") { (this: CardException, reason: Short) throws(Interruption) in
      try this.set(.reason, to: [reason])
    },
    Native("throwIt") { (jcre: JCRE, reason: Short) throws(Interruption) in
      throw jcre.raise(jcre.runningClass, nil, reason: reason)
    },
    Native("getReason") { (this: CardException) throws(Interruption) -> Short in try this.cell(.reason) },
    Native("setReason") { (this: CardException, reason: Short) throws(Interruption) in
      try this.set(.reason, to: [reason], .escapingRollback)
    },
  ]

  let reference: Reference
  let jcre: JCRE
}
