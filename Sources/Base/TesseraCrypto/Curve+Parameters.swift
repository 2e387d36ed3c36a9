internal import CTesseraOpenSSL
import TesseraISO7816
import TesseraSupport

/// Curves by their names, and by their parameters.
extension Curve {
  /// The raw values are OpenSSL's names.
  package enum Name: String, CaseIterable, Sendable {
    case p256 = "prime256v1"
    case p384 = "secp384r1"
    case p521 = "secp521r1"
    case p192 = "prime192v1"
    case p224 = "secp224r1"
    case secp256k1, secp112r1, secp128r1, secp160r1
    case brainpoolP192r1, brainpoolP224r1, brainpoolP256r1, brainpoolP320r1, brainpoolP384r1, brainpoolP512r1
    case brainpoolP192t1, brainpoolP224t1, brainpoolP256t1, brainpoolP320t1, brainpoolP384t1, brainpoolP512t1
  }

  /// All are big-endian numbers, but for the generator, which is a point. OpenSSL works out the cofactor.
  package struct Parameters: Hashable, Sendable {
    package let prime: [UInt8]
    package let a: [UInt8]
    package let b: [UInt8]
    package let generator: [UInt8]
    package let order: [UInt8]

    package init(prime: [UInt8], a: [UInt8], b: [UInt8], generator: [UInt8], order: [UInt8]) {
      self.prime = prime
      self.a = a
      self.b = b
      self.generator = generator
      self.order = order
    }
  }

  /// Of the field's prime.
  package static let bitCounts: ClosedRange<Int> = 112...528
  private static let cacheLimit: Int = 64

  private static let byName: Lock<[Name: Curve]> = Lock([:])
  /// A card states its curve again for each operation, and checking it takes far longer than using it.
  private static let byParameters: Lock<[Parameters: Curve]> = Lock([:])
  /// OpenSSL has faster code for some of these than for a curve that it does not know by name.
  private static let standardNames: [Parameters: Name] = Dictionary(
    uniqueKeysWithValues: Name.allCases.compactMap { name in (try? named(name).parameters).map { ($0, name) } })

  package static func named(_ name: Name) throws(TesseraError) -> Curve {
    try byName.withLock { curves throws(TesseraError) in
      if let known = curves[name] { return known }
      let identifier = OBJ_sn2nid(name.rawValue)
      let title = EC_curve_nid2nist(identifier).map { String(cString: $0) } ?? name.rawValue
      let curve = Curve(try require(EC_GROUP_new_by_curve_name_ex(libraryContext, nil, identifier)), name: title)
      curves[name] = curve
      return curve
    }
  }

  package static func with(_ parameters: Parameters) throws(TesseraError) -> Curve {
    if let known = byParameters.withLock({ $0[parameters] }) { return known }
    let curve = if let name = standardNames[parameters] { try named(name) } else { try make(parameters) }
    byParameters.withLock { curves in
      if curves.count >= cacheLimit { curves.removeAll() }
      curves[parameters] = curve
    }
    return curve
  }

  package var parameters: Parameters {
    get throws(TesseraError) {
      let numbers = try BigNumbers()
      let (prime, a, b) = try (numbers.number([]), numbers.number([]), numbers.number([]))
      try check(EC_GROUP_get_curve(group, prime, a, b, numbers.context))
      return try Parameters(
        prime: numbers.bytes(prime, count: size), a: numbers.bytes(a, count: size), b: numbers.bytes(b, count: size),
        generator: encode(EC_GROUP_get0_generator(group), numbers), order: numbers.bytes(order, count: scalarSize))
    }
  }

  private static func make(_ given: Parameters) throws(TesseraError) -> Curve {
    guard [given.prime, given.a, given.b, given.order].allSatisfy({ $0.count <= bitCounts.upperBound / 8 + 1 }) else {
      throw invalid("a curve's numbers have at most \(bitCounts.upperBound) bits")
    }
    let numbers = try BigNumbers()
    let (prime, context) = (try numbers.number(given.prime), numbers.context)
    // Applets do arithmetic by making each point the generator in turn, so this is not the place to be slow.
    let isKnownPrime = standardNames.keys.contains { $0.prime == given.prime }
    guard bitCounts.contains(Int(BN_num_bits(prime))), isKnownPrime || BN_check_prime(prime, context, nil) == 1 else {
      throw invalid("a curve's field is a prime of \(bitCounts.lowerBound) to \(bitCounts.upperBound) bits")
    }
    let group = try require(EC_GROUP_new_curve_GFp(prime, numbers.number(given.a), numbers.number(given.b), context))
    defer { EC_GROUP_free(group) }
    guard EC_GROUP_check_discriminant(group, context) == 1 else { throw invalid("a and b make no elliptic curve") }
    let (generator, order) = try (numbers.point(on: group), numbers.number(given.order))
    guard given.generator.count > 1,
      EC_POINT_oct2point(group, generator, given.generator, given.generator.count, context) == 1
    else { throw invalid("the generator is not a point on the curve") }
    guard BN_is_odd(order) == 1, BN_is_one(order) == 0, EC_GROUP_set_generator(group, generator, order, nil) == 1
    else { throw invalid("the generator's order does not fit the curve") }
    return Curve(try require(EC_GROUP_dup(group)), name: "that curve")
  }
}
