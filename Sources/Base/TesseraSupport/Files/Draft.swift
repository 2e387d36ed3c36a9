import Glibc

/// A whole new file that does not have its name yet. If it is released first, or its process is killed, it is gone.
///
/// It is a file with no name at all, except on a file system that has none of those, and for a moment while it replaces
/// another. Then it has a hidden name, and ``Leftovers`` removes what a kill leaves.
final class Draft {
  /// Linux's `O_TMPFILE`, which Glibc does not export to Swift.
  private static let nameless: Int32 = 0o20_000_000 | O_DIRECTORY

  /// It is open for writing, at the file's end.
  let descriptor: Int32
  private let target: String
  /// With a slash at its end.
  private let folder: String
  private var hiddenName: String?

  /// - Parameters:
  ///   - bytes: What the file holds.
  ///   - target: The name that it is to get.
  ///   - mode: Its permissions, before the umask. If it is to replace a file, it takes that one's instead.
  init(of bytes: [UInt8], for target: String, mode: mode_t) throws(SystemError) {
    let folder = Path.folderPrefix(of: target)
    Leftovers.remove(in: folder)
    var old = stat()
    let isReplacing = stat(target.forSystem, &old) == 0
    let (flags, firstMode) = (O_WRONLY | O_CLOEXEC, isReplacing ? 0o600 : mode)
    var opened = open(folder.forSystem, flags | Self.nameless, firstMode)
    if opened < 0 {
      let name = Leftovers.newDraftName(in: folder)
      opened = open(name.forSystem, flags | O_CREAT | O_EXCL, firstMode)
      guard opened >= 0 else { throw SystemError() }
      hiddenName = name
    }
    descriptor = opened
    self.target = target
    self.folder = folder
    Leftovers.markInUse(descriptor)
    try OutputFile.write(bytes, to: descriptor)
    guard isReplacing else { return }
    // Only root can give a file away, and some file systems have no modes.
    _ = fchown(descriptor, old.st_uid, old.st_gid)
    fchmod(descriptor, old.st_mode)
    guard fsync(descriptor) == 0 else { throw SystemError() }
  }

  deinit {
    if let hiddenName { unlink(hiddenName.forSystem) }
    close(descriptor)
  }

  /// Gives it its name, in place of any file that has that.
  func publish() throws(SystemError) {
    if hiddenName == nil {
      if link(as: target) { return }
      guard errno == EEXIST else { throw SystemError() }
      let name = Leftovers.newDraftName(in: folder)
      guard link(as: name) else { throw SystemError() }
      hiddenName = name
    }
    guard let name = hiddenName, rename(name.forSystem, target.forSystem) == 0 else { throw SystemError() }
    hiddenName = nil
  }

  /// Gives it its name unless a file has that, and syncs both to the disk.
  func publishAsNew() throws(SystemError) {
    guard fsync(descriptor) == 0 else { throw SystemError() }
    if !link(as: target) {
      guard errno != EEXIST, hiddenName != nil else { throw SystemError() }
      // The file system has no hard links, as FAT and some SMB shares do not. So the name is taken first, by an empty file.
      let placeholder = open(target.forSystem, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0o600)
      guard placeholder >= 0 else { throw SystemError() }
      close(placeholder)
      do { try publish() } catch {
        unlink(target.forSystem)
        throw error
      }
    }
    let directory = open(folder.forSystem, O_RDONLY | O_CLOEXEC)
    fsync(directory)
    close(directory)
  }

  private func link(as name: String) -> Bool {
    let source = hiddenName ?? "/proc/self/fd/\(descriptor)"
    return linkat(AT_FDCWD, source.forSystem, AT_FDCWD, name.forSystem, AT_SYMLINK_FOLLOW) == 0
  }
}
