import TesseraISO7816
import TesseraScripts

/// A fault in an applet, with a script that fails for as long as it is there.
package struct Finding: Sendable {
  package enum Kind: String, CaseIterable, Sendable {
    case crash
    case hang
    case hiddenState = "hidden-state"
    case foreignRandomness = "foreign-randomness"
    case tornWrites = "torn-writes"
    case openTransaction = "open-transaction"
    case foreignAID = "foreign-aid"
    case otherChannel = "other-channel"
    case otherAID = "other-aid"
    /// One of the author's own expectations fails, or the instance cannot be selected at all.
    case script

    package var advice: String {
      switch self {
      case .crash: "Check each length and index before it is used. `make sanitize` or a debugger shows the line."
      case .hang: "Look for a loop that this command's data never ends."
      case .hiddenState:
        "Keep state in records or transient memory, not in globals. The C library's rand() has one too."
      case .foreignRandomness: "Draw from the host's random service, and read no clock or address."
      case .tornWrites: "Put the writes in one transaction. Make a retry counter's with a write that escapes rollback."
      case .openTransaction: "Commit or abort on every path out of the callback."
      case .foreignAID: "A SELECT that matches nothing comes to the selected applet. Answer it with 6A82."
      case .otherChannel: "Compare the base class. The class byte itself holds the channel."
      case .otherAID: "Ask the host whether a command is the selecting one, and for the instance's AID."
      case .script: "Mend the applet or the script; `tessera run` shows both replies."
      }
    }
  }

  package let kind: Kind
  package let instance: AID
  package let summary: String
  package let script: Script

  /// The reproducer, as a file.
  package var text: String { (["# \(kind.rawValue): \(summary)"] + script.lines).joined(separator: "\n") }
}

/// How far a check got with one instance.
package struct Reach: Sendable {
  package struct Instruction: Sendable {
    /// The class and the instruction.
    package let header: [UInt8]
    package var statuses: Set<StatusWord> = []
    package var hasWritten: Bool = false

    package var hasSucceeded: Bool { statuses.contains(where: \.isAcceptance) }
  }

  package let instance: AID
  package let module: String
  package var commandCount: Int = 0
  /// Those that the applet tells from unknown ones.
  package var instructions: [Instruction] = []
  /// Whether so many commands crashed or hung that the sweep stopped early.
  package var wasCutShort: Bool = false
}

extension StatusWord {
  /// Success, in ISO's words or in DESFire's.
  var isAcceptance: Bool { sw1 == 0x90 || sw1 == 0x61 || self == 0x9100 || self == 0x91AF }
}
