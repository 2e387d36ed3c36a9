import Glibc
import TesseraISO7816

/// Paths, arguments and variables are bytes to the system, and need not be UTF-8. These keep every byte.
extension String {
  package init(fromSystem text: UnsafePointer<CChar>) {
    self.init(keeping: UnsafeRawBufferPointer(start: text, count: strlen(text)))
  }

  init(keeping bytes: some Collection<UInt8>) {
    if let valid = String(validating: bytes, as: UTF8.self),
      valid.unicodeScalars.allSatisfy({ $0.standsForByte == nil })
    {
      self = valid
    } else {
      self.init(String.UnicodeScalarView(bytes.map(Unicode.Scalar.init(standingFor:))))
    }
  }

  /// As a C string, for a system call.
  package var forSystem: [CChar] { keptBytes.map(CChar.init(truncatingIfNeeded:)) + [0] }

  var keptBytes: [UInt8] {
    var bytes: [UInt8] = []
    for scalar in unicodeScalars {
      if let byte = scalar.standsForByte { bytes.append(byte) } else { bytes += scalar.utf8 }
    }
    return bytes
  }
}

/// What this process was started with.
package enum Invocation {
  /// Without the program's name.
  package static var arguments: [String] { Array(strings(CommandLine.unsafeArgv).dropFirst()) }

  /// Each is `NAME=VALUE`.
  package static var environment: [String] { strings(environ) }

  package static func variable(_ name: String) -> String? { getenv(name).map { String(fromSystem: $0) } }

  /// Fills the place of each standard stream that is closed, or else the next file to be opened would get its text.
  /// Using such a stream still fails.
  package static func reserveStandardStreams() {
    for stream in [STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO] where fcntl(stream, F_GETFD) < 0 {
      _ = open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY)
    }
  }

  private static func strings(_ list: UnsafeMutablePointer<UnsafeMutablePointer<CChar>?>) -> [String] {
    var strings: [String] = []
    while let next = list[strings.count] { strings.append(String(fromSystem: next)) }
    return strings
  }
}
