import TesseraISO7816
import TesseraPlugins
import TesseraProducts
import TesseraReaders
import TesseraRuntime
import TesseraSupport

/// Reads our own format: scriptor's, with expectations and more verbs.
enum ScriptParser {
  /// A line in its parts, which together are the whole line.
  struct Line {
    let step: Substring
    /// With its arrow.
    let expectation: Substring
    /// With the space before it.
    let comment: Substring

    init(_ text: Substring) {
      let code: Substring = text.beforeComment
      let end: String.Index = code.allSatisfy(\.isWhitespace) ? code.startIndex : code.trimmed.endIndex
      let arrow: String.Index = text[..<end].firstRange(of: "->")?.lowerBound ?? end
      (step, expectation, comment) = (text[..<arrow], text[arrow..<end], text[end...])
    }

    var isContinued: Bool { (expectation.isEmpty ? step : expectation).last == "\\" }
  }

  private static let repeatLimit: Int = 1_000_000
  /// DESFire's GetKeyVersion and GetValue. With their one argument, they look like status words.
  private static let nativeCommands: [UInt8] = [0x64, 0x6C]
  /// The actions that take no arguments, under the words that they print as. Two may also name the card.
  private static let plainActions: [String: Action] = [
    Action.reset, .powerOff, .use(.contact), .use(.contactless), .remove, .present, .restart,
    .watch(Watch.usualFilling), .measureMemory, .clearFaults, .countHazards, .startTiming, .total,
    .secureMessaging(true), .secureMessaging(false),
  ].reduce(into: ["remove card": .remove, "present card": .present]) { $0[$1.description] = $1 }
  private static let usage: [String: String] = [
    "reset": "reset", "exit": "exit", "power": "power off", "contact": "contact", "contactless": "contactless",
    "remove": "remove, or remove card on PATTERN", "present": "present", "snapshot": "snapshot [NAME]",
    "restore": "restore [NAME]", "restart": "restart", "call": "call AID HOOK [ARGUMENT...]",
    "record": "record AID KEY", "field": "field AID NAME", "set": "set field AID NAME VALUE",
    "watch": "watch [BYTE]", "memory": "memory", "search": "search HEX",
    "repeat": "repeat N HEX [then HEX...], with N from 1 to \(repeatLimit)",
    "cut": "cut before|after write N [on PATTERN]", "lose": "lose reply [on PATTERN]",
    "corrupt": "corrupt reply [on PATTERN]", "delay": "delay reply N ms [on PATTERN]",
    "force": "force status SW [on PATTERN]", "clear": "clear faults", "wait": "wait N ms", "echo": "echo TEXT",
    "advance": "advance N us|ms|s|min|h|d", "upgrade": "upgrade FILE.cap...", "seed": "seed N",
    "install": "install AID as AID", "hazards": "hazards", "start": "start timing", "total": "total [within TIME]",
    "secure": "secure messaging on|off",
  ]

  static func parse(_ text: String, into script: inout Script) throws(TesseraError) {
    var rest = Lines(of: text)
    while let first = rest.next() {
      if first.content.isPlainlyEmpty { continue }
      do throws(TesseraError) {
        let line = Line(try statement(startingWith: first, from: &rest)[...])
        if line.step.trimmed.lowercased() == "exit" { return }
        try add(line, number: first.number, to: &script)
      } catch {
        throw error.at("\(script.name):\(first.number)")
      }
    }
  }

  /// Joins the lines that end in a backslash.
  private static func statement(startingWith first: Lines.Line, from rest: inout Lines) throws(TesseraError) -> String {
    var text = ""
    var line = Line(first.content)
    while line.isContinued {
      text += (line.step + line.expectation).dropLast() + " "
      guard let next = rest.next() else { throw .invalid(.malformedText, "the file ends after a backslash") }
      line = Line(next.content)
    }
    return text + line.step + line.expectation
  }

  private static func add(_ line: Line, number: Int, to script: inout Script) throws(TesseraError) {
    let words: [Substring] = line.step.words
    guard let verb = words.first?.lowercased() else {
      guard line.expectation.isEmpty else { throw .invalid(.malformedText, "nothing comes before the ->") }
      return
    }
    if verb != "echo" { try (line.step + line.expectation).checkUTF8() }
    guard verb != "seed", verb != "install" else {
      guard script.steps.isEmpty, line.expectation.isEmpty else {
        throw .invalid(
          .malformedText, "\(verb) says how to make the card, so it comes before every step, with no ->")
      }
      return try setUp(&script, verb: verb, Array(words.dropFirst()))
    }
    // In the other verbs' lines, "within" may be a name or text.
    let takesBudget = usage[verb] == nil || verb == "repeat" || verb == "total"
    let (step, earlyBudget) = takesBudget ? try splitBudget(from: line.step) : (line.step, nil)
    let (expected, lateBudget) = takesBudget ? try splitBudget(from: line.expectation) : (line.expectation, nil)
    guard earlyBudget == nil || lateBudget == nil else { throw .invalid(.malformedText, "a step has one budget") }
    guard !step.trimmed.isEmpty else {
      throw .invalid(.malformedText, "a budget goes on the line of its command, or after \"total\"")
    }
    let action: Action = usage[verb] == nil ? try command(step, verb: verb) : try action(step.words)
    let expectation: Expectation? = expected.isEmpty ? nil : try Expectation(expected.dropFirst(2), of: action)
    if expectation == nil, looksLikeStatusWord(action), let bytes = action.command {
      throw .invalid(
        .malformedText,
        "\(bytes.hex) is a status word, and no command. To expect it, put it on its command's line, as in COMMAND -> \(bytes.hex). "
          + "To send these two bytes, write \(bytes.hex) -> *")
    }
    var whole = Script.Step(action, expecting: expectation, line: number)
    (whole.budget, whole.endsInBudget) = (earlyBudget ?? lateBudget, lateBudget != nil)
    script.steps.append(whole)
  }

