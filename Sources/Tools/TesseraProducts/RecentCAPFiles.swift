import Glibc
import TesseraCAP
import TesseraISO7816
import TesseraJavaCard
import TesseraRuntime
import TesseraSupport

/// The CAP files that this process has loaded last, by their contents.
///
/// Reading, verifying and linking are most of an install, and a load file keeps their results for any number of cards.
enum RecentCAPFiles {
  private struct Entry {
    let bytes: [UInt8]
    let fileName: String
    let loadFile: LoadFile
  }

  private static let countLimit: Int = 32
  /// Of all the files together.
  private static let sizeLimit: Int = 8 << 20
  /// The one that was used last comes first.
  private static let entries: Lock<[Entry]> = Lock([])

  static func loadFile(from bytes: [UInt8], fileName: String) throws(TesseraError) -> LoadFile {
    let known = entries.withLock { entries -> LoadFile? in
      let found = entries.firstIndex {
        $0.bytes.count == bytes.count && $0.fileName == fileName && memcmp($0.bytes, bytes, bytes.count) == 0
      }
      guard let found else { return nil }
      entries.insert(entries.remove(at: found), at: 0)
      return entries[0].loadFile
    }
    if let known { return known }
    let loadFile = capKind.loadFile(from: try CAPFile(bytes: bytes), fileName: fileName)
    entries.withLock { entries in
      entries.insert(Entry(bytes: bytes, fileName: fileName, loadFile: loadFile), at: 0)
      while entries.count > countLimit || entries.reduce(0, { $0 + $1.bytes.count }) > sizeLimit {
        entries.removeLast()
      }
    }
    return loadFile
  }
}
