/// `javacard.security.KeyBuilder`. Every key implements `KeyEncryption`, whether that is asked for or not.
enum KeyBuilderMethod: String, NativeMethod {
  /// Persistent, clear on reset, and clear on deselect.
  private static let events: ClosedRange<Int> = 0...2

  case buildByType = "buildKey(BSZ)Ljavacard/security/Key;"
  case buildKey, buildKeyWithSharedDomain, buildXECKey, getMemoryType

  func call(_ arguments: Arguments, on machine: inout Machine) throws(Interruption) -> Int {
    let key: Key
    switch self {
    case .getMemoryType: return try Key(arguments.reference(0), &machine).event(&machine)
    case .buildByType:
      let (type, bits) = (arguments[0], arguments[1])
      guard type > 0, let kind = KeyKind.allCases.first(where: { $0.types.contains(type) }), kind.allows(bits: bits),
        let event = kind.types.firstIndex(of: type)
      else { throw machine.raise(.noSuchAlgorithm, "Tessera has no key of type \(type) with \(bits) bits") }
      key = try Key.make(kind, bits: bits, event: event, &machine)
    case .buildKey:
      let kind = try Self.kind(arguments, &machine)
      guard kind.allows(bits: arguments[2]) else {
        throw machine.raise(.noSuchAlgorithm, "Tessera has no key of the kind \(kind) with \(arguments[2]) bits")
      }
      key = try Key.make(kind, bits: arguments[2], event: arguments[1], &machine)
    case .buildKeyWithSharedDomain:
      let (kind, domain) = try (Self.kind(arguments, &machine), Key(arguments.reference(2), &machine))
      guard kind == .ecPublic || kind == .ecPrivate, domain.kind == .ecParameters else {
        throw machine.raise(.noSuchAlgorithm, "only an EC key can share a curve, and only that of a key of parameters")
      }
      key = try Key.make(kind, bits: domain.bits, event: arguments[1], domain: domain.reference, &machine)
    case .buildXECKey:
      // The top bit is `ATTR_PRIVATE`, and the rest is the memory.
      let (isPrivate, event) = (arguments[1] < 0, arguments[1] & Int(Int16.max))
      let curve = try NamedCurve(arguments.reference(0), &machine)
      guard Self.events.contains(event) else { throw machine.noSuchAlgorithm(curve.name, event) }
      key = try Key.make(
        isPrivate ? .xecPrivate : .xecPublic, bits: curve.bits, event: event, curve: curve.name, &machine)
    }
    return Int(key.reference)
  }

  /// From the first two arguments: an algorithmic type, and a kind of memory.
  private static func kind(_ arguments: Arguments, _ machine: inout Machine) throws(Interruption) -> KeyKind {
    guard arguments[0] > 0, let kind = KeyKind(rawValue: arguments[0]), events.contains(arguments[1]) else {
      throw machine.raise(
        .noSuchAlgorithm, "Tessera has no key of algorithmic type \(arguments[0]) in memory \(arguments[1])")
    }
    return kind
  }
}
