internal import CTesseraABI
import TesseraRuntime

/// Collects the calls of services that isolated plugins make on a watched card, as one of the watch's observers.
///
/// One thread uses it.
package final class ServiceLog: CodeObserver, @unchecked Sendable {
  /// How many calls are kept.
  private static let limit: Int = 2000

  package let followsForks: Bool = false
  package private(set) var uses: [ServiceUse] = []
  /// The start of `process`, in the last module that has run.
  package internal(set) var entry: Backtrace?

  package init() {}

  var isFull: Bool { uses.count >= Self.limit }

  func add(_ use: ServiceUse) { uses.append(use) }
}

/// One call of a service by a plugin: what went in, what came out, and where it was made.
package final class ServiceUse {
  package enum Kind: Sendable {
    case read, write, resize, delete
    case begin, commit, abort
    case transient, random, explain, secureChannel
    /// A change of the instance's life cycle state.
    case lifeCycle
    /// `TESSERA_COMPARE`, whose two sides are `input` and `parameter`.
    case compare
    /// The check of a signature.
    case verify
    /// Any other cryptography.
    case crypto
    case other
  }

  package private(set) var kind: Kind
  package let backtrace: Backtrace
  /// The key of the record, and where in that it reads or writes.
  package internal(set) var record: String?
  package internal(set) var offset: Int = 0
  /// The key that cryptography is given, and whether that is a symmetric or a private one.
  package private(set) var key: [UInt8] = []
  package private(set) var usesSecretKey: Bool = false
  /// What is written, or what cryptography works on.
  package internal(set) var input: [UInt8] = []
  package private(set) var parameter: [UInt8] = []
  /// What is read, drawn at random, or computed.
  package internal(set) var output: [UInt8] = []
  /// It is false for a comparison or a signature that does not match, too.
  package internal(set) var hasSucceeded: Bool = true

  init(_ kind: Kind, from backtrace: Backtrace) { (self.kind, self.backtrace) = (kind, backtrace) }

  package var isWrite: Bool { [.write, .resize, .delete, .lifeCycle].contains(kind) }

  /// The same for two calls that the same chain of calls in the plugin has led to.
  package var site: Int { backtrace.offsets.reduce(0) { $0 &* 31 &+ Int($1) } }

  /// The plugin's own line that makes the call, and then its callers.
  package var places: [SourcePlace] { backtrace.places }

  package var place: SourcePlace? { places.first }

  func note(_ request: CryptoRequest) {
    (key, input, parameter) = (request.key, request.input, request.parameter)
    usesSecretKey = !key.isEmpty && !request.hasPublicKey
    switch request.operation {
    case TESSERA_COMPARE: kind = .compare
    case TESSERA_VERIFY, TESSERA_VERIFY_PLAIN: kind = .verify
    default: kind = .crypto
    }
  }
}

extension ServiceUse.Kind {
  /// By the offset of the function in `tessera_host`.
  private static let ofHost: [Int?: Self] = {
    let kinds: [(PartialKeyPath<tessera_host>, Self)] = [
      (\.record_length, .read), (\.record_read, .read), (\.record_write, .write), (\.record_resize, .resize),
      (\.record_delete, .delete), (\.begin, .begin), (\.commit, .commit), (\.abort, .abort), (\.transient, .transient),
      (\.random, .random), (\.explain, .explain), (\.set_life_cycle, .lifeCycle),
    ]
    return Dictionary(uniqueKeysWithValues: kinds.map { (MemoryLayout.offset(of: $0), $1) })
  }()

  /// Cryptography gets its kind later, from its request.
  init(_ service: Service) {
    if service.table == tessera_host.self {
      self = Self.ofHost[service.offset] ?? .other
    } else {
      self = service.table == tessera_secure_channel.self ? .secureChannel : .other
    }
  }
}
