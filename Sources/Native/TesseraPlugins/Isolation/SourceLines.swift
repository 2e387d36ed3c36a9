import TesseraSupport

/// Finds where in a plugin's source the frames of a backtrace are. It needs debug data in the library, and `addr2line`.
final class SourceLines: Sendable {
  private static let frameLimit: Int = 24
  private static let cacheLimit: Int = 1000

  private let library: String
  /// Whether `addr2line` runs in the sandbox too. It parses the plugin, and opens the files that its debug data names.
  private let isSandboxed: Bool
  /// By address. `tessera check` meets the same crash many times.
  private let known: Lock<[String: String?]> = Lock([:])

  init(library: String, isSandboxed: Bool) {
    self.library = library
    self.isSandboxed = isSandboxed
  }

  /// A crashed worker's output, with a place after each of the plugin's frames that has one, and the first such place.
  func annotate(_ output: [String]) -> (output: [String], source: String?) {
    let addresses = addresses(in: output)
    let places = lookUp(Set(addresses.values))
    var annotated = output
    var source: String?
    for index in addresses.keys.sorted() {
      guard let address = addresses[index], case let place?? = places[address] else { continue }
      annotated[index] += " at " + place
      // A header of the SDK is seldom where the fault is.
      if source == nil || source?.firstRange(of: ".h:") != nil { source = place }
    }
    return (annotated, source)
  }

  /// The addresses of the plugin's frames, by the number of their line.
  private func addresses(in output: [String]) -> [Int: String] {
    let frames = output.indices.filter { output[$0].hasSuffix("]") && output[$0].firstRange(of: ")[0x") != nil }
      .suffix(Self.frameLimit)
    var addresses: [Int: String] = [:]
    for index in frames { addresses[index] = address(in: output[index], isInnermost: index == frames.first) }
    // A sanitizer's report has other frames, such as `#1 0x7f...  (/path/counter.so+0x11f3)`.
    for (index, line) in output.enumerated() where frames.isEmpty && addresses.count < Self.frameLimit {
      guard let mark = line.firstRange(of: "(\(library)+0x") else { continue }
      addresses[index] = "0x" + line[mark.upperBound...].prefix(while: \.isHexDigit)
    }
    return addresses
  }

  /// From a frame such as `counter.so(+0x11f3)[0x7f...]` or `counter.so(verify+0x1c)[0x7f...]`.
  private func address(in frame: String, isInnermost: Bool) -> String? {
    // The worker's output is read as UTF-8, so its spelling of the path is too.
    let start = String(decoding: library.forSystem.dropLast().map(UInt8.init(truncatingIfNeeded:)), as: UTF8.self) + "("
    guard let text = frame.firstRange(of: start).map({ frame[$0.upperBound...].prefix { $0 != ")" } }),
      let plus = text.firstRange(of: "+0x"), let offset = UInt32(text[plus.upperBound...], radix: 16)
    else { return nil }
    // The plugin may have printed this itself, and it must not pass for an option.
    let symbol = text[..<plus.lowerBound]
    guard symbol.allSatisfy({ $0.isLetter || $0.isNumber || $0 == "_" || $0 == "$" }) else { return nil }
    // A caller's frame has the address after its call, which may be another line's.
    let exact = isInnermost || offset == 0 ? offset : offset - 1
    return (symbol.isEmpty ? "" : symbol + "+") + "0x" + String(exact, radix: 16)
  }

  private func lookUp(_ addresses: Set<String>) -> [String: String?] {
    known.withLock { known in
      if known.count > Self.cacheLimit { known = [:] }
      let new = addresses.filter { known[$0] == nil }.sorted()
      guard !new.isEmpty else { return known }
      let confinement = isSandboxed ? [IsolatedLibrary.workerProgram, "--confine", library] : []
      let command = Tool.find("addr2line").map { confinement + [$0, "-e", library] + new }
      let answers = command.flatMap(Tool.output)?.split(separator: "\n") ?? []
      for (position, address) in new.enumerated() {
        known[address] = .some(answers.count == new.count ? Self.place(answers[position]) : nil)
      }
      return known
    }
  }

  /// `addr2line` answers `file:line`, perhaps with a remark in brackets, or has `?` or 0 where it knows nothing.
  private static func place(_ answer: Substring) -> String? {
    let text = answer.firstRange(of: " (discriminator").map { answer[..<$0.lowerBound] } ?? answer
    guard let colon = text.lastIndex(of: ":"), let line = Int(text[colon...].dropFirst()), line > 0 else { return nil }
    return String(text)
  }
}
