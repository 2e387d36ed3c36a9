import TesseraCAP
import TesseraISO7816
import TesseraRuntime

/// Follows one callback instruction by instruction: for the ``Recorder``, and for a trace that shows source lines.
///
/// The machine makes one only when one of those wants it, since code then runs many times slower.
final class Watcher {
  /// An instruction, by its offset in its method's block.
  struct Site: Hashable {
    let slot: UInt8
    let method: CodeAddress
    let offset: Int
  }

  /// Control has come to an instruction from another one in the same call, or from the caller.
  struct Move: Hashable {
    let from: Int?
    let to: Site
  }

  /// How many lines of one callback a trace shows.
  private static let lineLimit: Int = 10_000

  private(set) var moves: [Move: Int] = [:]
  /// The persistent writes of each instruction. Those of the API count for the instruction that calls it.
  private(set) var writes: [Site: Int] = [:]
  private let tracesLines: Bool
  private var tracedLines: Int = 0
  /// For each frame, the instruction that it has last started.
  private var latest: [Site?] = []
  private var writeCount: Int

  init(_ services: borrowing MachineServices) {
    tracesLines = services.tracesLines
    writeCount = services.writeCount
  }

  /// To be called before an instruction runs. Its frame is the top one of `depth`.
  func step(_ instruction: UnsafePointer<Instruction>, of method: Method, depth: Int, _ heap: borrowing Heap) {
    let operation = instruction.pointee.operation
    countWrites(heap.services)
    // What a callback does after the power has failed never happened.
    guard operation != .checkStack, heap.services.hasPower, case .file(let slot, let address) = method.source else {
      return
    }
    latest.removeLast(max(0, latest.count - depth))
    latest += repeatElement(nil, count: depth - latest.count)
    for next in 1...operation.instructionCount {
      let site = Site(slot: slot, method: address, offset: method.offset(before: instruction + next))
      let from = latest[depth - 1].flatMap { $0.slot == slot && $0.method == address ? $0.offset : nil }
      moves[Move(from: from, to: site), default: 0] += 1
      if tracesLines { trace(Move(from: from, to: site), heap) }
      latest[depth - 1] = site
    }
    // The outermost return stays, since a collection may follow it.
    if operation == .return, depth > 1 { latest.removeLast() }
  }

  /// Gives the writes since the last look to the instruction that was running.
  func countWrites(_ services: borrowing MachineServices) {
    guard services.writeCount > writeCount else { return }
    if let site = latest.last ?? nil { writes[site, default: 0] += services.writeCount - writeCount }
    writeCount = services.writeCount
  }

  private func trace(_ move: Move, _ heap: borrowing Heap) {
    guard tracedLines <= Self.lineLimit, let symbols = heap.program[move.to.slot]?.package.code.symbols else { return }
    let method = symbols.methods[move.to.method]
    guard let method, let line = method.line(enteredAt: move.to.offset, from: move.from) else { return }
    tracedLines += 1
    let words = "\(method.sourceFile ?? ""):\(line), in \(method.name)"
    heap.services.trace(
      .ran(tracedLines > Self.lineLimit ? "more than \(Self.lineLimit) lines; the rest are left out" : words))
  }
}

extension Machine {
  /// Whether anything wants to see each instruction.
  @inline(__always) var isWatched: Bool { Recorder.isOn || heap.services.tracesLines || trail != nil }

  @inline(never) mutating func watch(_ instruction: UnsafePointer<Instruction>) {
    if let trail {
      if instruction.pointee.operation != .checkStack {
        trail.own.step(instruction, of: frame.method, in: heap.program, trail.whole)
      }
      guard Recorder.isOn || heap.services.tracesLines else { return }
    }
    let watcher = watcher ?? Watcher(heap.services)
    self.watcher = watcher
    watcher.step(instruction, of: frame.method, depth: depth, heap)
  }

  /// To be called at the start of a callback on a card that is watched.
  @inline(never) mutating func beginWatch() {
    secretWatch = SecretWatch(heap.services)
    trail = heap.services.applet.watch?.trail.map { (JavaTrail.of($0), $0) }
  }

  /// To be called at the end of a callback.
  ///
  /// - Parameter purpose: What the applet was called for, such as `select`. Nil for an install.
  @inline(__always) mutating func endWatch(of purpose: @autoclosure () -> String?) {
    guard let watcher, Recorder.isOn else { return }
    watcher.countWrites(heap.services)
    let aid = heap.services.registry[heap.services.index].aid
    Recorder.add(watcher, of: purpose().map { Usage.Call(instance: aid, purpose: $0) }, in: heap.program)
  }
}
