import TesseraISO7816
import TesseraReaders
import TesseraSupport

/// Reads what `gp -d` prints. Each command expects the response that the log has, and all else is commentary.
enum GPLogParser {
  private struct Exchange {
    let isCommand: Bool
    let rest: Substring

    /// It starts with `A>>` or `A<<`. Later versions have other letters, and a channel, as in `A#1>>`.
    init?(_ line: Substring) {
      let text: Substring = line.drop(while: \.isWhitespace)
      guard let letter = text.first, "ABab".contains(letter) else { return nil }
      let arrows: Substring =
        text.dropFirst().first == "#" ? text.dropFirst(2).drop(while: \.isNumber) : text.dropFirst()
      guard arrows.hasPrefix(">>") || arrows.hasPrefix("<<") else { return nil }
      (isCommand, rest) = (arrows.first == ">", arrows.dropFirst(2))
    }

    /// Without the protocol, and the lengths and times in brackets.
    func bytes() throws(TesseraError) -> [UInt8] {
      try rest.checkUTF8()
      var text: Substring = rest.trimmed
      if text.uppercased().hasPrefix("T=") { text = text.drop { !$0.isWhitespace }.trimmed }
      var announced: Int?
      while text.first == "(", let close = text.firstIndex(of: ")") {
        let terms: [Int] = text[..<close].dropFirst().split(separator: "+").compactMap { UInt32($0).map(Int.init) }
        if terms.count == 2 { announced = terms[0] + terms[1] }
        text = text[close...].dropFirst().trimmed
      }
      let bytes: [UInt8] = try [UInt8](hex: text)
      // A command's figure leaves out Lc and Le.
      if let announced, isCommand ? bytes.count < announced : bytes.count != announced {
        throw .invalid(
          .malformedText, "the line announces \(announced) bytes and has \(bytes.count); was it wrapped or cut?")
      }
      return bytes
    }
  }

  static func isExchange(_ line: Substring) -> Bool { Exchange(line) != nil }

  static func parse(_ text: String, name: String) throws(TesseraError) -> [Script.Step] {
    var steps: [Script.Step] = []
    for line in Lines(of: text) where !line.content.isEmpty {
      let number = line.number
      do throws(TesseraError) {
        guard let exchange = Exchange(line.content) else {
          // A log of several runs connects anew for each.
          if !steps.isEmpty, line.content.lowercased().firstRange(of: "scardconnect(") != nil {
            steps.append(Script.Step(.reset, line: number))
          }
          continue
        }
        if exchange.isCommand {
          steps.append(Script.Step(.send(try exchange.bytes()), line: number))
          continue
        }
        guard let last = steps.last, last.action.command != nil, last.expectation == nil else {
          throw .invalid(.malformedText, "this response follows no command")
        }
        steps[steps.count - 1].expectation = Expectation(exactly: .response(try ResponseAPDU(bytes: exchange.bytes())))
      } catch {
        throw error.at("\(name):\(number)")
      }
    }
    return steps
  }
}
