import TesseraISO7816
import TesseraSupport

/// Results in the XML that CI servers read.
package struct JUnitReport {
  private struct Case {
    let name: String
    let failure: String?
    let details: [String]
    /// Whether it could not be run at all.
    var isError: Bool = false
  }

  private static let kind: OutputFile.Kind = OutputFile.Kind("a JUnit report of Tessera's") {
    $0.firstRange(of: #"<testsuite name="tessera "#.utf8) != nil
  }

  private let name: String
  private var cases: [Case] = []

  package init(name: String) { self.name = name }

  /// The report of a run that gave no results.
  package init(name: String, error: String) {
    self.name = name
    cases = [Case(name: name, failure: error, details: [], isError: true)]
  }

  /// It replaces only an empty file or an earlier report.
  package func write(to path: String) throws(TesseraError) {
    try OutputFile.save(Array((xml + "\n").utf8), to: path, kind: Self.kind)
  }

  package mutating func add(_ name: String, failure: String? = nil, details: [String] = []) {
    cases.append(Case(name: name, failure: failure, details: details))
  }

  package var xml: String {
    let errors = cases.count(where: \.isError)
    let failures = cases.count { $0.failure != nil } - errors
    let counts = "tests=\"\(cases.count)\" failures=\"\(failures)\" errors=\"\(errors)\""
    let body: [String] = cases.map { test in
      let head: String = "    <testcase classname=\"\(name.markupEscaped)\" name=\"\(test.name.markupEscaped)\""
      guard let failure = test.failure else { return head + "/>" }
      let text: String = test.details.map(\.markupEscaped).joined(separator: "\n")
      let element = test.isError ? "error" : "failure"
      return head + ">\n      <\(element) message=\"\(failure.markupEscaped)\">\(text)</\(element)>\n    </testcase>"
    }
    return
      ([
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>", "<testsuites \(counts)>",
        "  <testsuite name=\"\(name.markupEscaped)\" \(counts)>",
      ]
      + body + ["  </testsuite>", "</testsuites>"]).joined(separator: "\n")
  }
}

extension String {
  /// XML cannot hold control characters or non-characters at all, so those are spelled out.
  fileprivate var markupEscaped: String {
    printable.unicodeScalars.map { scalar in
      "<>&\"'".unicodeScalars.contains(scalar)
        ? "&#\(scalar.value);"
        : (scalar.properties.isNoncharacterCodePoint ? scalar.escaped(asASCII: true) : String(scalar))
    }.joined()
  }
}
