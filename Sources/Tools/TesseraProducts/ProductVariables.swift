import TesseraCrypto
import TesseraISO7816
import TesseraSupport

/// The variables that a product file declares, with their values. It puts them in for `${name}` and `${name:text}`.
final class ProductVariables {
  /// The most bytes that they may add to a file.
  private static let growthLimit: Int = 32 << 20

  private var values: [String: String] = [:]
  private var growth: Int = 0
  private var used: Set<String> = []

  /// - Parameters:
  ///   - declared: The file's object of names and defaults. A null has no default.
  ///   - given: Values for any of them. Other names are for the caller to refuse, since another product may have them.
  init(_ declared: JSONField, given: [String: String]) throws(TesseraError) {
    for (name, field) in try declared.entries() {
      guard !name.isEmpty, name.allSatisfy({ $0.isLetter || $0.isNumber || $0 == "_" }) else {
        throw field.error("a variable's name has only letters, digits and underscores")
      }
      let fallback = try field.unlessNull?.string()
      guard let value = given[name] ?? fallback else {
        throw field.error("it has no default, so set it, as in \(name)=VALUE")
      }
      values[name] = value
    }
  }

  var names: Set<String> { Set(values.keys) }

  func forgetUses() { used = [] }

  /// A fingerprint of each variable that has been put in since ``forgetUses()``, by name.
  ///
  /// A fingerprint is the SHA-256 of `name=value`. Those of an instance are its label, and so are part of the image format.
  func fingerprintsOfThoseUsed() throws(TesseraError) -> [String: [UInt8]] {
    var fingerprints: [String: [UInt8]] = [:]
    for name in used {
      fingerprints[name] = try HashFunction.sha256.hash(Array("\(name)=\(values[name] ?? "")".utf8))
    }
    return fingerprints
  }

  /// A value is put in as it is, and is not searched for variables itself.
  func expand(_ text: String) throws(TesseraError) -> String {
    let parts = text.split(separator: "${", omittingEmptySubsequences: false)
    var expanded = String(parts[0])
    for part in parts.dropFirst() {
      guard let end = part.firstIndex(of: "}") else { throw .invalid(.malformedText, "a ${ has no }") }
      let isText = part[..<end].hasSuffix(":text")
      let name = String(part[..<end].dropLast(isText ? ":text".count : 0))
      guard let value = values[name] else {
        throw .invalid(.notFound, "there is no variable \"\(name.printable)\"; " + Self.advice(among: names))
      }
      used.insert(name)
      growth += value.utf8.count
      guard growth <= Self.growthLimit else {
        throw .invalid(.overLimit, "the variables add more than \(Self.growthLimit >> 20) MiB")
      }
      expanded += (isText ? Array(value.utf8).hex : value) + part[end...].dropFirst()
    }
    return expanded
  }

  /// Throws if a value is given for a name that none of the products declares.
  static func check(_ given: [String: String], against products: [Product]) throws(TesseraError) {
    let declared = Set(products.flatMap(\.variableNames))
    guard let stray = given.keys.sorted().first(where: { !declared.contains($0) }) else { return }
    throw .invalid(.notFound, "no product has a variable \"\(stray.printable)\"; " + advice(among: declared))
  }

  private static func advice(among names: Set<String>) -> String {
    names.isEmpty ? "none is declared" : "those declared are " + names.sorted().joined(separator: ", ")
  }
}

extension [String: String] {
  /// From words such as `pin=1234`.
  package init(settings: [String]) throws(TesseraError) {
    self.init()
    for setting in settings {
      guard let mark = setting.firstIndex(of: "=") else {
        throw .invalid(.wrongArguments, "a variable is set as NAME=VALUE, not \"\(setting.printable)\"")
      }
      guard updateValue(String(setting[mark...].dropFirst()), forKey: String(setting[..<mark])) == nil else {
        throw .invalid(.wrongArguments, "the variable \(setting[..<mark].printable) is set twice")
      }
    }
  }
}
