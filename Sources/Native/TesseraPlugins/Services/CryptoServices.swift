internal import CTesseraABI
import TesseraCrypto
import TesseraISO7816
import TesseraRuntime

/// The C face of the host's cryptography: the `crypto` service, and the extension with options and pieces.
enum CryptoServices {
  /// The sizes that the three structs first had, which are the least that a plugin may state however they grow.
  private static let firstSizes: (request: Int, options: Int, state: Int) = (64, 32, 24)
  private static let outputLengthOffset: Int = MemoryLayout.offset(of: \tessera_crypto.output_length) ?? 0
  private static let stateLengthOffset: Int = MemoryLayout.offset(of: \tessera_crypto_state.length) ?? 0

  static func services() -> [Service] {
    [
      Service(\tessera_crypto_services.run) { call throws(ServiceError) in try run(call, options: call.address(2)) },
      Service(\tessera_crypto_services.update) { call throws(ServiceError) in try step(call, isLast: false) },
      Service(\tessera_crypto_services.finish) { call throws(ServiceError) in try step(call, isLast: true) },
    ]
  }

  static func runPlain(_ call: ServiceCall) throws(ServiceError) { try run(call, options: PluginAddress(nil)) }

  private static func run(_ call: ServiceCall, options: PluginAddress) throws(ServiceError) {
    let (request, fields) = try read(call, options: options)
    try call.services.withRandom(request.seedLength) { seed throws(ServiceError) in
      let output = try attempt(request, call) { () throws(TesseraError) in try request.perform(seed: seed) }
      try deliver(output, fields, call)
    }
  }

  private static func step(_ call: ServiceCall, isLast: Bool) throws(ServiceError) {
    let (request, fields) = try read(call, options: call.address(2))
    let place = try read(tessera_crypto_state(), at: call.address(3), size: firstSizes.state, "state", call)
    guard place.length <= place.capacity else {
      throw call.services.fail(.misuse, "crypto: the state's length is more than its capacity")
    }
    var state = Array(try call.bytes(at: PluginAddress(place.bytes), count: place.length, "the state"))
    let output = try attempt(request, call) { () throws(TesseraError) in
      guard let operation = try request.steppedOperation() else { throw request.unsupported }
      return try isLast ? operation.finish(state, with: request.input) : operation.update(&state, with: request.input)
    }
    if isLast { state = [] }
    guard state.count <= place.capacity else {
      throw call.services.fail(.misuse, "crypto: the state has \(state.count) bytes, and its buffer \(place.capacity)")
    }
    if !state.isEmpty { try call.require(PluginAddress(place.bytes), "the state") }
    try deliver(output, fields, call)
    call.write(
      number: try call.write(state[...], to: PluginAddress(place.bytes)), to: call.address(3) + stateLengthOffset)
  }

  private static func read(_ call: ServiceCall, options address: PluginAddress) throws(ServiceError)
    -> (CryptoRequest, tessera_crypto)
  {
    func bytes(_ start: UnsafeRawPointer?, _ count: UInt32, _ name: String) throws(ServiceError) -> [UInt8] {
      Array(try call.bytes(at: PluginAddress(start), count: count, name))
    }
    let fields = try read(tessera_crypto(), at: call.address(1), size: firstSizes.request, "request", call)
    var options = tessera_crypto_options()
    if !address.isNull { options = try read(options, at: address, size: firstSizes.options, "options", call) }
    let request = try CryptoRequest(
      operation: Int32(bitPattern: fields.operation), algorithm: Int32(bitPattern: fields.algorithm),
      key: bytes(fields.key, fields.key_length, "the key"),
      input: bytes(fields.input, fields.input_length, "the input"),
      parameter: bytes(fields.parameter, fields.parameter_length, "the parameter"),
      padding: Int32(bitPattern: options.padding), hash: Int32(bitPattern: options.hash), length: Int(options.length),
      context: bytes(options.context, options.context_length, "the context"))
    call.use?.note(request)
    try checkChip(has: request, call)
    return (request, fields)
  }

  private static func checkChip(has request: CryptoRequest, _ call: ServiceCall) throws(ServiceError) {
    func heed(_ shortfall: Shortfall?) throws(ServiceError) {
      guard let shortfall else { return }
      MachineServices(call.services).note(shortfall)
      if shortfall.isRefused { throw call.services.fail(.unsupported, "crypto: " + shortfall.reason) }
    }
    let profile: CardProfile = call.services.profile
    try heed(profile.shortfall(ofFamilies: request.neededAlgorithms))
    guard profile.namesConstants else { return }
    for constant in request.neededConstants { try heed(profile.shortfall(of: constant)) }
  }

  private static func read<Fields: BitwiseCopyable>(
    _ zero: Fields, at address: PluginAddress, size least: Int, _ name: String, _ call: ServiceCall
  ) throws(ServiceError) -> Fields {
    let size = try call.statedSize(ofStructAt: call.require(address, "the crypto \(name)"))
    guard size >= least else {
      throw call.services.fail(.misuse, "crypto: the \(name)'s size must be sizeof(\(Fields.self))")
    }
    return try call.copy(structAt: address, size: size, over: zero)
  }

  /// A mismatch is an answer, so it is bad data that needs no explanation.
  private static func attempt(
    _ request: CryptoRequest, _ call: ServiceCall, _ body: () throws(TesseraError) -> [UInt8]?
  ) throws(ServiceError)
    -> [UInt8]
  {
    do {
      let output = try body()
      call.trail?.work += request.effort
      call.use?.output = output ?? []
      if let output { return output }
    } catch {
      throw call.services.fail(error.code == .invalidInput ? .badData : .unsupported, "crypto: \(error.reason)")
    }
    throw .badData
  }

  private static func deliver(_ output: [UInt8], _ fields: tessera_crypto, _ call: ServiceCall) throws(ServiceError) {
    guard output.count <= fields.output_capacity else {
      throw call.services.fail(
        .misuse, "crypto: the output has \(output.count) bytes, and its buffer \(fields.output_capacity)")
    }
    let count = try call.write(output[...], to: PluginAddress(fields.output))
    call.write(number: count, to: call.address(1) + outputLengthOffset)
  }
}
