import TesseraCAP
import TesseraISO7816
import TesseraSupport

/// Finds the files of one kind that the user has named: by themselves, below a folder, or in a jar.
struct InputFiles {
  private static let sizeLimit: Int = 256 << 20

  private let suffix: String
  private var size: Int = 0
  /// How many files each folder, jar or file has given, by its resolved path. One that comes twice is read once.
  private var counts: [String: Int] = [:]
  private(set) var found: [(name: String, contents: [UInt8])] = []

  init(_ paths: [String], endingIn suffix: String) throws(TesseraError) {
    self.suffix = suffix
    for path in paths where try add(path, isNamed: true) == 0 {
      throw .invalid(.notFound, "\(path): it has no \(suffix) file")
    }
  }

  /// Returns how many files the path has.
  private mutating func add(_ path: String, isNamed: Bool) throws(TesseraError) -> Int {
    guard isNamed || path.hasSuffix(suffix) || Path.isFolder(path) else { return 0 }
    let key = Path.resolve(path) ?? path
    if let count = counts[key] { return count }
    // A link may lead back to a folder above it.
    counts[key] = 0
    var count = 0
    if Path.isFolder(path) {
      let names: [String]
      do { names = try Path.names(in: path) } catch { throw TesseraError.unreadable(error).at(path) }
      for name in names where !name.hasPrefix(".") { count += try add(path + "/" + name, isNamed: false) }
    } else {
      do { count = try addFile(path) } catch { throw error.at(path) }
    }
    counts[key] = count
    return count
  }

  private mutating func addFile(_ path: String) throws(TesseraError) -> Int {
    guard !path.hasSuffix(".java") else {
      throw .invalid(.wrongArguments, "it is source; compile it with javac, and name the class files")
    }
    let file = try RegularFile(path: path)
    try spend(file.size)
    let contents = try file.readAll()
    guard ZipArchive.isRecognized(contents) else {
      found.append((path, contents))
      return 1
    }
    let archive = try ZipArchive(contents)
    let wanted = archive.entries.filter { $0.name.hasSuffix(suffix) && !Self.isBeside($0) }
    for entry in wanted {
      try spend(entry.size)
      found.append(("\(path): \(entry.name)", try archive.contents(of: entry)))
    }
    return wanted.count
  }

  /// Whether an entry is a jar's own, or one that a Mac has added.
  private static func isBeside(_ entry: ZipArchive.Entry) -> Bool {
    entry.folders.first == "META-INF" || entry.folders.first == "__MACOSX" || entry.fileName.hasPrefix(".")
  }

  private mutating func spend(_ count: Int) throws(TesseraError) {
    size += count
    guard size <= Self.sizeLimit else {
      throw .invalid(.overLimit, "the input has more than \(Self.sizeLimit >> 20) MiB")
    }
  }
}
