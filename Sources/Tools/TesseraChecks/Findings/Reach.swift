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
    /// What proves the right, to follow "logs in with": such as "a PIN", "a secure channel" or "an answer to a challenge".
    package var kind: String = "a PIN"
  }

  /// The most data that an instruction has accepted.
  package struct Input: Encodable, Sendable {
    package let header: String
    package let length: Int
  }

  package let aid: String
  package let module: String
  package var commands: Int = 0
  /// Those that the applet tells from unknown ones.
  package var instructions: [Instruction] = []
  /// Whether so many commands crashed or hung that the sweep stopped early.
  package var wasCutShort: Bool = false
  package var ranOutOfTime: Bool = false
  /// The stages that used up their budgets.
  package var unfinished: [String] = []
  /// Whether the search had tried all that it tries in turn, before its random commands.
  package var isSweptWhole: Bool = true
  /// Whether the search still came upon new code shortly before it ended.
  package var isStillFinding: Bool = false
  package var logins: [Login] = []
  package var longestInputs: [Input] = []
  /// What else the reader should know of how far the check got.
  package var notes: [String] = []
}
