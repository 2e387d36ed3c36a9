/// What cryptography costs of a budget, in bytecodes: roughly its time on the host, so that a loop of it ends.
package enum Effort {
  package static var curve: Int { 50_000 }

  package static func symmetric(_ byteCount: Int) -> Int { 500 + 2 * byteCount }

  package static func random(_ byteCount: Int) -> Int { 500 + 16 * byteCount }

  package static func rsa(_ key: RSAKey) -> Int { power(modulusSize: key.length, exponentSize: key.parts[1].count) }

  /// Each operation of DSA and DH raises at most two numbers to a power.
  package static func group(_ group: PrimeGroup) -> Int {
    2 * power(modulusSize: group.prime.count, exponentSize: group.exponentSize)
  }

  package static func power(modulusSize: Int, exponentSize: Int) -> Int {
    2000 + modulusSize * modulusSize * exponentSize / 100
  }

  package static func rsaGeneration(bits: Int) -> Int { 2 * bits * bits }
}
