import TesseraCAP
import TesseraJavaCard
import TesseraRuntime

/// The Java Card code that one step has run. ``Bench/footprint(of:)`` makes it.
final class Footprint: MachineObserver, APIObserver, @unchecked Sendable {
  /// A call of the API by an applet.
  struct Call {
    /// Without its package, such as `OwnerPIN.check`.
    let name: String
    let site: Site
    /// One for each cell, with `this` first.
    let arguments: [Int]
    /// Nil if it has thrown.
    var result: Int?
  }

  struct Method: Hashable {
    private let slot: UInt8
    private let address: CodeAddress

    init(of site: Site) { (slot, address) = (site.slot, site.method) }
  }

  /// How many calls and writes are kept.
  private static let callLimit: Int = 10_000

  let followsForks: Bool = false
  /// Each instruction once, in the order in which they first ran.
  private(set) var sites: [Site] = []
  private(set) var calls: [Call] = []
  /// For each persistent write, the calls that have led to it, with the outermost first.
  private(set) var writeStacks: [[Site]] = []
  private var stack: [Site] = []
  private var ran: Set<Site> = []
  /// For each call that has not ended, its position in `calls`.
  private var openCalls: [Int?] = []
  private var codes: [UInt8: PackageCode] = [:]

  func place(of site: Site) -> SourcePlace? { codes[site.slot]?.source(in: site.method, at: site.offset) }

  /// Where a transaction around two writes would begin: the first one's line, in the innermost method that leads to both.
  ///
  /// Writes count from 1.
  func place(betweenWrite first: Int, and second: Int) -> SourcePlace? {
    guard let own = writeStacks.prefix(first).last, let other = writeStacks.prefix(second).last else { return nil }
    return (zip(own, other).first { $0 != $1 }?.0 ?? own.last).flatMap(place)
  }

  /// The names of the fields that the site's method has used, with the nearest to the site first.
  func fields(readNear site: Site) -> [String] {
    guard let code = codes[site.slot] else { return [] }
    let own = sites.filter { Method(of: $0) == Method(of: site) }
    return own.sorted { abs($0.offset - site.offset) < abs($1.offset - site.offset) }.compactMap { site in
      let index = code.file.blocks[site.method.block].bytecode(at: site.offset)?.poolIndex?.value
      switch index.flatMap({ code.file.pool.dropFirst($0).first }) {
      case .ownStaticField(let offset): return code.symbols.staticFields[offset]?.fullName
      case .member(.instanceField, of: .own(let offset), let token):
        return code.symbols.classes[offset]?.instanceField(token)?.fullName
      default: return nil
      }
    }.distinct
  }

  func follow(_ heap: borrowing Heap) -> any CallbackObserver {
    for slot in heap.slots { codes[slot] = heap.code(in: slot) }
    return self
  }

  func step(_ move: Move, _ heap: borrowing Heap) {
    if ran.insert(move.to).inserted { sites.append(move.to) }
    stack.removeLast(max(0, stack.count - move.depth + 1))
    stack.append(move.to)
  }

  func wrote(_ count: Int, at site: Site) {
    if writeStacks.count < Self.callLimit { writeStacks += repeatElement(stack, count: count) }
  }

  func willRun(_ call: APICall, _ heap: borrowing Heap) {
    guard let site = call.site, calls.count < Self.callLimit else { return openCalls.append(nil) }
    openCalls.append(calls.count)
    let name = heap.name(of: call.method).split(separator: ".").suffix(2).joined(separator: ".")
    calls.append(Call(name: name, site: site, arguments: call.arguments))
  }

  func didRunCall(result: Int?, _ heap: borrowing Heap) {
    if let position = openCalls.removeLast() { calls[position].result = result }
  }
}
