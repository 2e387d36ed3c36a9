import Testing
internal import XCTest

/// Where in a test. A `SourceLocation` as a default argument would make an XCTest file import Testing.
struct TestPlace {
  let fileID: String
  let file: StaticString
  let line: Int

  init(_ fileID: String, _ file: StaticString, _ line: Int) {
    (self.fileID, self.file, self.line) = (fileID, file, line)
  }

  /// Outside a Swift Testing test, the caller is an XCTest or a detached task, and each hears only its own kind.
  func fail(_ text: String) {
    if Test.current == nil { XCTFail(text, file: file, line: UInt(clamping: line)) }
    Issue.record(Comment(rawValue: text), sourceLocation: location)
  }

  /// XCTest has no warnings, so there it is printed.
  func warn(_ text: String) {
    guard Test.current != nil else { return print("\(file):\(line): warning: \(text)") }
    Issue.record(Comment(rawValue: text), severity: .warning, sourceLocation: location)
  }

  private var location: SourceLocation { SourceLocation(fileID: fileID, filePath: "\(file)", line: line, column: 1) }
}
