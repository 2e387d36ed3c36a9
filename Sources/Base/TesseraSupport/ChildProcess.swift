internal import CTesseraProcess
import Glibc
import TesseraISO7816

/// A program that this process has started. Every one is started here.
package struct ChildProcess: Sendable {
  package enum Role: Sendable {
    case plain
    /// It has a process group of its own, so that what it starts can be killed with it.
    case groupLeader
    /// It has a session of its own, so Ctrl-C does not reach it. It does not see the system's pcscd, and is killed when
    /// the thread that started it ends.
    case pcscd
  }

  package let id: Int32
  private var role: Role = .plain

  package init(id: Int32) { self.id = id }

  /// Starts a program with no signal blocked. A name with no slash is looked for on the PATH.
  ///
  /// - Parameters:
  ///   - command: The program and its arguments.
  ///   - environment: Each is `NAME=VALUE`.
  ///   - descriptors: What becomes its descriptors 0, 1, 2 and so on. Nil stands for `/dev/null`. It inherits the rest.
  ///   - role: How it stands to this process.
  package init(
    _ command: [String], environment: [String] = Invocation.environment, descriptors: [Int32?] = [], role: Role = .plain
  ) throws(SystemError) {
    let null = open("/dev/null", O_RDWR | O_CLOEXEC)
    guard null >= 0 else { throw SystemError() }
    defer { close(null) }
    // The copies lie clear of their final numbers, so that putting one in place overwrites no other.
    let count = Int32(descriptors.count)
    let copies = descriptors.map { fcntl($0 ?? null, F_DUPFD_CLOEXEC, count) }
    defer { for copy in copies { close(copy) } }
    guard !copies.contains(-1) else { throw SystemError() }

    let arguments = command.map { strdup($0.forSystem) } + [nil]
    let variables = environment.map { strdup($0.forSystem) } + [nil]
    defer { for string in arguments + variables { free(string) } }
    var id: Int32 = 0
    let error = tessera_spawn(&id, arguments, variables, copies, count, role == .groupLeader, role == .pcscd)
    guard error == 0 else { throw SystemError(error) }
    self.id = id
    self.role = role
  }

  package func send(_ signal: Int32) { Glibc.kill(role == .groupLeader ? -id : id, signal) }

  /// Nil while it runs, and then its status as a shell gives it. After that, the process is gone.
  ///
  /// It throws if the process is gone and has left no status, as happens where SIGCHLD is ignored.
  package func exitStatus() throws(TesseraError) -> Int32? {
    var status: Int32 = 0
    let ended = waitpid(id, &status, WNOHANG)
    guard ended >= 0 else {
      throw .system(SystemError(), "cannot learn how the program ended, perhaps because this process ignores SIGCHLD")
    }
    guard ended > 0 else { return nil }
    return status & 0x7F == 0 ? status >> 8 : 128 + status & 0x7F
  }

  /// Whether it has ended, with a status or without. After that, the process is gone.
  package func hasEnded() -> Bool { waitpid(id, nil, WNOHANG) != 0 }

  /// Kills it unless it has ended, and waits for it. Returns the signal that ended it, or else 0 and its exit status.
  /// Nil if it has left neither.
  @discardableResult package func kill() -> (signal: Int32, status: Int32)? {
    send(SIGKILL)
    var status: Int32 = 0
    while waitpid(id, &status, 0) < 0 {
      guard errno == EINTR else { return nil }
    }
    return (status & 0x7F, status >> 8)
  }
}
