import TesseraJavaCard

extension API {
  /// The Java Card API as Tessera has it.
  package static let standard: API = API(binding: binding)

  /// Every class that has Swift behind it.
  package static var binding: [NativeClass] {
    let all: [any APIClass.Type] = [
      // java.lang and javacard.framework
      Object.self, AIDObject.self, APDU.self, AppletObject.self, CardException.self, JCSystem.self, OwnerPIN.self,
      Resources.self, SensitiveArrays.self, Util.self,
      // javacard.security
      Checksum.self, Key.self, KeyAgreement.self, KeyBuilder.self, KeyPair.self, MessageDigest.self,
      NamedParameterSpec.self, RandomData.self, Signature.self, SignatureMessageRecovery.self,
      // javacardx
      AEADCipher.self, APDUUtil.self, Cipher.self,
      // org.globalplatform and tessera.phone
      CVM.self, GPRegistryEntry.self, GPSystem.self, SecureChannel.self, Broker.self,
    ]
    return all.flatMap { $0.classes }
  }
}

extension ClassID {
  /// That class must be declared.
  init(named name: String) { self = API.standard.id(named: name) }
}

extension NativeClass {
  var id: ClassID { ClassID(named: name) }
}
