import Dispatch
import Glibc
import TesseraISO7816
import TesseraReaders
import TesseraSupport

/// A private reader inside a user's test or app. It has a thread of its own, and leaves the process's signals alone.
package enum HostedReader {
  package struct Ending: Sendable {
    /// Nil if the program was killed for taking too long.
    package let status: Int32?
    package let output: String
    package let errors: String
  }

  private static let outputLimit: Int = 16 << 20
  /// With no SIGCHLD to wake it, the server looks this often for the program's end.
  private static let pollMilliseconds: Int32 = 20
  /// What `keep` must remove when the process ends.
  private static let kept: Lock<[String]> = Lock([])

  /// Runs a program, and gives what it printed. Cancelling the task kills it.
  package static func run(_ command: [String], with reader: FaultyReader, timeout: Duration) async throws -> Ending {
    guard !command.isEmpty else { throw TesseraError.invalid(.wrongArguments, "name a program to run") }
    let cancellation = DispatchSemaphore(value: 0)
    let ending = try await withTaskCancellationHandler {
      try await withCheckedThrowingContinuation { continuation in
        DispatchQueue(label: "tessera.reader").async {
          continuation.resume(with: Result { try supervise(command, with: reader, timeout: timeout, cancellation) })
        }
      }
    } onCancel: {
      cancellation.signal()
    }
    try Task.checkCancellation()
    return ending
  }

  /// Returns once clients can connect at `socket`. The control socket is beside it, with `.control` added.
  package static func keep(_ reader: FaultyReader, at socket: String) throws(TesseraError) {
    let started = DispatchSemaphore(value: 0)
    let failure = Lock<TesseraError?>(nil)
    DispatchQueue(label: "tessera.reader").async {
      do throws(TesseraError) {
        try PrivateReader.with(slot(for: reader), catchingSignals: false, clientSocket: socket) {
          pcsc throws(TesseraError) in
          kept.withLock { $0 += [pcsc.clientSocket, pcsc.controlSocket, pcsc.folder] }
          atexit {
            for path in HostedReader.kept.withLock({ $0 }) where unlink(path.forSystem) != 0 { Path.removeFolder(path) }
          }
          started.signal()
          while true { _ = pcsc.serve() }
        }
      } catch {
        failure.withLock { $0 = error }
        started.signal()
      }
    }
    started.wait()
    if let error = failure.withLock({ $0 }) { throw error }
  }

  private static func slot(for reader: FaultyReader) -> CardSlot {
    CardSlot(reader) { try? OutputFile.standardError.write(Array("Tessera: \($0.printable)\n".utf8)) }
  }

  private static func supervise(
    _ command: [String], with reader: FaultyReader, timeout: Duration, _ cancellation: DispatchSemaphore
  )
    throws(TesseraError) -> Ending
  {
    var ending = Ending(status: nil, output: "", errors: "")
    try PrivateReader.with(slot(for: reader), catchingSignals: false) { pcsc throws(TesseraError) in
      let files = (output: pcsc.folder + "/output", errors: pcsc.folder + "/errors")
      let child = try pcsc.start(command, printingTo: files)
      let deadline = ContinuousClock.now + timeout
      var status: Int32?
      while status == nil, .now < deadline, cancellation.wait(timeout: .now()) == .timedOut {
        _ = pcsc.serve(milliseconds: pollMilliseconds)
        status = try child.exitStatus()
      }
      if status == nil { child.kill() }
      func text(_ path: String) throws(TesseraError) -> String {
        String(decoding: try RegularFile(path: path).read(outputLimit), as: UTF8.self)
      }
      ending = try Ending(status: status, output: text(files.output), errors: text(files.errors))
    }
    return ending
  }
}
