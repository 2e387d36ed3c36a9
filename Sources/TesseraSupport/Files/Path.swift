import Glibc
import TesseraISO7816

/// The names of files, and the folders that hold them.
package enum Path {
  /// Throws for a name that no system call would take whole.
  package static func check(_ path: String) throws(TesseraError) {
    guard !path.utf8.contains(0) else { throw TesseraError(.unreadableFile, "a path cannot hold a zero byte") }
  }

  /// The absolute path with no links, or nil if there is no such file.
  package static func resolve(_ path: String) -> String? {
    guard let resolved = realpath(path.forSystem, nil) else { return nil }
    defer { free(resolved) }
    return String(fromSystem: resolved)
  }

  package static func exists(_ path: String) -> Bool { access(path.forSystem, F_OK) == 0 }

  package static func isPipe(_ path: String) -> Bool {
    var status = stat()
    return stat(path.forSystem, &status) == 0 && status.st_mode & S_IFMT == S_IFIFO
  }

  /// The absolute path of the folder that holds a file, or nil if there is no such file.
  package static func folder(of path: String) -> String? {
    resolve(path).flatMap { path in path.lastIndex(of: "/").map { String(path[..<$0]) } }
  }

  /// What a folder holds, in order.
  package static func names(in folder: String) throws(SystemError) -> [String] {
    guard let stream = opendir(folder.forSystem) else { throw SystemError() }
    defer { closedir(stream) }
    var names: [String] = []
    while let entry = readdir(stream) {
      let start = UnsafeRawPointer(entry) + (MemoryLayout<dirent>.offset(of: \.d_name) ?? 0)
      names.append(String(fromSystem: start.assumingMemoryBound(to: CChar.self)))
    }
    return names.filter { $0 != "." && $0 != ".." }.sorted()
  }

  /// Makes a folder, and those above it that are missing.
  package static func makeFolders(_ path: String) throws(TesseraError) {
    for end in path.indices.dropFirst().filter({ path[$0] == "/" }) + [path.endIndex] {
      let folder = String(path[..<end])
      guard exists(folder) || mkdir(folder.forSystem, 0o777) == 0 else {
        throw .system(SystemError(), "cannot make the folder \(folder)")
      }
    }
  }

  package static func makeLink(at path: String, to target: String) throws(TesseraError) {
    guard symlink(target.forSystem, path.forSystem) == 0 else { throw .system(SystemError(), "cannot write \(path)") }
  }

  /// Makes a folder with a new name, which only its owner can enter, and returns its path.
  package static func makePrivateFolder(in parent: String) throws(TesseraError) -> String {
    let folder = "\(parent)/\(uniqueName())"
    guard mkdir(folder.forSystem, 0o700) == 0 else { throw .system(SystemError(), "cannot make a folder in \(parent)") }
    return folder
  }

  /// Removes a folder of ours, with all that it holds. It follows no link.
  package static func removeFolder(_ folder: String) {
    emptyFolder(folder)
    rmdir(folder.forSystem)
  }

  package static func emptyFolder(_ folder: String) {
    for name in (try? names(in: folder)) ?? [] where unlink("\(folder)/\(name)".forSystem) != 0 && errno == EISDIR {
      removeFolder("\(folder)/\(name)")
    }
  }

  /// A name for a temporary file, which nobody can guess.
  static func uniqueName() -> String { "tessera-" + UInt64.random(in: 0 ... .max).bigEndianBytes.prefix(5).hex }

  /// The last part of a path.
  package static func fileName(of path: String) -> String { String(path.split(separator: "/").last ?? "") }
}
