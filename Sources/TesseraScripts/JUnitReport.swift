import TesseraISO7816

/// Results in the XML that CI servers read.
package struct JUnitReport {
  private struct Case {
    let name: String
    let failure: String?
    let details: [String]
  }

  private let name: String
  private var cases: [Case] = []

  package init(name: String) { self.name = name }

  package mutating func add(_ name: String, failure: String? = nil, details: [String] = []) {
    cases.append(Case(name: name, failure: failure, details: details))
  }

  package var xml: String {
    let counts: String = "tests=\"\(cases.count)\" failures=\"\(cases.count { $0.failure != nil })\" errors=\"0\""
    let body: [String] = cases.map { test in
      let head: String = "    <testcase classname=\"\(name.markupEscaped)\" name=\"\(test.name.markupEscaped)\""
      guard let failure = test.failure else { return head + "/>" }
      let text: String = test.details.map(\.markupEscaped).joined(separator: "\n")
      return head + ">\n      <failure message=\"\(failure.markupEscaped)\">\(text)</failure>\n    </testcase>"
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
