import Foundation

package struct ProcessResult: Sendable {
  package let status: Int32
  package let output: String
  package let errors: String

  package var lines: [String] { output.split(separator: "\n").map(String.init) }
}

package struct TestFailure: Error, CustomStringConvertible {
  package let description: String

  package init(_ description: String) { self.description = description }
}

package enum Paths {
  package static let repository = URL(filePath: #filePath).deletingLastPathComponent().appending(path: "../..")
    .standardized.path
  package static let build = URL(filePath: "/proc/self/exe").resolvingSymlinksInPath().deletingLastPathComponent().path
  package static let tessera = build + "/tessera"

  /// A file of public test data, if the environment says where that is.
  package static func data(_ name: String) -> String? {
    ProcessInfo.processInfo.environment["TESSERA_TEST_DATA"].map { $0 + "/" + name }
  }
}

/// A folder outside the repository, which is gone when this is.
package final class Scratch: Sendable {
  package let path = NSTemporaryDirectory() + "tessera-test-" + UUID().uuidString.prefix(8)

  package init() throws { try FileManager.default.createDirectory(atPath: path, withIntermediateDirectories: true) }

  deinit { try? FileManager.default.removeItem(atPath: path) }

  @discardableResult package func write(_ name: String, _ bytes: some Sequence<UInt8>) throws -> String {
    try Data(bytes).write(to: URL(filePath: path + "/" + name))
    return path + "/" + name
  }

  @discardableResult package func write(_ name: String, _ text: String) throws -> String { try write(name, text.utf8) }

  package func text(_ name: String) throws -> String {
    String(decoding: try contents(of: path + "/" + name), as: UTF8.self)
  }

  /// Runs a script of bash here. `tessera` in it is the program under test.
  @discardableResult package func shell(_ text: String) throws -> ProcessResult {
    try run(["bash", "-c", "PATH=$0:$PATH; " + text, Paths.build], in: path)
  }
}

/// Runs a program from the PATH to its end. A missing one has status 127.
@discardableResult
package func run(_ words: [String], input: String = "", in folder: String? = nil) throws -> ProcessResult {
  let scratch = try Scratch()
  var actions = posix_spawn_file_actions_t()
  posix_spawn_file_actions_init(&actions)
  defer { posix_spawn_file_actions_destroy(&actions) }
  posix_spawn_file_actions_addopen(&actions, 0, try scratch.write("in", input), O_RDONLY, 0)
  posix_spawn_file_actions_addopen(&actions, 1, scratch.path + "/out", O_WRONLY | O_CREAT, 0o600)
  posix_spawn_file_actions_addopen(&actions, 2, scratch.path + "/err", O_WRONLY | O_CREAT, 0o600)
  let arguments = (["env", "-C", folder ?? scratch.path] + words).map { strdup($0) }
  // Where a test has crippled OpenSSL for this process, the openssl command must still work.
  let environment = ProcessInfo.processInfo.environment.filter { $0.key != "OPENSSL_CONF" }.map {
    strdup("\($0)=\($1)")
  }
  defer { for string in arguments + environment { free(string) } }
  var (child, status) = (pid_t(), Int32())
  guard posix_spawnp(&child, "env", &actions, nil, arguments + [nil], environment + [nil]) == 0 else {
    throw TestFailure("cannot start \(words)")
  }
  while waitpid(child, &status, 0) < 0 && errno == EINTR {}
  func text(_ name: String) throws -> String {
    String(decoding: try Data(contentsOf: URL(filePath: scratch.path + "/" + name)), as: UTF8.self)
  }
  return try ProcessResult(
    status: status & 0x7F == 0 ? status >> 8 : 128 + status & 0x7F, output: text("out"), errors: text("err"))
}

/// Runs a program that must succeed, and returns its output.
@discardableResult package func require(_ words: [String], in folder: String? = nil) throws -> String {
  let result = try run(words, in: folder)
  guard result.status == 0 else {
    throw TestFailure("\(words) exited with \(result.status): \(result.errors)\(result.output)")
  }
  return result.output
}

@discardableResult package func tessera(_ words: String..., input: String = "", in folder: String? = nil) throws
  -> ProcessResult
{
  try run([Paths.tessera] + words, input: input, in: folder)
}

/// Runs some of these tests in a new process, with settings such as `NAME=VALUE` in its environment.
package func runTests(_ filter: String, settings: [String], options: [String] = []) throws -> ProcessResult {
  let program = try FileManager.default.destinationOfSymbolicLink(atPath: "/proc/self/exe")
  return try run(["env"] + settings + [program, "--testing-library", "swift-testing", "--filter", filter] + options)
}

package func contents(of path: String) throws -> [UInt8] { try [UInt8](Data(contentsOf: URL(filePath: path))) }
