import Glibc
import TesseraISO7816

/// Questions about the names of files.
package enum Path {
  /// Throws for a name that no system call would take whole.
  package static func check(_ path: String) throws(TesseraError) {
    guard !path.utf8.contains(0) else { throw TesseraError(.unreadableFile, "a path cannot hold a zero byte") }
  }

  /// The absolute path with no links, or nil if there is no such file.
  package static func resolve(_ path: String) -> String? {
    guard let resolved = realpath(path, nil) else { return nil }
    defer { free(resolved) }
    return String(cString: resolved)
  }

  package static func exists(_ path: String) -> Bool { access(path, F_OK) == 0 }

  /// The absolute path of the folder that holds a file, or nil if there is no such file.
  package static func folder(of path: String) -> String? {
    resolve(path).flatMap { path in path.lastIndex(of: "/").map { String(path[..<$0]) } }
  }

  /// Makes a folder with a new name, which only its owner can enter, and returns its path.
  package static func makePrivateFolder(in parent: String) throws(TesseraError) -> String {
    let folder = "\(parent)/\(uniqueName())"
    guard mkdir(folder, 0o700) == 0 else { throw .system(SystemError(), "cannot make a folder in \(parent)") }
    return folder
  }

  /// A name for a temporary file, which nobody can guess.
  static func uniqueName() -> String { "tessera-" + UInt64.random(in: 0 ... .max).bigEndianBytes.prefix(5).hex }

  /// The last part of a path.
  package static func fileName(of path: String) -> String { String(path.split(separator: "/").last ?? "") }
}
