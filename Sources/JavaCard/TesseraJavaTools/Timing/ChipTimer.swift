import TesseraCAP
import TesseraISO7816
import TesseraJavaCard
import TesseraRuntime

/// Estimates how long a real chip would take over each command of one card.
///
/// It is used only with that card locked.
package final class ChipTimer: CommandTimer, MachineObserver, @unchecked Sendable {
  /// Says what a call of the API has to do. Only the API knows its own objects.
  package typealias Explanation = @Sendable (APICall, borrowing Heap) -> APIWork

  /// Code that runs outside a command, as in an install by the card's owner, is left to run at full speed.
  private final class Idle: CallbackObserver {
    let followsSteps: Bool = false
  }

  package let followsForks: Bool = true
  private let speed: ChipSpeed
  private let link: Link
  private let explain: Explanation
  /// Nil between commands.
  private var tally: CommandTally?

  /// It throws if one of the profile's `timings` makes no sense.
  package convenience init(for profile: CardProfile, explain: @escaping Explanation) throws(TesseraError) {
    self.init(try ChipSpeed(profile.timings), Link(profile), explain)
  }

  private init(_ speed: ChipSpeed, _ link: Link, _ explain: @escaping Explanation) {
    (self.speed, self.link, self.explain) = (speed, link, explain)
  }

  package func forFork() -> any CommandTimer { ChipTimer(speed, link, explain) }

  package func start() { tally = CommandTally(speed, explain) }

  package func follow(_ heap: borrowing Heap) -> any CallbackObserver {
    guard let tally else { return Idle() }
    tally.beginCallback(heap)
    return tally
  }

  package func stop(after command: TimedCommand) -> TimeEstimate {
    let tally = tally.take() ?? CommandTally(speed, explain)
    if let name = command.builtInApplet { tally.noteUnmeasured("the \(name)") }
    return tally.estimate(link: link.time(of: command))
  }
}

/// Adds up the time of the Java Card code that one command runs, in milliseconds.
private final class CommandTally: APIObserver {
  /// A method that is running.
  private struct Call {
    let place: CallTree.Place
    /// The machine's frames, with its own if it has one.
    let depth: Int
    /// The block of the file that has its code.
    var code: [UInt8] = []
    /// These are for one of the API's. The writes are those that it has made so far.
    var cost: ChipSpeed.Cost?
    var writes: Double = 0
  }

  private let speed: ChipSpeed
  private let explain: ChipTimer.Explanation
  private var tree: CallTree = CallTree()
  private var stack: [Call] = []
  private var sums: (bytecodes: Double, api: Double, writes: Double) = (0, 0, 0)
  private var unmeasured: [String] = []
  private var names: [APIMethod: String] = [:]
  /// The card's count of changing writes, as far as they have been added.
  private var writeCount: Int = 0

  init(_ speed: ChipSpeed, _ explain: @escaping ChipTimer.Explanation) { (self.speed, self.explain) = (speed, explain) }

  func beginCallback(_ heap: borrowing Heap) {
    stack = []
    writeCount = heap.services.changingWriteCount
  }

  func step(_ move: Move, _ heap: borrowing Heap) {
    addWrites(heap)
    if move.from == nil {
      leaveCalls(above: move.depth - 1)
      enter(move, heap)
    } else {
      leaveCalls(above: move.depth)
    }
    guard let top = stack.indices.last, move.to.offset < stack[top].code.count else { return }
    let opcode = stack[top].code[move.to.offset]
    let time = speed.bytecodes[Int(opcode)]
    sums.bytecodes += time
    tree.add(time, at: stack[top].place)
    if (Opcode.new.rawValue...Opcode.anewarray.rawValue).contains(opcode) { noteUnmeasured("making an object") }
  }

  func willRun(_ call: APICall, _ heap: borrowing Heap) {
    addWrites(heap)
    leaveCalls(above: call.depth)
    let name = names[call.method] ?? heap.name(of: call.method)
    names[call.method] = name
    let cost = speed.cost(of: explain(call, heap), method: call.method.name)
    if let subject = cost.unmeasured {
      noteUnmeasured(
        name.split(separator: ".").suffix(2).joined(separator: ".") + (subject.isEmpty ? "" : " with \(subject)"))
    }
    let place = tree.enter(.api(call.method), from: stack.last?.place ?? CallTree.root, named: name)
    stack.append(Call(place: place, depth: call.depth, cost: cost))
  }

  func didRunCall(result: Int?, _ heap: borrowing Heap) {
    addWrites(heap)
    leaveCalls(above: -1)
    guard let call = stack.popLast(), let cost = call.cost else { return }
    let time = max(0, cost.time - (cost.includesWrites ? call.writes : 0)) + (result == nil ? speed.exception : 0)
    sums.api += time
    tree.add(time, at: call.place)
  }

  func end(_ callback: Callback, _ heap: borrowing Heap) { addWrites(heap) }

  func noteUnmeasured(_ operation: String) {
    if !unmeasured.contains(operation) { unmeasured.append(operation) }
  }

  func estimate(link: Double) -> TimeEstimate {
    if sums.bytecodes > 0, !speed.areBytecodesMeasured { noteUnmeasured("bytecodes") }
    if sums.writes > 0, !speed.isWriteMeasured { noteUnmeasured("persistent writes") }
    return TimeEstimate(
      bytecodes: Duration(estimated: sums.bytecodes), api: Duration(estimated: sums.api),
      writes: Duration(estimated: sums.writes), link: Duration(estimated: link), calls: tree.calls,
      unmeasured: unmeasured)
  }

  private func enter(_ move: Move, _ heap: borrowing Heap) {
    guard let code = heap.code(in: move.to.slot) else { return }
    let (address, block) = (move.to.method, code.file.blocks[move.to.method.block])
    let place = tree.enter(
      .file(slot: move.to.slot, address), from: stack.last?.place ?? CallTree.root,
      named: code.symbols.methods[address]?.name ?? "\(code.name).method@\(block.start + address.offset)")
    stack.append(Call(place: place, depth: move.depth, code: block.bytes))
  }

  /// Forgets the applet's methods that have returned or thrown, down to the API's method that has called them.
  private func leaveCalls(above depth: Int) {
    while let top = stack.indices.last, stack[top].depth > depth, stack[top].cost == nil { stack.removeLast() }
  }

  /// Gives the writes since the last look to the method that was running.
  private func addWrites(_ heap: borrowing Heap) {
    let count = heap.services.changingWriteCount - writeCount
    writeCount += count
    guard count > 0, let top = stack.indices.last else { return }
    let own = stack[top].cost?.writeCount.map { stack[top].writes > 0 ? 0 : $0 }
    let time = Double(own ?? count) * speed.write
    sums.writes += time
    stack[top].writes += time
    tree.add(time, at: stack[top].place)
  }
}
