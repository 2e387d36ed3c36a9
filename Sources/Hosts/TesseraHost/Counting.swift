// swift-format-ignore-file: AlwaysUseLowerCamelCase, AllPublicDeclarationsHaveDocumentation

import CTesseraHost
import Tessera
import TesseraSupport

// The functions of coverage and wear.

extension Coverage: HeldByC {
  static var noun: String { "coverage" }

  var worksAfterFork: Bool { true }
}

@c @implementation
public func tessera_coverage_new(_ coverage: Out<Handle>) -> Failure {
  answer { try required(coverage, "coverage").pointee = Handles.add(Coverage()) }
}

@c @implementation
public func tessera_coverage_text(_ coverage: Handle, _ which: UInt32, _ sources: CString, _ text: Out<CString>)
  -> Failure
{
  answer {
    let (counted, folder) = (try Handles.find(coverage, as: Coverage.self), sources.map(String.init(fromSystem:)))
    let whole =
      switch which {
      case TESSERA_COVERAGE_SUMMARY: counted.summary(sources: folder)
      case TESSERA_COVERAGE_LCOV: counted.lcov(sources: folder)
      case TESSERA_COVERAGE_USAGE: counted.usage
      default: throw TesseraError.invalid(.outOfRange, "a coverage has no text \(which)")
      }
    try required(text, "text").pointee = Lent.text(whole)
  }
}

@c @implementation
public func tessera_coverage_write(_ coverage: Handle, _ path: CString, _ sources: CString) -> Failure {
  answer {
    try Handles.find(coverage, as: Coverage.self).write(
      to: text(path, "path"), sources: sources.map(String.init(fromSystem:)))
  }
}

@c @implementation
public func tessera_coverage_merge(_ coverage: Handle, _ lcov: CString) -> Failure {
  answer { try Handles.find(coverage, as: Coverage.self).merge(lcov: text(lcov, "lcov")) }
}

@c @implementation public func tessera_coverage_free(_ coverage: Handle) -> Failure {
  answer { try Handles.remove(coverage, as: Coverage.self) }
}
