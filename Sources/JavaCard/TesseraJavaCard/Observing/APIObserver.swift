import TesseraCAP

/// Follows one callback, and hears of the API's methods too.
package protocol APIObserver: CallbackObserver {
  func willRun(_ call: APICall, _ heap: borrowing Heap)
  /// The latest call that has not ended has returned or thrown.
  ///
  /// - Parameter result: Its first cell, if it has one. Nil if it has thrown.
  func didRunCall(result: Int?, _ heap: borrowing Heap)
}

/// All the overloads of one of the API's methods.
package struct APIMethod: Hashable {
  package let owner: ClassID
  package let name: String
}

/// A call of one of the API's methods. Nothing has checked its arguments yet.
package struct APICall {
  package let method: APIMethod
  /// One for each cell, with `this` first.
  package let arguments: [Int]
  /// How many frames there are below it.
  package let depth: Int
  /// The instruction that calls it. Nil if the runtime does.
  package let site: Site?
}

/// What a call of the API has to do, as far as that decides how long a chip takes. Lengths are in bytes.
package enum APIWork: Equatable {
  /// The names are those of `KeyBuilder`'s `TYPE` constants, such as `AES` or `RSA_CRT_PRIVATE`.
  package struct Key: Equatable {
    package let type: String
    package let bits: Int
    package let isPersistent: Bool
    /// Nil unless it is an RSA key with an exponent.
    package let exponentBits: Int?

    package init(type: String, bits: Int, isPersistent: Bool, exponentBits: Int?) {
      (self.type, self.bits, self.isPersistent, self.exponentBits) = (type, bits, isPersistent, exponentBits)
    }
  }

  /// It reads or sets a few values, as `APDU.getBuffer` and `Util.setShort` do.
  case access
  /// One of `Util`'s methods for arrays. `isPersistent` is of what it writes.
  case array(length: Int, isPersistent: Bool)
  /// The algorithms have the names of their `ALG` constants, such as `SHA_256`.
  case digest(String, length: Int, isLast: Bool)
  case random(String, length: Int)
  case checksum(String, length: Int)
  case setKey(Key)
  case getKey(Key)
  case clearKey(Key)
  /// `init` of a cipher, a signature or a key agreement.
  case start(Key)
  /// Such as `AES_CBC`.
  case cipher(String, Key, length: Int)
  /// Such as `DES_MAC`.
  case mac(String, Key, length: Int, isLast: Bool)
  case hmac(digest: String, length: Int, isLast: Bool)
  /// `padding` is `OAEP` or `PSS`. The others take no time to speak of.
  case asymmetricCipher(Key, padding: String?)
  /// It signs or verifies. `digest` is nil if the applet has hashed the message.
  case signature(Key, padding: String?, digest: String?, length: Int)
  /// `variant` is nil for plain Diffie-Hellman.
  case agreement(Key, variant: String?)
  /// With the private key.
  case generation(Key)
  case other
}

extension Heap {
  /// Such as `javacardx.crypto.Cipher.doFinal`. A class of our own goes by the type through which applets know the method.
  package func name(of method: APIMethod) -> String {
    let (own, declarations) = (program.name(of: method.owner), program.api.declarations)
    guard own.hasPrefix("tessera."), let declared = declarations[own.slashed] else { return "\(own).\(method.name)" }
    let known = (declared.ancestors + declared.interfaces).first { type in
      !type.hasPrefix("tessera/") && declarations[type]?.methods.contains { $0.name == method.name } == true
    }
    return "\(known?.dotted ?? own).\(method.name)"
  }

  /// Whether the method's class is `other`, or extends or implements it.
  package func isOwner(of method: APIMethod, a other: ClassID) -> Bool { program.api[method.owner].fits(other) }
}
