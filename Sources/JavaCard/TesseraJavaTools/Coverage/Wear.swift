import TesseraCAP
import TesseraISO7816
import TesseraJavaCard
import TesseraRuntime
import TesseraSupport

/// What Java Card applets have cost their cards: the memory of each install, and the persistent writes of each command.
final class Wear: MachineObserver {
  private struct Call: Hashable {
    let instance: AID
    /// Such as `select` or `command 8001`.
    let purpose: String
  }

  /// Counts one callback's writes.
  private final class Writes: CallbackObserver {
    private let wear: Wear
    private var counts: [Site: Int] = [:]
    /// False if only the API has run, as in a `select` that the applet inherits.
    private var hasRun: Bool = false

    init(for wear: Wear) { self.wear = wear }

    func step(_ move: Move, _ heap: borrowing Heap) { hasRun = true }

    func wrote(_ count: Int, at site: Site) { counts[site, default: 0] += count }

    func end(_ callback: Callback, _ heap: borrowing Heap) {
      let aid = heap.services.applet.aid
      switch callback {
      case .install(let memory): if let memory { wear.installs.withLock { $0[aid] = memory } }
      case .other(let purpose):
        guard hasRun else { return }
        let places = counts.map { site, count in
          (heap.code(in: site.slot)?.place(in: site.method, at: site.offset) ?? "", count)
        }
        wear.add(Call(instance: aid, purpose: purpose), writes: Dictionary(places, uniquingKeysWith: +))
      }
    }
  }

  let followsForks: Bool = true
  private let installs: Lock<[AID: InstanceMemory]> = Lock([:])
  /// For each kind of call, the one that wrote most, by the places in its code.
  private let worst: Lock<[Call: [String: Int]]> = Lock([:])

  func follow(_ heap: borrowing Heap) -> any CallbackObserver { Writes(for: self) }

  private func add(_ call: Call, writes: [String: Int]) {
    worst.withLock { if writes.values.reduce(0, +) > $0[call]?.values.reduce(0, +) ?? -1 { $0[call] = writes } }
  }

  var lines: [String] {
    let (installs, worst) = (installs.withLock { $0 }, worst.withLock { $0 })
    let instances = Set(installs.keys).union(worst.keys.map(\.instance)).sorted { $0.description < $1.description }
    return instances.flatMap { aid in
      var lines = ["applet \(aid)"] + (installs[aid].map { ["  install: \($0)"] } ?? [])
      let calls = worst.filter { $0.key.instance == aid }.sorted { $0.key.purpose < $1.key.purpose }
      for (call, writes) in calls where !writes.isEmpty {
        let total = writes.values.reduce(0, +)
        lines.append("  \(call.purpose): up to \(total) \(total == 1 ? "write" : "writes")")
        lines += writes.sorted { ($1.value, $0.key) < ($0.value, $1.key) }.map { "    \($0.value) by \($0.key)" }
      }
      let idle = calls.filter(\.value.isEmpty).map(\.key.purpose)
      return lines + (idle.isEmpty ? [] : ["  no writes: " + idle.joined(separator: ", ")])
    }
  }
}
