import TesseraRuntime
import TesseraSupport

/// Finds where in a plugin's source the frames of a backtrace are. It needs debug data in the library, and `addr2line`.
final class SourceLines: Sendable {
  private static let frameLimit: Int = 24
  private static let cacheLimit: Int = 1000

  private let library: String
  /// Whether `addr2line` runs in the sandbox too. It parses the plugin, and opens the files that its debug data names.
  private let isSandboxed: Bool
  /// By address: the function there, and those that it is inlined in. `tessera check` meets the same crash many times.
  private let known: Lock<[String: [SourceFrame]]> = Lock([:])

  init(library: String, isSandboxed: Bool) {
    self.library = library
    self.isSandboxed = isSandboxed
  }

  /// A crashed worker's output, with a line after each of the plugin's frames that has one, and the place of the crash.
  func annotate(_ output: [String]) -> (output: [String], source: SourcePlace?) {
    let addresses = addresses(in: output).sorted { $0.key < $1.key }
    var annotated = output
    for (address, frames) in zip(addresses, lookUp(addresses.map(\.value))) {
      if let line = frames.first?.place.pathAndLine { annotated[address.key] += " at " + line }
    }
    return (annotated, ownPlaces(at: addresses.map(\.value)).first)
  }

  /// The places of a backtrace that are in the author's code. With no debug data, they are functions or only offsets.
  func ownPlaces(at addresses: [String]) -> [SourcePlace] {
    let own = lookUp(addresses).joined().filter(\.isAuthors).map(\.place)
    guard !own.isEmpty else { return addresses.map { SourcePlace(function: name(of: $0)) } }
    return own.contains { $0.line != nil } ? own.filter { $0.line != nil } : own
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

  /// Such as `counter.so+0x11f3`.
  private func name(of address: String) -> String {
    address.hasPrefix("0x") ? "\(Path.fileName(of: library))+\(address)" : address
  }

  /// One list for each address. It is empty if `addr2line` is missing.
  private func lookUp(_ addresses: [String]) -> [[SourceFrame]] {
    known.withLock { known in
      if known.count > Self.cacheLimit { known = [:] }
      let new = Set(addresses.filter { known[$0] == nil }).sorted()
      let answers = new.isEmpty ? [] : askAddr2line(about: new)
      for (position, address) in new.enumerated() {
        let lines = answers.count == new.count ? answers[position] : []
        known[address] = stride(from: 1, to: lines.count, by: 2).map {
          SourceFrame(symbol: String(lines[$0 - 1]), position: lines[$0], address: name(of: address))
        }
      }
      return addresses.map { known[$0] ?? [] }
    }
  }

  /// For each address it prints that address, and then a function and its position for each level of inlining.
  private func askAddr2line(about addresses: [String]) -> [[Substring]] {
    let confinement = isSandboxed ? [IsolatedLibrary.workerProgram, "--confine", library] : []
    let command = Tool.find("addr2line").map { confinement + [$0, "-afiCe", library] + addresses }
    let lines = command.flatMap(Tool.output)?.split(separator: "\n") ?? []
    return lines.split(omittingEmptySubsequences: false) { $0.hasPrefix("0x") }.dropFirst().map(Array.init)
  }
}
