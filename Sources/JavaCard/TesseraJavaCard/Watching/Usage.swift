import TesseraISO7816

/// What Java Card applets have cost their cards: the memory of each install, and the persistent writes of each command.
package struct Usage: Sendable {
  /// What an install has taken, in bytes.
  struct Memory: CustomStringConvertible {
    let persistent: Int
    let transient: Int

    var description: String { "\(persistent) bytes of persistent memory, and \(transient) of RAM" }
  }

  struct Call: Hashable {
    let instance: AID
    /// Such as `select` or `command 8001`.
    let purpose: String
  }

  var installs: [AID: Memory] = [:]
  /// For each kind of call, the one that wrote most, by the places in its code.
  private var worst: [Call: [String: Int]] = [:]

  package var isEmpty: Bool { installs.isEmpty && worst.isEmpty }

  mutating func add(_ call: Call, writes: [String: Int]) {
    if writes.values.reduce(0, +) > worst[call]?.values.reduce(0, +) ?? -1 { worst[call] = writes }
  }

  package var lines: [String] {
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
