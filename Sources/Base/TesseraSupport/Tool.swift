import Glibc

/// Another program that answers one question.
package enum Tool {
  private static let patience: Duration = .seconds(5)
  private static let outputLimit: Int = 64 << 10

  /// The path of a program that is on the PATH, or else in one of those folders.
  package static func find(_ name: String, orIn folders: [Substring] = []) -> String? {
    let path = (Invocation.variable("PATH") ?? "/usr/bin").split(separator: ":")
    return (path + folders).map { "\($0)/\(name)" }.first { access($0.forSystem, X_OK) == 0 }
  }

  /// What it prints, or nil if it cannot be started. It is found on the PATH, and is stopped if it takes too long.
  package static func output(of command: [String]) -> String? {
    var ends: [Int32] = [0, 0]
    let kind = Int32(SOCK_STREAM.rawValue | SOCK_CLOEXEC.rawValue)
    guard socketpair(AF_UNIX, kind, 0, &ends) == 0 else { return nil }
    defer { close(ends[0]) }
    let child = try? ChildProcess(command, descriptors: [nil, ends[1], nil])
    close(ends[1])
    guard let child else { return nil }

    let deadline = ContinuousClock.now + patience
    var output: [UInt8] = []
    var buffer = [UInt8](repeating: 0, count: 4096)
    while output.count < outputLimit, .now < deadline {
      var stream = pollfd(fd: ends[0], events: Int16(POLLIN), revents: 0)
      guard poll(&stream, 1, 100) > 0 else { continue }
      let count = read(ends[0], &buffer, buffer.count)
      guard count > 0 else { break }
      output += buffer.prefix(count)
    }
    child.kill()
    return String(decoding: output, as: UTF8.self)
  }
}
