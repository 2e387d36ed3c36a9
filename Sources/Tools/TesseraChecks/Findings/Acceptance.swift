import TesseraISO7816
import TesseraRuntime
import TesseraSupport

/// A line of a file of accepted findings, such as `no-login in a.Store.put  # Anybody may add a key.`
///
/// It accepts the findings of its kind that meet all of its terms.
package struct Acceptance: Sendable {
  private enum Term: Sendable {
    case method(String)
    case line(file: String, Int)
    case field(String)
    case instruction(UInt8)
    case instance(AID)
  }

  private static let usage: String = "in METHOD, at FILE:LINE, field NAME, instruction INS or instance AID"

  /// The file and the line.
  let origin: String
  /// Without the reason.
  let text: String
  let reason: String
  let kind: Finding.Kind
  private var terms: [Term] = []

  /// An error names the file and the line.
  package static func all(in path: String) throws(TesseraError) -> [Acceptance] {
    let file = try TextFile(path: path, kind: "file of accepted findings")
    if let type = file.wrongType { throw .invalid(.malformedText, "\(path): it is not text: \(type.rawValue)") }
    var all: [Acceptance] = []
    for (number, line) in zip(1..., file.text.split(omittingEmptySubsequences: false, whereSeparator: \.isNewline)) {
      // By scalars, since a reason in a legacy encoding may start with what looks like an accent on the #.
      let code = Substring(line.unicodeScalars.prefix { $0 != "#" })
      guard !code.allSatisfy(\.isWhitespace) else { continue }
      let reason = Substring(line.unicodeScalars[code.endIndex...].dropFirst())
      do { all.append(try Acceptance(code, reason: reason, origin: "\(path):\(number)")) } catch {
        throw error.at("\(path):\(number)")
      }
    }
    return all
  }

  private init(_ code: Substring, reason: Substring, origin: String) throws(TesseraError) {
    try code.checkUTF8()
    let words = code.split(whereSeparator: \.isWhitespace).map(String.init)
    (self.origin, text) = (origin, words.joined(separator: " "))
    self.reason = reason.split(whereSeparator: \.isWhitespace).joined(separator: " ").printable
    kind = try Finding.Kind(typed: words[0])
    guard words.count > 1 else { throw .invalid(.malformedText, "after the kind comes its place: \(Self.usage)") }
    for index in stride(from: 1, to: words.count, by: 2) {
      terms.append(try Self.term(words[index], words.dropFirst(index + 1).first))
    }
    guard !self.reason.isEmpty else { throw .invalid(.malformedText, "say after a # why the finding is accepted") }
  }

  private static func term(_ keyword: String, _ value: String?) throws(TesseraError) -> Term {
    switch (keyword.lowercased(), value) {
    case ("in", let name?): return .method(name)
    case ("field", let name?): return .field(name)
    case ("instance", let aid?): return .instance(try AID(bytes: [UInt8](hex: aid)))
    case ("instruction", let hex?):
      guard let bytes = try? [UInt8](hex: hex), bytes.count == 1 else {
        throw .invalid(.malformedText, "an instruction is one byte in hex, not \"\(hex.printable)\"")
      }
      return .instruction(bytes[0])
    case ("at", let place?):
      guard let colon = place.lastIndex(of: ":"), let line = Int(place[colon...].dropFirst()) else {
        throw .invalid(.malformedText, "after \"at\" comes FILE:LINE, not \"\(place.printable)\"")
      }
      return .line(file: String(place[..<colon]), line)
    default:
      throw .invalid(
        .malformedText, "expected \(usage), not \"\(keyword.prefix(40).printable)\"; a reason starts with #")
    }
  }

  func accepts(_ finding: Finding) -> Bool {
    finding.kind == kind
      && terms.allSatisfy { term in
        switch term {
        case .method(let name): finding.place?.method?.ends(in: name, after: ".") == true
        case .line(let file, let line):
          finding.place?.line == line && finding.place?.file?.ends(in: file, after: "/") == true
        case .field(let name): finding.fields.contains { $0.ends(in: name, after: ".") }
        case .instruction(let instruction): finding.instruction == instruction
        case .instance(let aid): finding.instance == aid
        }
      }
  }

  /// The line that would accept a finding, up to its reason. It has no line number if it can do without, as those move.
  static func line(for finding: Finding) -> String {
    let instruction = finding.instruction.map { " instruction " + [$0].hex } ?? ""
    var terms = instruction + " instance \(finding.instance)"
    if finding.kind == .script, let place = finding.place?.fileAndLine, place.isOneWord {
      terms = " at " + place
    } else if finding.kind != .script, let method = finding.place?.method, method.isOneWord {
      // Many applets serve several instructions in that one method.
      terms = " in " + method + (method.ends(in: "process", after: ".") ? instruction : "")
    }
    return finding.kind.rawValue + terms + "  #"
  }
}

extension SourcePlace {
  /// Without a source line, `function` goes on to say where in the method the place is.
  var method: String? {
    guard line == nil else { return function }
    let name = String(function[..<(function.firstRange(of: " (")?.lowerBound ?? function.endIndex)])
    return name.isOneWord ? name : nil
  }
}

extension String {
  fileprivate var isOneWord: Bool { !isEmpty && self == printable && !contains { $0.isWhitespace || $0 == "#" } }

  /// Whether it is that name, with or without its package or its folder.
  fileprivate func ends(in name: String, after separator: String) -> Bool {
    self == name || hasSuffix(separator + name)
  }
}
