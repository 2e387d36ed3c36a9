import TesseraCAP
import TesseraISO7816
import TesseraJavaCard
import TesseraJavaCardAPI
import TesseraPlugins
import TesseraSupport

/// The kind of embedded code that every card takes.
package let capKind: CAPKind = CAPKind(api: .standard)

extension Plugin {
  /// Loads the shared library, CAP file or `.ijc` load file at `path`, and checks it. An error names the path and the
  /// cause.
  public init(path: String, isolation: Isolation? = .fromEnvironment) throws(TesseraError) {
    self = try TesseraError.at(path) { try Self(InputFile(path: path, limit: CAPFile.fileLimit), isolation: isolation) }
  }

  /// Takes only a CAP file or a load file, so it runs no code.
  package init(capFile path: String) throws(TesseraError) {
    self = try TesseraError.at(path) { () throws(TesseraError) in
      let file = try InputFile(path: path, limit: CAPFile.fileLimit)
      return try Self(capFile: file, path: path)
    }
  }

  init(_ file: borrowing InputFile, isolation: Isolation?) throws(TesseraError) {
    let start = try file.read(FileType.prefixLength)
    var path = file.path
    switch file.regular {
    case .some(let regular):
      guard CAPFile.isRecognized(startingWith: start, named: path) else {
        self = try Library.load(regular, isolation: isolation)
        return
      }
      path = regular.resolvedPath
    case .none:
      guard FileType(startingWith: start) != .elf else {
        throw TesseraError(.unreadableFile, "it is a shared library, and a plugin cannot come through a pipe")
      }
    }
    self = try Self(capFile: file, path: path)
  }

  private init(capFile file: borrowing InputFile, path: String) throws(TesseraError) {
    let bytes = try file.read(CAPFile.fileLimit + 1)
    self.init(embedding: try RecentCAPFiles.loadFile(from: bytes, fileName: Path.fileName(of: path)), path: path)
  }
}
