/// What a file is, by its first bytes. A refusal uses it to say what the user has given in place of the right file.
///
/// The raw value is a clause such as "it is a web page", with the cure if there is one.
package enum FileType: String, CaseIterable, Sendable {
  case empty = "it is empty"
  case lfsPointer = "it is a Git LFS pointer; fetch the file itself with git lfs pull"
  case webPage = "it is a web page; download the raw file, and not the page that shows it"
  case classFile = "it is a Java class file; tessera convert makes a CAP file of those"
  case exportFile = "it is a Java Card export file, which only tessera convert --import takes"
  case zipArchive = "it is a ZIP archive, such as a CAP file or a jar"
  case gzipArchive = "it is compressed with gzip; unpack it first"
  case staticArchive = "it is a static archive; link it with -shared"
  case elf = "it is a shared library or a program"
  case macOS = "it was built for macOS; build it for Linux"
  case windows = "it was built for Windows; build it for Linux"
  case database = "it is an SQLite database; if that is a card image, open it with --card"

  /// How many bytes it takes to tell.
  package static let prefixLength: Int = 256

  /// Nil for any other file, such as plain text.
  package init?(startingWith bytes: [UInt8]) {
    let start = Array(bytes.prefix(Self.prefixLength))
    guard let type = Self.allCases.first(where: { $0.matches(start) }) else { return nil }
    self = type
  }

  /// Such as "it is not a class file: it is empty".
  package static func refusal(of bytes: [UInt8], as wanted: String) -> String {
    "it is not \(wanted)" + (FileType(startingWith: bytes).map { ": " + $0.rawValue } ?? "")
  }

  private func matches(_ start: [UInt8]) -> Bool {
    switch self {
    case .empty: return start.isEmpty
    case .lfsPointer: return start.starts(with: "version https://git-lfs".utf8)
    case .webPage:
      // White space and a byte-order mark may come first.
      let text = String(decoding: start.drop { !(0x21...0x7E).contains($0) }, as: UTF8.self).lowercased()
      return text.hasPrefix("<!doctype html") || text.hasPrefix("<html")
    case .classFile: return start.starts(with: [0xCA, 0xFE, 0xBA, 0xBE]) && !Self.macOS.matches(start)
    case .exportFile: return start.starts(with: [0x00, 0xFA, 0xCA, 0xDE])
    // It starts with an entry, with the end of an archive that has none, or with the mark of one that could be split.
    case .zipArchive: return [[3, 4], [5, 6], [7, 8]].contains { start.starts(with: Array("PK".utf8) + $0) }
    case .gzipArchive: return start.starts(with: [0x1F, 0x8B])
    case .staticArchive: return start.starts(with: "!<arch>".utf8)
    case .elf: return start.starts(with: [0x7F] + "ELF".utf8)
    case .macOS:
      // A universal binary starts as a class file does, but has its few processors where that has a version of 45 or more.
      let isUniversal = start.starts(with: [0xCA, 0xFE, 0xBA, 0xBE, 0, 0, 0]) && start.dropFirst(7).first ?? .max < 45
      return isUniversal || start.starts(with: [0xCF, 0xFA, 0xED, 0xFE])
    case .windows: return start.starts(with: "MZ".utf8) && start.contains(0)
    case .database: return start.starts(with: "SQLite format 3".utf8)
    }
  }
}
