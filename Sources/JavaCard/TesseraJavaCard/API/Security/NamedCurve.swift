import TesseraCrypto

/// One of the curves of `javacard.security.NamedParameterSpec`. Its object is a permanent one of the runtime's.
struct NamedCurve {
  enum Family {
    case prime(Curve.Name)
    case raw(RawKeyCurve)
  }

  /// A curve's reference follows from its place here, and heaps hold those. So a new one goes at the end.
  static let all: [NamedCurve] = [
    NamedCurve(0x0101, .raw(.ed25519), 255), NamedCurve(0x0103, .raw(.x25519), 255),
    NamedCurve(0x0202, .raw(.ed448), 456), NamedCurve(0x0204, .raw(.x448), 448),
    NamedCurve(0x1001, .prime(.p192), 192), NamedCurve(0x1002, .prime(.p224), 224),
    NamedCurve(0x1003, .prime(.p256), 256), NamedCurve(0x1004, .prime(.p384), 384),
    NamedCurve(0x1005, .prime(.p521), 521),
    NamedCurve(0x2003, .prime(.brainpoolP192r1), 192), NamedCurve(0x2004, .prime(.brainpoolP192t1), 192),
    NamedCurve(0x2005, .prime(.brainpoolP224r1), 224), NamedCurve(0x2006, .prime(.brainpoolP224t1), 224),
    NamedCurve(0x2007, .prime(.brainpoolP256r1), 256), NamedCurve(0x2008, .prime(.brainpoolP256t1), 256),
    NamedCurve(0x2009, .prime(.brainpoolP320r1), 320), NamedCurve(0x200A, .prime(.brainpoolP320t1), 320),
    NamedCurve(0x200B, .prime(.brainpoolP384r1), 384), NamedCurve(0x200C, .prime(.brainpoolP384t1), 384),
    NamedCurve(0x200D, .prime(.brainpoolP512r1), 512), NamedCurve(0x200E, .prime(.brainpoolP512t1), 512),
  ]

  /// The value of its constant.
  let name: Int
  let curve: Family
  let bits: Int

  private init(_ name: Int, _ curve: Family, _ bits: Int) {
    self.name = name
    self.curve = curve
    self.bits = bits
  }

  init(_ reference: Reference, _ machine: inout Machine) throws(Interruption) {
    let object = try machine.object(reference)
    guard object.type.id == .namedParameterSpec, let curve = Self.all.first(where: { $0.reference == reference }) else {
      throw machine.mistyped(object, as: "a NamedParameterSpec")
    }
    self = curve
  }

  var reference: Reference { PermanentObject.firstCurve + Reference(Self.all.firstIndex { $0.name == name } ?? 0) }

  func encodingLength(isPublic: Bool) -> Int {
    let size = (bits + 7) / 8
    return if case .prime = curve, isPublic { 1 + 2 * size } else { size }
  }
}

/// `javacard.security.NamedParameterSpec`.
enum NamedCurveMethod: String, NativeMethod {
  case getInstance, getName

  func call(_ arguments: Arguments, on machine: inout Machine) throws(Interruption) -> Int {
    guard self == .getInstance else { return try NamedCurve(arguments.this, &machine).name }
    guard let curve = NamedCurve.all.first(where: { $0.name == arguments[0] }) else {
      throw machine.noSuchAlgorithm(arguments[0])
    }
    return Int(curve.reference)
  }
}
