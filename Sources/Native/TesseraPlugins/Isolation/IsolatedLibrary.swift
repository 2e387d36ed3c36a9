internal import CTesseraLoader
import Glibc
import TesseraISO7816
import TesseraRuntime
import TesseraSupport

/// A plugin's file, from which workers are started. None of its code runs in this process.
final class IsolatedLibrary: Sendable {
  /// A plugin that needs more workers than this gets the rest by forking.
  private static let newProcessLimit: Int = 2
  static let workerProgram: String = (Library.homeFolder ?? ".") + "/tessera-worker"

  let path: String
  /// Tells this build of the file, with these limits, from any other. A card has one worker for each.
  let identity: String
  let sourceLines: SourceLines
  let instrumentation: Instrumentation
  private let version: String
  private let isolation: Isolation
  /// The worker whose descriptor was read, until a card takes it.
  private let spare: Lock<WorkerProcess?> = Lock(nil)
  /// How many workers cards have asked for, and the worker that the later ones are copies of.
  private let forks: Lock<(count: Int, original: WorkerProcess?)> = Lock((0, nil))

  /// `isolation` is nil for a library that is open in this process too.
  init(_ file: borrowing RegularFile, elf: ELFFile, isolation: Isolation?) throws(TesseraError) {
    path = file.resolvedPath
    version = file.version
    instrumentation = try Instrumentation(of: file, elf: elf)
    // A sandbox would keep it from writing its counts, and protects nobody from code that is in this process.
    var limits = isolation ?? Isolation(isSandboxed: !instrumentation.writesCounts)
    // The sanitizer reserves terabytes of addresses.
    if instrumentation.hasAddressSanitizer { limits.memoryLimit = nil }
    self.isolation = limits
    sourceLines = SourceLines(library: file.resolvedPath, isSandboxed: limits.isSandboxed)
    identity = "\(version) \(limits.hashValue)"
  }

  /// Loads the plugin in a worker, and checks its descriptor from outside.
  func plugin() throws(TesseraError) -> Plugin {
    let (worker, address): (WorkerProcess, UnsafeRawPointer?) = try start()
    func ask(_ type: tessera_message_type, _ address: UnsafeRawPointer, length: Int = 0) throws(TesseraError)
      -> WorkerMessage
    {
      try Self.loading(worker) { () throws(WorkerFailure) in
        try worker.send(WorkerMessage(type, [UInt32(length)], [rawBytes(of: address)]))
        return try worker.receive()
      }
    }
    let descriptor: Descriptor = Descriptor(
      read: { address, length throws(TesseraError) in try ask(tessera_message_peek, address, length: length).parts[0] },
      isInLibrary: { address throws(TesseraError) in try ask(tessera_message_locate, address).numbers[0] != 0 },
      applet: { IsolatedApplet(library: self, index: $0, module: $1, hooks: $2) })
    let plugin: Plugin = try descriptor.plugin(at: address, path: path)
    spare.withLock { $0 = worker }
    return plugin
  }

  func worker(asNewProcess: Bool) throws(TesseraError) -> WorkerProcess {
    let worker =
      if let first = spare.withLock({ $0.take() }) { first } else { try laterWorker(asNewProcess: asNewProcess) }
    worker.endsCleanly = instrumentation.writesCounts && !isolation.isSandboxed
    return worker
  }

  func add(_ discoveries: [UInt8], to trail: Trail) {
    let own = trail.parts[path] as? PluginTrail ?? PluginTrail(of: path, units: instrumentation.units)
    trail.parts[path] = own
    own.add(discoveries, to: trail)
  }

  private func laterWorker(asNewProcess: Bool) throws(TesseraError) -> WorkerProcess {
    guard try RegularFile(path: path).version == version else {
      throw TesseraError(.pluginCrashed, "its file has changed since it was loaded")
    }
    guard !asNewProcess else { return try start().worker }
    let copy = try forks.withLock { forks throws(TesseraError) -> WorkerProcess? in
      forks.count += 1
      guard forks.count >= Self.newProcessLimit else { return nil }
      let original = if let running = forks.original { running } else { try start(forking: true).worker }
      let copy = original.fork()
      forks.original = copy == nil ? nil : original
      return copy
    }
    return if let copy { copy } else { try start().worker }
  }

