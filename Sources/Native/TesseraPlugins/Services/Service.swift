internal import CTesseraABI
internal import CTesseraLoader
import TesseraRuntime

/// One function of a table in the C ABI. This is its only definition: it serves in-process and isolated plugins alike.
package struct Service: Sendable {
  /// What the C function returns.
  enum Result: Sendable {
    /// A number, or with 0 a null pointer or nothing.
    case number(UInt32)
    /// The address at which the plugin finds that block of transient memory.
    case block(TransientKind)
    /// The address at which the plugin finds that table.
    case table(ServiceTable)

    static var null: Result { .number(0) }
  }

  /// Where it stands in its table's struct.
  let offset: Int?
  /// That struct.
  let table: Any.Type
  /// What the plugin gets if it fails. Nil stands for the error's own `tessera_result`.
  private let failure: UInt32?
  private let body: @Sendable (ServiceCall) throws(ServiceError) -> Result

  /// A service that returns a `tessera_result`, or nothing.
  init<Table>(_ field: PartialKeyPath<Table>, _ body: @escaping @Sendable (ServiceCall) throws(ServiceError) -> Void) {
    offset = MemoryLayout<Table>.offset(of: field)
    table = Table.self
    failure = nil
    self.body = { call throws(ServiceError) in
      try body(call)
      return .number(UInt32(TESSERA_OK))
    }
  }

  /// A service that returns a value of its own, which is `failure` if it fails.
  init<Table>(
    _ field: PartialKeyPath<Table>, failure: UInt32,
    _ body: @escaping @Sendable (ServiceCall) throws(ServiceError) -> Result
  ) {
    offset = MemoryLayout<Table>.offset(of: field)
    table = Table.self
    self.failure = failure
    self.body = body
  }

  func run(_ call: ServiceCall, hasRightHandle: Bool) -> Result {
    do throws(ServiceError) {
      guard hasRightHandle else {
        throw call.services.fail(.staleHandle, "a service was called with a handle that is not this callback's")
      }
      return try body(call)
    } catch {
      call.use?.hasSucceeded = false
      return .number(outcome(of: error))
    }
  }

  func outcome(of error: ServiceError) -> UInt32 { failure ?? UInt32(error.rawValue) }
}

/// A struct of services in the C ABI: the host's own, or an extension's.
package final class ServiceTable: Sendable {
  package let services: [Service]
  /// Whether the card decides which instances are offered it.
  let hasProvider: Bool
  /// What a worker needs to make the table: a `tessera_table_shape`, and what each service gives a stale handle.
  let description: [UInt8]
  /// The table for plugins in this process.
  let address: PluginAddress

  /// - Parameters:
  ///   - services: One for each function of the struct, in order.
  ///   - secondNumber: The field between the struct's size and its functions.
  ///   - first: The number of its first service, among those of all tables.
  ///   - hasProvider: Whether the card decides which instances are offered it.
  init(_ services: [Service], secondNumber: UInt32, first: Int, hasProvider: Bool = false) {
    let headerSize = 2 * MemoryLayout<UInt32>.size
    let offsets = services.indices.map { headerSize + $0 * MemoryLayout<UnsafeRawPointer>.size }
    precondition(services.map(\.offset) == offsets, "a table's services must be in the order of its header")
    let shape = tessera_table_shape(second_number: secondNumber, first: UInt32(first), count: UInt32(services.count))
    self.services = services
    self.hasProvider = hasProvider
    description = rawBytes(of: shape) + services.flatMap { rawBytes(of: $0.outcome(of: .staleHandle)) }
    address = PluginAddress(tessera_service_table(shape, serveInProcess))
  }
}
