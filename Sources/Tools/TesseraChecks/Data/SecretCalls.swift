import TesseraCAP
import TesseraJavaCard
import TesseraRuntime

/// Collects the keys and PINs that one Java Card command passes to the API, or gets from it.
final class SecretCalls: MachineObserver, APIObserver, @unchecked Sendable {
  /// The accessors of an RSA key's private parts, of which the API does not tell as it does of other keys.
  private static let rsaParts: Set<Substring> = ["P", "Q", "DP1", "DQ1", "PQ", "Exponent"]

  let followsForks: Bool = false
  let followsSteps: Bool = false
  private(set) var secrets: [DataCheck.Secret] = []
  /// The bytes of arrays through which they have passed.
  private(set) var passedBytes: [LeftoverFlow.Byte] = []
  private var openCalls: [APICall] = []

  func follow(_ heap: borrowing Heap) -> any CallbackObserver { self }

  func willRun(_ call: APICall, _ heap: borrowing Heap) { openCalls.append(call) }

  func didRunCall(result: Int?, _ heap: borrowing Heap) {
    defer { _ = openCalls.popLast() }
    guard let call = openCalls.last, let result, call.arguments.count >= 3 else { return }
    let (name, given) = (call.method.name, call.arguments)
    let isPIN = given.count == 4 && (name == "update" || (name == "check" && result != 0))
    guard isPIN || Self.rsaParts.contains(name.dropFirst(3)),
      let holder = heap.find(Reference(truncatingIfNeeded: given[0])),
      isPIN
        ? ["PIN", "CVM"].contains(where: heap.name(of: call.method).contains)
        : heap.typeName(of: holder).contains("RSAPrivate"),
      let range = heap.find(Reference(truncatingIfNeeded: given[1]))?.range(
        from: given[2], count: given.count > 3 ? given[3] : result)
    else { return }
    add(range, isPIN: isPIN, isExported: name.hasPrefix("get"), heap)
  }

  func secretPassed(through range: ByteRange, isSource: Bool, _ heap: borrowing Heap) {
    add(range, isPIN: false, isExported: !isSource, heap)
  }

  private func add(_ range: ByteRange, isPIN: Bool, isExported: Bool, _ heap: borrowing Heap) {
    passedBytes += range.offsets.map { LeftoverFlow.Byte(array: range.array.reference, offset: $0) }
    guard var secret = DataCheck.Secret(heap.bytes(range.offsets, of: range.array), isPIN: isPIN) else { return }
    let call = openCalls.last
    secret.isExported = isExported
    secret.objects =
      [range.array.reference] + (call?.arguments.prefix(1).map(Reference.init(truncatingIfNeeded:)) ?? [])
    if let site = call?.site { secret.place = heap.code(in: site.slot)?.source(in: site.method, at: site.offset) }
    secrets.append(secret)
  }
}
