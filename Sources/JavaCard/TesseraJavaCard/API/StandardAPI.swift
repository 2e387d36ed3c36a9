extension NativeClass {
  /// Every class that has Swift behind it.
  package static var standard: [NativeClass] {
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
  /// The table of tokens must have that class.
  init(named name: String) { self = API.shared.id(named: name) }
}

extension NativeClass {
  var id: ClassID { ClassID(named: name) }
}
