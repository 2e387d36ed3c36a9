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

  /// How many calls are kept.
  private static let callLimit: Int = 10_000

  let followsForks: Bool = false
  /// Each instruction once, in the order in which they first ran.
  private(set) var sites: [Site] = []
  private(set) var calls: [Call] = []
  private var ran: Set<Site> = []
  /// For each call that has not ended, its position in `calls`.
  private var openCalls: [Int?] = []
  private var codes: [UInt8: PackageCode] = [:]

  func hasRun(_ site: Site) -> Bool { ran.contains(site) }

  func place(of site: Site) -> SourcePlace? { codes[site.slot]?.source(in: site.method, at: site.offset) }

  func follow(_ heap: borrowing Heap) -> any CallbackObserver {
    for slot in heap.slots { codes[slot] = heap.code(in: slot) }
    return self
  }

  func step(_ move: Move, _ heap: borrowing Heap) {
    if ran.insert(move.to).inserted { sites.append(move.to) }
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
