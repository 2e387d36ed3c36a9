import TesseraISO7816

extension StatusWord {
  /// What it means in ISO 7816-4, Java Card or DESFire.
  package var meaning: String {
    let count: Int = sw2 == 0 ? 256 : Int(sw2)
    switch rawValue {
    case 0x6100: return "256 or more bytes are waiting"
    case 0x6101...0x61FF: return count == 1 ? "1 byte is waiting" : "\(count) bytes are waiting"
    case 0x6C00...0x6CFF: return "repeat with Le = \(count)"
    case 0x63C0...0x63CF: return "not verified; tries left: \(sw2 & 0x0F)"
    default: return Self.meanings[self] ?? (isError ? "error" : (sw1 < 0x90 ? "warning" : "the applet's own status"))
    }
  }

  private static let meanings: [StatusWord: String] = [
    .success: "success", .selectedFileDeactivated: "blocked", .authenticationFailed: "authentication failed",
    0x6310: "more data is available", .wrongLength: "wrong length",
    .channelNotSupported: "channel closed or not supported",
    .secureMessagingNotSupported: "secure messaging not supported",
    .lastCommandOfChainExpected: "rest of the chain expected",
    .chainingNotSupported: "chaining not supported", .securityStatusNotSatisfied: "security status not satisfied",
    .authenticationBlocked: "authentication blocked", .conditionsNotSatisfied: "conditions not satisfied",
    0x6986: "command not allowed", .selectionFailed: "selection refused, or nothing selected", .wrongData: "wrong data",
    .functionNotSupported: "function not supported", .notFound: "file or application not found",
    .recordNotFound: "record not found", .notEnoughMemory: "not enough memory", .wrongP1P2: "wrong P1 or P2",
    .referencedDataNotFound: "referenced data not found", 0x6B00: "wrong P1 or P2",
    .instructionNotSupported: "instruction not supported", .classNotSupported: "class not supported",
    .unknownFault: "fault in the applet",

    0x9100: "success", 0x910C: "no changes", 0x910E: "out of memory", 0x911C: "illegal command",
    0x911E: "integrity error",
    0x9140: "no such key", 0x917E: "length error", 0x919D: "permission denied", 0x919E: "parameter error",
    0x91A0: "application not found", 0x91AE: "authentication error", 0x91AF: "additional frame",
    0x91BE: "boundary error",
    0x91CE: "too many applications", 0x91DE: "duplicate", 0x91EE: "memory error", 0x91F0: "file not found",
  ]
}