  /// Takes `within TIME` from the end of a step or an expectation.
  private static func splitBudget(from text: Substring) throws(TesseraError) -> (rest: Substring, budget: Budget?) {
    // Hex has no W, so most lines need no closer look.
    guard text.utf8.contains(where: { $0 == UInt8(ascii: "w") || $0 == UInt8(ascii: "W") }),
      let word = text.words.first(where: { $0.lowercased() == "within" })
    else { return (text, nil) }
    return (text[..<word.startIndex], try Budget(typed: String(text[word.endIndex...])))
  }

  /// Such a step needs an expectation, to show that it is meant to be sent.
  static func looksLikeStatusWord(_ action: Action) -> Bool {
    guard case .send(let bytes) = action, bytes.count == 2, let number = UInt16(bigEndianBytes: bytes) else {
      return false
    }
    return StatusWord(rawValue: number).isWellFormed && !nativeCommands.contains(bytes[0])
  }

  private static func command(_ text: Substring, verb: String) throws(TesseraError) -> Action {
    do { return .send(try [UInt8](hex: text)) } catch {
      if let mark = ["//", "/*", "--", ";"].first(where: { text.firstRange(of: $0) != nil }) {
        throw .invalid(.malformedText, "a comment starts with #, not \(mark)")
      }
      guard verb.allSatisfy(\.isLetter), !verb.allSatisfy(\.isHexDigit) else { throw error }
      let advice: String = verb.nearest(among: usage.keys.sorted()).map { "; did you mean \($0)?" } ?? ""
      throw .invalid(.malformedText, "\"\(verb.prefix(40).printable)\" is neither hex nor a verb" + advice)
    }
  }

  private static func setUp(_ script: inout Script, verb: String, _ words: [Substring]) throws(TesseraError) {
    if verb == "seed", script.seed == nil, words.count == 1, let seed = UInt64(typed: words[0]) {
      script.seed = seed
    } else if verb == "install", words.count == 3, words[1].lowercased() == "as" {
      script.aliases[try AID(typed: words[0])] = try AID(typed: words[2])
    } else {
      throw misuse(of: verb)
    }
  }

  private static func action(_ words: [Substring]) throws(TesseraError) -> Action {
    let lower: [String] = words.map { $0.lowercased() }
    if let action = plainActions[lower.joined(separator: " ")] { return action }
    let rest: [String] = words.dropFirst().map(String.init)
    switch lower[0] {
    case "echo": return .echo(rest.joined(separator: " "))
    case "snapshot" where rest.count <= 1: return .snapshot(rest.first ?? "")
    case "restore" where rest.count <= 1: return .restore(rest.first ?? "")
    case "call" where rest.count >= 2:
      return .call(try AID(typed: rest[0]), hook: rest[1], arguments: Array(rest.dropFirst(2)))
    case "record" where rest.count == 2:
      return .readRecord(
        try AID(typed: rest[0]), key: lower[2].hasPrefix("0x") ? try [UInt8](hex: rest[1]) : Array(rest[1].utf8))
    case "field" where rest.count == 2: return .readField(try AID(typed: rest[0]), path: rest[1])
    case "set" where rest.count >= 4 && lower[1] == "field":
      return .setField(try AID(typed: rest[1]), path: rest[2], value: rest[3...].joined(separator: " "))
    case "watch" where rest.count == 1 && rest[0].count == 2: return .watch(try [UInt8](hex: rest[0]).first ?? 0)
    case "search" where !rest.isEmpty: return .search(try [UInt8](hex: rest.joined(separator: " ")))
    case "repeat" where rest.count >= 2:
      let commands = lower.dropFirst(2).split(separator: "then", omittingEmptySubsequences: false)
      guard let count = Int(rest[0]), (1...repeatLimit).contains(count), !commands.contains([]) else {
        throw misuse(of: "repeat")
      }
      return .repeating(
        count, try commands.map { words throws(TesseraError) in try [UInt8](hex: words.joined(separator: " ")) })
    case "upgrade" where !rest.isEmpty: return .upgrade(try rest.map(Plugin.init(capFile:)))
    case "advance":
      guard let time = Duration(wordsInAnyUnit: lower.dropFirst()) else { throw misuse(of: "advance") }
      return .advance(time)
    case "wait":
      guard let time = Duration(words: lower.dropFirst()) else { throw misuse(of: "wait") }
      return .wait(time)
    default:
      let head: [String] = Array(lower.prefix { $0 != "on" })
      guard let fault = Fault(words: head), lower.count != head.count + 1 else { throw misuse(of: lower[0]) }
      try fault.validate()
      let pattern: String = lower.dropFirst(head.count + 1).joined(separator: " ")
      return .inject(fault, on: pattern.isEmpty ? nil : try BytePattern(pattern))
    }
  }

  private static func misuse(of verb: String) -> TesseraError {
    TesseraError.invalid(.malformedText, "expected \(usage[verb] ?? verb)")
  }
}
