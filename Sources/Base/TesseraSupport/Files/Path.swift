import Glibc
import TesseraISO7816

/// The names of files, and the folders that hold them.
package enum Path {
  /// Linux follows no more links than this in a row.
  private static let linkLimit: Int = 40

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

  package static func isPipe(_ path: String) -> Bool { type(of: path) == S_IFIFO }

  package static func isFolder(_ path: String) -> Bool { type(of: path) == S_IFDIR }

  package static func isRegularFile(_ path: String) -> Bool { type(of: path) == S_IFREG }

  private static func type(of path: String) -> mode_t? {
    var status = stat()
    return stat(path.forSystem, &status) == 0 ? status.st_mode & S_IFMT : nil
  }

  /// The absolute path of the folder that holds a file, or nil if there is no such file.
  package static func folder(of path: String) -> String? {
    resolve(path).flatMap { path in path.lastIndex(of: "/").map { String(path[..<$0]) } }
  }

  /// What a folder holds, in order.
  package static func names(in folder: String, where isWanted: (String) -> Bool = { _ in true }) throws(SystemError)
    -> [String]
  {
    guard let stream = opendir(folder.forSystem) else { throw SystemError() }
    defer { closedir(stream) }
    var names: [String] = []
    while let entry = readdir(stream) {
      let start = UnsafeRawPointer(entry) + (MemoryLayout<dirent>.offset(of: \.d_name) ?? 0)
      let name = String(fromSystem: start.assumingMemoryBound(to: CChar.self))
      if name != ".", name != "..", isWanted(name) { names.append(name) }
    }
    return names.sorted()
  }

  /// Makes a folder, and those above it that are missing.
  package static func makeFolders(_ path: String) throws(TesseraError) {
    for end in path.indices.dropFirst().filter({ path[$0] == "/" }) + [path.endIndex] {
      let folder = String(path[..<end])
      if mkdir(folder.forSystem, 0o777) == 0 { continue }
      let error = SystemError()
      // The look comes last, since another process may make the folder at any moment.
      guard exists(folder) else { throw .system(error, "cannot make the folder \(folder)") }
    }
  }

  package static func move(_ path: String, to target: String) throws(TesseraError) {
    guard rename(path.forSystem, target.forSystem) == 0 else { throw .system(SystemError(), "cannot write \(target)") }
  }

  package static func makeLink(at path: String, to target: String) throws(TesseraError) {
    guard symlink(target.forSystem, path.forSystem) == 0 else { throw .system(SystemError(), "cannot write \(path)") }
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

  /// The path up to and with its last slash, or `./` if it has none.
  package static func folderPrefix(of path: String) -> String {
    path.unicodeScalars.lastIndex(of: "/").map { String(path.unicodeScalars[...$0]) } ?? "./"
  }

  /// The file that writing to a path would change or make: the path itself, or else where its links lead.
  static func followingLinks(_ path: String) throws(SystemError) -> String {
    var (path, buffer) = (path, [CChar](repeating: 0, count: Int(PATH_MAX)))
    for _ in 0..<linkLimit {
      let length = readlink(path.forSystem, &buffer, buffer.count)
      guard length > 0 else { return path }
      let next = String(fromSystem: Array(buffer.prefix(length)) + [0])
      path = next.utf8.first == UInt8(ascii: "/") ? next : folderPrefix(of: path) + next
    }
    throw SystemError(ELOOP)
  }

  /// The last part of a path.
  package static func fileName(of path: String) -> String { String(path.split(separator: "/").last ?? "") }
}
