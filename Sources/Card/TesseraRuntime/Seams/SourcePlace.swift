/// A place in an applet's code.
package struct SourcePlace: Hashable, Sendable, CustomStringConvertible {
  /// Such as `a.Purse.debit`. With no source line, it also tells where in the code the place is.
  package let function: String
  /// The source file: for Java below the source root, and for a plugin as its debug data have it.
  package let file: String?
  package let line: Int?

  package init(function: String, file: String? = nil, line: Int? = nil) {
    (self.function, self.file, self.line) = (function, file, line)
  }

  /// Such as `Purse.java:26`.
  package var fileAndLine: String? {
    guard let file, let line else { return nil }
    return "\(file.split(separator: "/").last ?? ""):\(line)"
  }

  /// Such as `/src/purse.c:26`.
  package var pathAndLine: String? {
    guard let file, let line else { return nil }
    return "\(file):\(line)"
  }

  /// Such as `a.Purse.debit (Purse.java:26)`.
  package var description: String { function + (fileAndLine.map { " (\($0))" } ?? "") }
}
