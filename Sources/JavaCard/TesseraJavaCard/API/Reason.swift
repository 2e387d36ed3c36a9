import TesseraISO7816

/// A reason code, with the class of the exceptions that carry it.
struct Reason {
  private static let names: [ClassID: [String]] = [
    .apduException: ["ILLEGAL_USE", "BUFFER_BOUNDS", "BAD_LENGTH", "IO_ERROR"],
    .systemException: [
      "ILLEGAL_VALUE", "NO_TRANSIENT_SPACE", "ILLEGAL_TRANSIENT", "ILLEGAL_AID", "NO_RESOURCE", "ILLEGAL_USE",
    ],
    .transactionException: ["IN_PROGRESS", "NOT_IN_PROGRESS", "BUFFER_FULL", "INTERNAL_FAILURE", "ILLEGAL_USE"],
    .pinException: ["ILLEGAL_VALUE", "ILLEGAL_STATE"],
    .cryptoException: ["ILLEGAL_VALUE", "UNINITIALIZED_KEY", "NO_SUCH_ALGORITHM", "INVALID_INIT", "ILLEGAL_USE"],
  ]

  static var illegalAPDUUse: Reason { Reason(exception: .apduException, code: 1) }
  static var bufferBounds: Reason { Reason(exception: .apduException, code: 2) }
  static var badLength: Reason { Reason(exception: .apduException, code: 3) }

  static var illegalSystemValue: Reason { Reason(exception: .systemException, code: 1) }
  static var noTransientSpace: Reason { Reason(exception: .systemException, code: 2) }
  static var illegalTransient: Reason { Reason(exception: .systemException, code: 3) }
  static var illegalAID: Reason { Reason(exception: .systemException, code: 4) }
  static var noResource: Reason { Reason(exception: .systemException, code: 5) }
  static var illegalSystemUse: Reason { Reason(exception: .systemException, code: 6) }

  static var inProgress: Reason { Reason(exception: .transactionException, code: 1) }
  static var notInProgress: Reason { Reason(exception: .transactionException, code: 2) }
  static var bufferFull: Reason { Reason(exception: .transactionException, code: 3) }

  static var illegalPINValue: Reason { Reason(exception: .pinException, code: 1) }
  static var illegalPINState: Reason { Reason(exception: .pinException, code: 2) }

  static var illegalCryptoValue: Reason { Reason(exception: .cryptoException, code: 1) }
  static var uninitializedKey: Reason { Reason(exception: .cryptoException, code: 2) }
  static var noSuchAlgorithm: Reason { Reason(exception: .cryptoException, code: 3) }
  static var invalidInit: Reason { Reason(exception: .cryptoException, code: 4) }
  static var illegalCryptoUse: Reason { Reason(exception: .cryptoException, code: 5) }

  let exception: ClassID
  let code: Int

  /// Its constant's name, such as "NO_RESOURCE", and otherwise hex.
  static func describe(_ code: Int16, of type: JavaClass) -> String {
    let known = type.lineage.lazy.compactMap { names[$0.id] }.first ?? []
    return known.indices.contains(Int(code) - 1) ? known[Int(code) - 1] : code.bigEndianBytes.hex
  }

  func isThrown(in machine: borrowing Machine) -> Bool {
    machine.heap.find(machine.failure.exception)?.type.id == exception && machine.failureReason == Int16(code)
  }
}
