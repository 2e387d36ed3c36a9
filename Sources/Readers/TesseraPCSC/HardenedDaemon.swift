import Glibc
import TesseraSupport

/// A system pcscd as Debian 13 runs it: as root but with no capabilities, and with no sight of users' folders.
package enum HardenedDaemon {
  private static let unit: String = "/usr/lib/systemd/system/pcscd.service"
  private static let hiddenFolders: [String] = ["/home/", "/root/", "/run/user/", "/tmp/", "/var/tmp/"]

  /// Whether a socket is in a folder that gives new files to root's group. Only root can have set that up, and it is how
  /// such a daemon is let in.
  static func isWelcome(at socket: String) -> Bool {
    var folder = stat()
    guard let path = Path.folder(of: socket), stat(path.forSystem, &folder) == 0 else { return false }
    return folder.st_gid == 0 && folder.st_mode & S_ISGID != 0
  }

  /// What to do, if this system's pcscd is such a one and could not reach the socket or the driver.
  package static func advice(socket: String, driver: String) -> [String] {
    guard (try? TextFile(path: unit, kind: "unit"))?.text.firstRange(of: "\nProtectHome=yes") != nil else { return [] }
    var advice: [String] = []
    if isHidden(socket) || (geteuid() != 0 && !isWelcome(at: socket)) {
      advice.append(
        "this system's pcscd cannot open \(socket). Run `sudo install -d -o $USER -g root -m 2750 /run/tessera`, "
          + "and give --socket /run/tessera/card.sock")
    }
    if isHidden(driver) { advice.append("this system's pcscd cannot see \(driver). Install Tessera under /usr first") }
    return advice
  }

  private static func isHidden(_ path: String) -> Bool {
    hiddenFolders.contains(where: (Path.resolve(path) ?? path).hasPrefix)
  }
}
