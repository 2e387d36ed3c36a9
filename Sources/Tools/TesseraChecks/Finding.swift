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
    case pinTry = "pin-try"
    case pinLimit = "pin-limit"
    case pinLength = "pin-length"
    case loginKept = "login-kept"
    case noLogin = "no-login"
    case outOfBounds = "out-of-bounds"
    case unwrittenReply = "unwritten-reply"
    case memoryLeak = "memory-leak"
    case sanitizer
    case overflow
    case uncaughtException = "uncaught-exception"
    case allocation
    case secretLeft = "secret-left"
    case commitCapacity = "commit-capacity"
    case wear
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
      case .pinTry: "Spend the try before the comparison, with a persistent write that no abort undoes."
      case .pinLimit: "Count wrong guesses in persistent memory, and refuse every guess once none are left."
      case .pinLength: "Compare the lengths, and then every byte of the stored PIN."
      case .loginKept: "Keep the login in clear-on-deselect memory, for each channel. Reset an OwnerPIN in deselect."
      case .noLogin: "Check the login on every path to what it guards, and grant it only after a match."
      case .outOfBounds: "Check each length against the size of what it indexes."
      case .unwrittenReply: "Write every byte that the reply's length covers, and initialize what you copy into it."
      case .memoryLeak: "Free it on every path out of the callback."
      case .sanitizer: "`tessera run` shows the sanitizer's whole report."
      case .overflow:
        "Refuse the command before the number passes its end. Compare without adding, since the sum wraps too."
      case .uncaughtException: "Check the input first, and refuse it with an ISOException."
      case .allocation: "Make objects in install and reuse them, or call JCSystem.requestObjectDeletion."
      case .secretLeft: "Work in a transient array, and wipe it before process returns."
      case .commitCapacity: "Write the bulk outside the transaction, to a spare copy, and switch to that inside it."
      case .wear: "Flash wears out. Keep what belongs to one selection in transient memory."
      case .script: "Mend the applet or the script; `tessera run` shows both replies."
      }
    }
  }

  package let kind: Kind
  package let instance: AID
  package let summary: String
  package let script: Script
  /// It is only advice: it fails no check, and its script may pass.
  package var isWarning: Bool = false

  /// The reproducer, as a file.
  package var text: String { (["# \(kind.rawValue): \(summary)"] + script.lines).joined(separator: "\n") }
}

/// How far a check got with one instance. The properties' names are the keys of `tessera check --json`, and bytes are in hex.
package struct Reach: Encodable, Sendable {
  package struct Instruction: Encodable, Sendable {
    /// The class and the instruction.
    package let header: String
    let statuses: [String]
    package let hasSucceeded: Bool
    package let hasWritten: Bool
  }

  package struct Login: Encodable, Sendable {
    package let header: String
    package let guards: [String]
  }

  package let aid: String
  package let module: String
  package var commands: Int = 0
  /// Those that the applet tells from unknown ones.
  package var instructions: [Instruction] = []
  /// Whether so many commands crashed or hung that the sweep stopped early.
  package var wasCutShort: Bool = false
  package var ranOutOfTime: Bool = false
  /// The instructions that took so long that they were sent only a few times.
  package var slowInstructions: [String] = []
  package var logins: [Login] = []
  /// What else the reader should know of how far the check got.
  package var notes: [String] = []
}
