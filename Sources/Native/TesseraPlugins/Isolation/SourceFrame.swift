internal import CTesseraLoader
import Glibc
import TesseraISO7816
import TesseraRuntime

/// What `addr2line` says of one function of a backtrace.
struct SourceFrame: Sendable {
  /// How the functions of the SDKs and of the standard libraries start: in C, in Rust, and as Swift mangles them.
  private static let foreignSymbols: [String] = [
    "tessera_", "tessera::", "<tessera::", "core::", "<core::", "alloc::", "<alloc::", "std::", "$s9AppletKit",
    "$s14TesseraISO7816", "$ss", "$sS",
  ]
  private static let foreignFolders: [String] = ["/usr/include/", "/usr/lib/", "/rustc/"]
  private static let symbolLimit: Int = 1000

  let place: SourcePlace
  /// A helper of the SDK is seldom where a fault is.
  let isAuthors: Bool

  /// - Parameters:
  ///   - symbol: The function, or `??`.
  ///   - position: `file:line`, perhaps with a remark in brackets. It has `?` or 0 where nothing is known.
  ///   - address: What stands in for a line.
  init(symbol: String, position: Substring, address: String) {
    isAuthors =
      !Self.foreignSymbols.contains(where: symbol.hasPrefix) && !Self.foreignFolders.contains(where: position.hasPrefix)
    let function = Self.readable(String(symbol.prefix(Self.symbolLimit))).printable
    let text = position.firstRange(of: " (discriminator").map { position[..<$0.lowerBound] } ?? position
    if let colon = text.lastIndex(of: ":"), let line = Int(text[colon...].dropFirst()), line > 0 {
      place = SourcePlace(function: function, file: String(text[..<colon]), line: line)
    } else {
      place = SourcePlace(function: symbol == "??" ? address : "\(function) (\(address))")
    }
  }

  /// `addr2line` leaves Swift's names mangled. This gives such as `Badge.Door.open`, also for a closure in that.
  private static func readable(_ symbol: String) -> String {
    guard symbol.hasPrefix("$s"), let demangled = swift_demangle(symbol, symbol.utf8.count, nil, nil, 0) else {
      return symbol
    }
    defer { free(demangled) }
    // A private name comes as `(open in _1A2B)`.
    let words = String(cString: demangled).replacing(/\((\w+) in _\w+\)/) { $0.1 }.split(separator: " ")
    let module = symbol.dropFirst("$s".count).drop(while: \.isNumber)
    let name = words.last { $0.contains("(") && $0.contains(".") && module.hasPrefix($0.prefix { $0 != "." }) }
    return name.map { String($0.prefix { $0 != "(" && $0 != "<" }) } ?? words.joined(separator: " ")
  }
}
