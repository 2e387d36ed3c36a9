import TesseraCAP
import TesseraJavaCard

/// What Java Card code has compared, without what may be a secret.
struct Comparisons {
  struct Numbers: Hashable {
    let site: Site
    let left: Int
    let right: Int
    /// Whether it has asked which is the greater.
    let isOrder: Bool
    /// Whether `right` is a switch's key.
    let isKey: Bool
  }

  struct Arrays: Hashable {
    let site: Site
    let found: [UInt8]
    let constant: [UInt8]
  }

  var numbers: [Numbers] = []
  var arrays: [Arrays] = []
}

/// Notes comparisons, so that the search can send what the code looks for.
///
/// It leaves out PINs, MACs and challenges. An attacker cannot see those, so a command that had one would seem to
/// get past a login.
final class ComparisonLog: MachineObserver, BranchObserver, APIObserver, @unchecked Sendable {
  private struct Latest {
    let test: BranchTest
    let visit: Int
    let count: Int
  }

  /// How many comparisons are noted at one site.
  private static let siteLimit: Int = 32
  private static let testWork: Int = 25
  /// How AIDs, the usual OIDs and a DigestInfo start.
  private static let publicStarts: [[UInt8]] = [
    [0xA0, 0x00, 0x00], [0xD2, 0x76], [0x2A, 0x86], [0x2B, 0x06], [0x2B, 0x24], [0x2B, 0x65], [0x2B, 0x81],
    [0x60, 0x86], [0x30, 0x21, 0x30], [0x30, 0x2D, 0x30], [0x30, 0x31, 0x30], [0x30, 0x41, 0x30], [0x30, 0x51, 0x30],
  ]

  let followsForks: Bool = false
  let followsSteps: Bool = false
  /// What the noting has cost since the last `take`.
  private(set) var work: Int = 0
  private var noted: Comparisons = Comparisons()
  private var latest: [Site: Latest] = [:]
  /// The tests that have been seen to go along two arrays, as a loop that compares a PIN does.
  private var arrayLoops: Set<Site> = []
  private var method: CodeAddress?
  /// Grows whenever control passes to another method.
  private var visit: Int = 0
  private var codes: [UInt8: PackageCode] = [:]

  /// The comparisons since the last call, each once.
  func take() -> Comparisons {
    defer { (noted, latest, work) = (Comparisons(), [:], 0) }
    return Comparisons(
      numbers: noted.numbers.filter { !arrayLoops.contains($0.site) }.distinct, arrays: noted.arrays.distinct)
  }

  func follow(_ heap: borrowing Heap) -> any CallbackObserver {
    for slot in heap.slots { codes[slot] = heap.code(in: slot) }
    method = nil
    return self
  }

  func enter(_ site: Site) {
    if exchange(&method, with: site.method) != site.method { visit += 1 }
  }

  func test(_ test: BranchTest, at site: Site) {
    work += Self.testWork
    let earlier = latest[site]
    if let earlier, earlier.test.left == test.left, earlier.test.right == test.right { return }
    if let earlier, earlier.visit == visit, earlier.test.left != test.left, earlier.test.right != test.right {
      arrayLoops.insert(site)
    }
    let count = (earlier?.count ?? 0) + 1
    latest[site] = Latest(test: test, visit: visit, count: count)
    guard count <= Self.siteLimit || (test.left == test.right && count < 4 * Self.siteLimit) else { return }
    for right in test.kind == .keys ? keys(at: site) : [Int(test.right)] {
      work += Self.testWork
      noted.numbers.append(
        Comparisons.Numbers(
          site: site, left: Int(test.left), right: right, isOrder: test.kind == .order, isKey: test.kind == .keys))
    }
  }

  func willRun(_ call: APICall, _ heap: borrowing Heap) {
    work += Self.testWork
    guard call.method.name == "arrayCompare", call.arguments.count == 5, let site = call.site,
      noted.arrays.count < 4 * Self.siteLimit
    else { return }
    var sides: [(bytes: [UInt8], isPersistent: Bool)] = []
    for first in [0, 2] {
      let (offset, length) = (call.arguments[first + 1], call.arguments[4])
      guard let array = heap.find(Reference(truncatingIfNeeded: call.arguments[first])), array.kind == .bytes,
        offset >= 0, length > 0, offset + length <= array.length
      else { return }
      sides.append((heap.bytes(offset..<offset + length, of: array), array.lifetime == .persistent))
    }
    for (side, other) in zip(sides, sides.reversed())
    where side.isPersistent && side.bytes != other.bytes && isPublic(side.bytes, in: site.slot) {
      noted.arrays.append(Comparisons.Arrays(site: site, found: other.bytes, constant: side.bytes))
    }
  }

  func didRunCall(result: Int?, _ heap: borrowing Heap) {}

  /// A default PIN or key is a constant of the file too, so only a constant as short as a tag is taken for that reason.
  private func isPublic(_ bytes: [UInt8], in slot: UInt8) -> Bool {
    guard bytes.count < 4 else {
      // An OID may have its tag and length before it.
      return Self.publicStarts.contains { bytes.starts(with: $0) || (bytes[0] == 6 && bytes[2...].starts(with: $0)) }
    }
    return codes[slot]?.file.statics.arrays.contains { $0.contents == bytes } == true
  }

  /// Without those that a table has only to fill its gaps.
  private func keys(at site: Site) -> [Int] {
    guard let bytecode = codes[site.slot]?.file.blocks[site.method.block].bytecode(at: site.offset) else { return [] }
    return zip(bytecode.keys, bytecode.jumps.dropFirst()).filter { $1 != bytecode.target }.map(\.0)
  }
}
