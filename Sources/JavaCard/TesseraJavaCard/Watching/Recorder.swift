import Synchronization
import TesseraCAP
import TesseraISO7816
import TesseraSupport

/// Counts what Java Card code does in this process, on every card, as a compiler's coverage counters do for native code.
///
/// It is off until it is started, and nothing in a card depends on it.
package enum Recorder {
  private struct Counts {
    /// By the identity of each file's code. Cards that are made from one ``CAPFile`` share that.
    var files: [ObjectIdentifier: (package: LinkedPackage, moves: [Coverage.Move: Int])] = [:]
    var usage: Usage = Usage()
  }

  private static let hasStarted: Atomic<Bool> = Atomic(false)
  private static let counts: Lock<Counts> = Lock(Counts())

  @inline(__always) static var isOn: Bool { hasStarted.load(ordering: .relaxed) }

  package static func start() { hasStarted.store(true, ordering: .relaxed) }

  /// Of every CAP file on a card that has run any Java.
  package static var coverage: Coverage { counts.withLock { Coverage(Array($0.files.values)) } }

  package static var usage: Usage { counts.withLock { $0.usage } }

  static func add(_ watcher: Watcher, of call: Usage.Call?, in program: Program) {
    var lines: [String: Int] = [:]
    for (site, count) in watcher.writes {
      guard let method = program[site.slot]?.package.methods[site.method] else { continue }
      lines[program.place(in: method, at: site.offset), default: 0] += count
    }
    counts.withLock { counts in
      for package in program.packages where counts.files[ObjectIdentifier(package.code)] == nil {
        counts.files[ObjectIdentifier(package.code)] = (package, [:])
      }
      for (move, count) in watcher.moves {
        guard let code = program[move.to.slot]?.package.code else { continue }
        let own = Coverage.Move(method: move.to.method, from: move.from, to: move.to.offset)
        counts.files[ObjectIdentifier(code)]?.moves[own, default: 0] += count
      }
      if let call { counts.usage.add(call, writes: lines) }
    }
  }

  static func add(_ memory: Usage.Memory, forInstallOf instance: AID) {
    if isOn { counts.withLock { $0.usage.installs[instance] = memory } }
  }
}
