import TesseraISO7816
import TesseraJavaCard
import TesseraPlugins
import TesseraReaders

/// What one step has asked of keys and PINs: through Java Card's API, or a plugin's host.
final class SecurityCalls: MachineObserver, APIObserver, @unchecked Sendable {
  /// What a call's result tells.
  private enum Comparison: Equatable {
    case signature, bytes, pin
    /// The length of a cryptogram, which is in that array at that offset.
    case cryptogram(array: Int, offset: Int)
  }

  /// A shorter comparison is of a tag or a name.
  private static let shortestMAC: Int = 4
  private static let shortestCheckValue: Int = 3
  private static let cryptogramLimit: Int = 16

  let followsForks: Bool = false
  let followsSteps: Bool = false
  /// The secret and private keys that have computed something: a plugin's bytes, or the number of a Java object.
  private(set) var usedKeys: Set<[UInt8]> = []
  private(set) var hasUsedPrivateKey: Bool = false
  /// The bytes that have gone into keys and PINs.
  private(set) var newSecrets: [[UInt8]] = []
  private(set) var hasGeneratedKey: Bool = false
  private(set) var hasClearedKey: Bool = false
  /// The guess that an `OwnerPIN` was last given.
  private(set) var guess: [UInt8]?
  /// Whether that was wrong.
  private(set) var hasRefusedPIN: Bool = false
  private(set) var hasDrawnRandom: Bool = false

  /// Whether a signature or a MAC was found right, and whether one was found wrong.
  private(set) var hasMatched: Bool = false
  private(set) var hasMismatched: Bool = false
  private var cryptograms: [[UInt8]] = []
  private var keysOfEngines: [Int: Int] = [:]
  /// One for each call that has not ended.
  private var openCalls: [Comparison?] = []

  var hasCheckedPIN: Bool { guess != nil }

  /// Where a command's data has what the card has computed too. That shows a MAC, however it is compared.
  func placesOfMAC(in data: [UInt8]) -> Range<Int>? {
    for cryptogram in cryptograms {
      let head = cryptogram.prefix(Self.shortestCheckValue)
      // Decrypted data may repeat a header or padding.
      guard Set(head).count == Self.shortestCheckValue, let start = data.firstRange(of: head)?.lowerBound else {
        continue
      }
      return start..<start + zip(cryptogram, data[start...]).prefix { $0 == $1 }.count
    }
    return nil
  }

  func follow(_ heap: borrowing Heap) -> any CallbackObserver { self }

  func willRun(_ call: APICall, _ heap: borrowing Heap) {
    let arguments = call.arguments
    var comparison: Comparison?
    defer { openCalls.append(comparison) }
    guard let receiver = arguments.first else { return }
    switch call.method.name {
    case "init" where arguments.count > 1: keysOfEngines[receiver] = arguments[1]
    case "signPreComputedHash", "generateSecret": noteUse(of: receiver, heap)
    case "sign", "doFinal":
      guard call.method.name == "sign" || heap.name(of: call.method).contains("Cipher") else { break }
      noteUse(of: receiver, heap)
      if arguments.count == 6 { comparison = .cryptogram(array: arguments[4], offset: arguments[5]) }
    case "verify", "verifyPreComputedHash": comparison = .signature
    case "arrayCompare" where !usedKeys.isEmpty && arguments[arguments.count - 1] >= Self.shortestMAC:
      comparison = .bytes
    case "genKeyPair": hasGeneratedKey = true
    case "clearKey": hasClearedKey = true
    case "update" where heap.name(of: call.method).contains("PIN"):
      newSecrets.append(heap.bytes(passedIn: arguments))
    case "check" where heap.name(of: call.method).contains("OwnerPIN"):
      (guess, comparison) = (heap.bytes(passedIn: arguments), .pin)
    case "generateData", "nextBytes": hasDrawnRandom = true
    default: break
    }
  }

  /// An engine that was set up in an earlier step stands for its key.
  private func noteUse(of engine: Int, _ heap: borrowing Heap) {
    let key = keysOfEngines[engine] ?? engine
    guard let object = heap.object(key), case let type = heap.typeName(of: object), !type.contains("Public") else {
      return
    }
    usedKeys.insert(Reference(truncatingIfNeeded: key).bigEndianBytes)
    if type.contains("Private") { hasUsedPrivateKey = true }
  }

  fileprivate func note(_ use: ServiceUse) {
    if use.kind == .crypto, use.usesSecretKey { usedKeys.insert(use.key) }
    guard use.kind == .verify || (use.kind == .compare && !usedKeys.isEmpty && use.input.count >= Self.shortestMAC)
    else { return }
    if use.hasSucceeded { hasMatched = true } else { hasMismatched = true }
  }

  func didRunCall(result: Int?, _ heap: borrowing Heap) {
    guard let comparison = openCalls.popLast() ?? nil, let result else { return }
    switch comparison {
    case .pin: hasRefusedPIN = result == 0
    case .cryptogram(let array, let offset):
      guard cryptograms.count < Self.cryptogramLimit else { return }
      cryptograms.append(heap.bytes(passedIn: [0, array, offset, result]))
    case .bytes, .signature:
      if (comparison == .bytes) == (result == 0) { hasMatched = true } else { hasMismatched = true }
    }
  }

  func secretPassed(through range: ByteRange, isSource: Bool, _ heap: borrowing Heap) {
    if isSource { newSecrets.append(heap.bytes(range.offsets, of: range.array)) }
  }
}

extension Heap {
  /// - Parameter arguments: A receiver, an array, an offset and a length.
  fileprivate func bytes(passedIn arguments: [Int]) -> [UInt8] {
    guard arguments.count == 4, let range = object(arguments[1])?.range(from: arguments[2], count: arguments[3]) else {
      return []
    }
    return bytes(range.offsets, of: range.array)
  }

  fileprivate func object(_ cell: Int) -> HeapObject? { find(Reference(truncatingIfNeeded: cell)) }
}

extension Bench {
  /// Those of the last action.
  func securityCalls(of path: [Action]) throws(TesseraError) -> SecurityCalls {
    let calls = SecurityCalls()
    if isJava { try observe(path.suffix(1), after: path.dropLast(), with: calls) }
    for use in try serviceCalls(of: path) { calls.note(use) }
    return calls
  }
}
