import Glibc
import TesseraISO7816

/// A temporary folder with a new name, which only its owner can enter. Releasing this removes it, with all that it holds.
package final class PrivateFolder: Sendable {
  package let path: String
  private let descriptor: Int32

  package init(in parent: String) throws(TesseraError) {
    Leftovers.remove(in: parent + "/")
    let folder = "\(parent)/\(Leftovers.newFolderName())"
    guard mkdir(folder.forSystem, 0o700) == 0 else { throw .system(SystemError(), "cannot make a folder in \(parent)") }
    path = folder
    descriptor = open(folder.forSystem, O_RDONLY | O_CLOEXEC)
    guard descriptor >= 0 else { throw .system(SystemError(), "cannot open \(folder)") }
    Leftovers.markInUse(descriptor)
    try OutputFile.save([], to: "\(folder)/\(Leftovers.folderMark)", kind: .new)
  }

  deinit {
    Path.removeFolder(path)
    close(descriptor)
  }
}
