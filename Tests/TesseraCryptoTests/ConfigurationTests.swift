import TestSupport
import Testing

@Suite struct ConfigurationTests {
  /// With this configuration and no FIPS provider, OpenSSL's own context has no algorithm at all.
  @Test func everyAlgorithmWorksWhateverTheSystemsOpenSSLAllows() throws {
    let scratch = try Scratch()
    let file = try scratch.write(
      "fips.cnf", "openssl_conf = i\n[i]\nalg_section = a\n[a]\ndefault_properties = fips=yes\n")
    #expect(try run(["env", "OPENSSL_CONF=" + file, "openssl", "sha256", file]).status != 0)
    let result = try runTests("SymmetricTests|PublicKeyTests|CryptoOptionsTests", settings: ["OPENSSL_CONF=" + file])
    #expect(withExtendedLifetime(scratch) { result.status == 0 }, "\(result.errors.suffix(2000))")
    #expect(result.errors.contains(/Test run with \d\d+ tests/))
  }
}
