import Tessera
import TestSupport
import Testing

/// One check finds several faults, since each check takes a while. No fault of a group hides another.
@Suite struct GuardTests {
  typealias Fault = (name: String, kind: Finding.Kind, header: String, words: String)

  static let groups: [[Fault]] = [
    [
      ("NOTE_WRITE_OPEN", .noLogin, "80200000", "stores the caller's data"),
      ("SIGN_OPEN", .noLogin, "80240000", "uses a secret key"),
      ("SERIAL_AGAIN", .noLogin, "80120000", "repeats the personalization"),
      ("MAC_SHORT", .wrongSecret, "80500000", "a MAC without its last byte"),
      ("CHALLENGE_SURVIVES", .replay, "80320000", "keeps its challenge after a wrong answer"),
      ("OLD_PIN_IGNORED", .wrongSecret, "80160000", "accepts a wrong old PIN"),
      ("KEY_TRY_LATE", .pinTry, "80320000", "only after the comparison"),
      ("NEW_PIN_EARLY", .wrongSecret, "80180000", "sets the new PIN though it refuses"),
    ],
    [
      ("PIN_REFILLS_PUK", .pinLimit, "80140000", "gives tries back to the PIN of 80180000"),
      ("LOGOUT_IDLE", .loginKept, "801A0000", "does not log out"),
      ("USER_LABELS", .noLogin, "80260000", "works with the login 80140000"),
      ("ORDER_REPLAYED", .replay, "80500000", "is obeyed again"),
      ("UNASKED", .replay, "80320000", "though no challenge was asked for"),
      ("WIPE_KEEPS_NOTE", .noLogin, "80600000", "keeps what 80220000 then gives out"),
    ],
    [
      ("PUK_IGNORED", .wrongSecret, "80180000", "accepts a wrong PIN"),
      ("DIFFERENCES_CANCEL", .wrongSecret, "80320000", "wrong in two bytes"),
      ("MAC_IGNORED", .wrongSecret, "80500000", "a MAC that is wrong"),
      ("NOTE_READ_OPEN", .noLogin, "80220000", "gives out what was stored"),
      ("PAY_OPEN", .noLogin, "80520000", "works with no login"),
      ("KEY_OPEN", .noLogin, "802C0000", "sets a key or a PIN"),
    ],
    [
      ("CONSTANT_CHALLENGE", .replay, "80320000", "in a new session"),
      ("AMOUNT_UNSIGNED", .wrongSecret, "80500000", "its MAC does not cover"),
      ("CHALLENGE_PROMOTES", .noLogin, "80260000", "with only the login 80140000"),
      ("KEY_TRIES_RESTORED", .pinTry, "80320000", "gets its tries back"),
      ("SECOND_UNBLOCK", .wrongSecret, "80180100", "needs no right secret"),
      ("TINY_PIN", .pinLength, "80160000", "sets a PIN of one digit"),
      ("DEBUG_READ", .noLogin, "807B", "gives out data"),
    ],
  ]

  static let sources = Result {
    let faulty = groups.enumerated().map { ("group\($0)/Safe.java", SafeApplet.source(with: $1.map(\.name))) }
    return try JavaSources(
      Dictionary(uniqueKeysWithValues: faulty + [("sound/Safe.java", SafeApplet.source(with: []))]))
  }

  func check(_ file: String, faults: [String]) throws -> Check {
    var settings = Check.Settings()
    settings.randomCommands = 0
    let script = try Script(text: SafeApplet.script(with: faults), name: "use")
    return try Check(Loadable.all([file], isolation: nil, variables: [:])[0], scripts: [script], settings: settings)
  }

  /// Its label, its proof of itself and its reset are open to anyone, though the script never shows that.
  @Test func aSoundAppletHasItsLoginsLearnedAndRaisesNoAlarm() throws {
    let check = try check(Self.sources.get().cap("sound", "--debug"), faults: [])
    #expect(check.findings.map(\.summary) == [])
    let logins = check.reaches[0].logins.map { [$0.header] + $0.guards }
    #expect(logins == [["80320000", "8026", "802C"], ["80140000", "8020", "8022", "8024", "8052"]])
  }

  @Test(arguments: groups.indices) func eachFaultIsFoundWithAScriptThatFailsUntilItIsMended(group: Int) throws {
    let sources = try Self.sources.get()
    let (faulty, sound) = try (sources.cap("group\(group)", "--debug"), sources.cap("sound", "--debug"))
    let findings = try check(faulty, faults: Self.groups[group].map(\.name)).findings
    let scratch = try Scratch()
    for fault in Self.groups[group] {
      let found = findings.first {
        $0.kind == fault.kind && !$0.isWarning && $0.summary.contains(fault.header) && $0.summary.contains(fault.words)
      }
      guard let found else {
        Issue.record("\(fault.name) is not among \(findings.map(\.summary))")
        continue
      }
      let script = try scratch.write("found.apdu", found.text)
      #expect(try tessera("run", "--load", faulty, script).status == 1, "\(found.text)")
      #expect(try tessera("run", "--load", sound, script).status == 0, "\(found.text)")
    }
  }
}
