import TesseraISO7816
import TesseraSupport

/// Runs a plugin in a worker process, so that a crash or a hang in it is only `6F00`. Each card has its own worker.
///
/// The program `tessera-worker` must be beside the running one: in a Swift package, depend on that product.
public struct Isolation: Hashable, Sendable {
  /// How long one callback, or loading, may take. Nil waits for good, as under a debugger.
  public var deadline: Duration?
  /// The most address space that the worker may take, in bytes, or nil for no limit.
  public var memoryLimit: Int?
  /// Whether the plugin is kept from files, sockets and other processes.
  public var isSandboxed: Bool

  /// A worker with these limits.
  public init(deadline: Duration? = .seconds(10), memoryLimit: Int? = 256 << 20, isSandboxed: Bool = true) {
    self.deadline = deadline
    self.memoryLimit = memoryLimit
    self.isSandboxed = isSandboxed
  }

  /// What a plugin gets when its loader names nothing: no isolation, unless `TESSERA_ISOLATE` is 1.
  public static let fromEnvironment: Isolation? =
    Invocation.variable("TESSERA_ISOLATE") == "1" ? Isolation() : nil
}

extension TesseraError.Code {
  /// The plugin crashed, hung or exited while it was being loaded.
  public static let pluginCrashed: Self = Self("pluginCrashed")
  /// The worker is missing or cannot start, or this system cannot set up its sandbox.
  public static let isolationUnavailable: Self = Self("isolationUnavailable")
}
