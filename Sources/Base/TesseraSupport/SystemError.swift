import Glibc
import TesseraISO7816

/// A failed system call's error number. This is the one place that turns one into words.
package struct SystemError: Error, Equatable, CustomStringConvertible {
  package let number: Int32

  /// Call it before anything else that could set `errno`.
  package init(_ number: Int32 = errno) { self.number = number }

  /// In lower case, for the end of a sentence.
  package var description: String { String(cString: strerror(number)).lowercased() }
}

extension TesseraError {
  /// An error that reads "`attempt`: `cause`", such as "cannot listen at x: permission denied".
  package static func system(_ cause: SystemError, _ attempt: String, code: Code = .invalidInput) -> TesseraError {
    TesseraError(code, "\(attempt): \(cause)", detail: .systemCallFailed)
  }

  /// The error for a file that cannot be opened or read. The caller puts the file's name before it.
  package static func unreadable(_ cause: SystemError) -> TesseraError {
    guard cause.number == ENOENT else {
      return TesseraError(.unreadableFile, cause.description, detail: .systemCallFailed)
    }
    return TesseraError(.unreadableFile, "no such file", detail: .notFound)
  }
}
