/// The Swift behind the methods of one of the API's classes: an enumeration with a case for each.
///
/// A case's raw value is the method's name, followed by its type where the name alone would not do.
protocol NativeMethod: RawRepresentable<String>, Sendable {
  /// Returns the result, which is ignored for a method that has none. A boolean is 0 or 1, and a reference its number.
  func call(_ arguments: Arguments, on machine: inout Machine) throws(Interruption) -> Int
}

/// Any of the API's methods that Tessera has. An existential would cost more to copy than most of them take to run.
enum Native: Sendable {
  case object(ObjectMethod)
  case exception(ExceptionMethod)
  case aid(AIDMethod)
  case apdu(APDUMethod)
  case applet(AppletMethod)
  case system(JCSystemMethod)
  case pin(PINMethod)
  case resources(ResourcesMethod)
  case sensitiveArrays(SensitiveArraysMethod)
  case util(UtilMethod)
  case classByte(ClassByteMethod)
  case checksum(ChecksumMethod)
  case checksumFactory(ChecksumMethod.Factory)
  case digest(DigestMethod)
  case digestFactory(DigestMethod.Factory)
  case random(RandomMethod)
  case randomFactory(RandomMethod.Factory)
  case key(KeyMethod)
  case keyBuilder(KeyBuilderMethod)
  case keyPair(KeyPairMethod)
  case namedCurve(NamedCurveMethod)
  case agreement(AgreementMethod)
  case agreementFactory(AgreementMethod.Factory)
  case cipher(CipherMethod)
  case cipherFactory(CipherMethod.Factory)
  case aead(AEADMethod)
  case signature(SignatureMethod)
  case signatureFactory(SignatureMethod.Factory)
  case recovery(RecoveryMethod)
  case gpSystem(GPSystemMethod)
  case registryEntry(RegistryEntryMethod)
  case secureChannel(SecureChannelMethod)
  case cvm(CVMMethod)
  case broker(BrokerMethod)

  @inline(__always) func call(_ arguments: Arguments, on machine: inout Machine) throws(Interruption) -> Int {
    switch self {
    case .object(let method): method.call(arguments, on: &machine)
    case .exception(let method): try method.call(arguments, on: &machine)
    case .aid(let method): try method.call(arguments, on: &machine)
    case .apdu(let method): try method.call(arguments, on: &machine)
    case .applet(let method): try method.call(arguments, on: &machine)
    case .system(let method): try method.call(arguments, on: &machine)
    case .pin(let method): try method.call(arguments, on: &machine)
    case .resources(let method): try method.call(arguments, on: &machine)
    case .sensitiveArrays(let method): try method.call(arguments, on: &machine)
    case .util(let method): try method.call(arguments, on: &machine)
    case .classByte(let method): method.call(arguments, on: &machine)
    default: try callLonger(arguments, on: &machine)
    }
  }

  /// These take so long that a call more is no loss, and inlining them would slow the others.
  @inline(never) private func callLonger(_ arguments: Arguments, on machine: inout Machine) throws(Interruption) -> Int
  {
    switch self {
    case .checksum(let method): try method.call(arguments, on: &machine)
    case .checksumFactory(let method): try method.call(arguments, on: &machine)
    case .digest(let method): try method.call(arguments, on: &machine)
    case .digestFactory(let method): try method.call(arguments, on: &machine)
    case .random(let method): try method.call(arguments, on: &machine)
    case .randomFactory(let method): try method.call(arguments, on: &machine)
    case .key(let method): try method.call(arguments, on: &machine)
    case .keyBuilder(let method): try method.call(arguments, on: &machine)
    case .keyPair(let method): try method.call(arguments, on: &machine)
    case .namedCurve(let method): try method.call(arguments, on: &machine)
    case .agreement(let method): try method.call(arguments, on: &machine)
    case .agreementFactory(let method): try method.call(arguments, on: &machine)
    case .cipher(let method): try method.call(arguments, on: &machine)
    case .cipherFactory(let method): try method.call(arguments, on: &machine)
    case .aead(let method): try method.call(arguments, on: &machine)
    case .signature(let method): try method.call(arguments, on: &machine)
    case .signatureFactory(let method): try method.call(arguments, on: &machine)
    case .recovery(let method): try method.call(arguments, on: &machine)
    case .gpSystem(let method): try method.call(arguments, on: &machine)
    case .registryEntry(let method): try method.call(arguments, on: &machine)
    case .secureChannel(let method): try method.call(arguments, on: &machine)
    case .cvm(let method): try method.call(arguments, on: &machine)
    case .broker(let method): try method.call(arguments, on: &machine)
    case .object, .exception, .aid, .apdu, .applet, .system, .pin, .resources, .sensitiveArrays, .util, .classByte:
      preconditionFailure("call runs these itself")
    }
  }
}