  private func start(forking: Bool = false) throws(TesseraError) -> (
    worker: WorkerProcess, descriptor: UnsafeRawPointer?
  ) {
    let program = Self.workerProgram
    guard access(program.forSystem, X_OK) == 0 else {
      throw TesseraError(
        .isolationUnavailable,
        "\(program) is missing; in a Swift package, add the product tessera-worker to your dependencies")
    }
    // Of the user's environment, a worker gets only the path to libraries. A Swift plugin finds our runtime through it.
    let runtime: String? = tessera_library_with("swift_retain").flatMap { Path.folder(of: String(fromSystem: $0)) }
    let libraryPath: [String] =
      (Invocation.variable("LD_LIBRARY_PATH") ?? "").split(separator: ":").map(String.init)
      + [runtime].compactMap { $0 }
    let folders: [String] = [Path.folder(of: path)].compactMap { $0 } + libraryPath
    let worker: WorkerProcess = try WorkerProcess(
      arguments: [
        program, path, "\(isolation.memoryLimit.map { max($0, 1) } ?? 0)", isolation.isSandboxed ? "sandboxed" : "open",
        forking ? "forking" : "single",
      ]
        + folders,
      // The C library's cache of freed blocks would count as heap in use, and hand out blocks without their filling.
      environment: [
        "SWIFT_BACKTRACE=enable=no", "GLIBC_TUNABLES=glibc.malloc.tcache_count=0",
        "LD_LIBRARY_PATH=" + libraryPath.joined(separator: ":"),
      ] + instrumentation.environment,
      isolation: isolation)
    worker.startDeadline()
    let message: WorkerMessage = try Self.loading(worker) { () throws(WorkerFailure) in try worker.receive() }
    switch message.type {
    case tessera_message_loaded where message.parts[0].count == MemoryLayout<UInt>.size:
      return (
        worker, message.parts[0].withUnsafeBytes { UnsafeRawPointer(bitPattern: $0.loadUnaligned(as: UInt.self)) }
      )
    case tessera_message_unopenable:
      throw explain(String(fromSystem: message.parts[0].map(CChar.init(truncatingIfNeeded:)) + [0]))
    case tessera_message_entryless: throw Library.missingEntryPoint
    case tessera_message_unsandboxed:
      let advice: String = "to run it without one, use --no-sandbox, or Isolation(isSandboxed: false)"
      throw TesseraError(.isolationUnavailable, "its sandbox cannot be set up: \(message.text.printable); \(advice)")
    default: throw TesseraError(.pluginCrashed, "while it was loading, the plugin sent a message that makes no sense")
    }
  }

  /// The loader's message, and the limit of the worker that may be behind it.
  private func explain(_ message: String) -> TesseraError {
    let error = Library.explain(message, path: path)
    if let limit = isolation.memoryLimit, message.hasSuffix("failed to map segment from shared object") {
      return TesseraError(error.code, "\(error.reason); the worker's memory limit of \(limit >> 20) MiB may be too low")
    }
    guard isolation.isSandboxed, message.firstRange(of: "cannot open shared object file") != nil else { return error }
    let advice = "the sandbox lets it load only the system's libraries, and those beside it or on LD_LIBRARY_PATH"
    return TesseraError(error.code, "\(error.reason); if that exists, note that \(advice)")
  }

  private static func loading<Value>(_ worker: WorkerProcess, _ body: () throws(WorkerFailure) -> Value)
    throws(TesseraError) -> Value
  {
    do {
      return try body()
    } catch {
      let output: String = worker.takeOutput().prefix(4).joined(separator: "; ").printable
      throw TesseraError(
        .pluginCrashed, "while it was loading, the plugin \(error.cause)" + (output.isEmpty ? "" : ": \(output)"))
    }
  }
}
