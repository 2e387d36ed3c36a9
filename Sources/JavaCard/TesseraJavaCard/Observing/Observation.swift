import TesseraRuntime

/// The machine's one way to be watched, for the length of a callback. A card with no observer makes none.
///
/// It tells of instructions as the file has them, so no observer knows what the linker has made of those.
final class Observation {
  let observers: [any CallbackObserver]
  let followsSteps: Bool
  let effortLimit: Int
  private let callObservers: [any APIObserver]
  private let branchObservers: [any BranchObserver]
  /// For each call of the API that has not ended, where its result will be.
  private var results: [UnsafePointer<Int16>?] = []
  /// For each frame, the instruction that it has last started.
  private var latest: [Site?] = []
  private var writeCount: Int

  init(_ heap: borrowing Heap) {
    var observers: [any CallbackObserver] = []
    for case let observer as any MachineObserver in heap.services.codeObservers {
      observers.append(observer.follow(heap))
    }
    self.observers = observers
    followsSteps = observers.contains { $0.followsSteps }
    callObservers = observers.compactMap { $0 as? any APIObserver }
    branchObservers = observers.compactMap { $0 as? any BranchObserver }
    effortLimit = branchObservers.reduce(.max) { min($0, $1.effortLimit) }
    writeCount = heap.services.writeCount
  }

  var followsBranches: Bool { !branchObservers.isEmpty }

  /// To be called before the first instruction of a block runs. A choice is a block of its own.
  ///
  /// - Returns: How many instructions the block has.
  func enterBlock(at start: UnsafePointer<Instruction>, of method: Method, _ stack: OperandStack) -> Int {
    guard let site = Site(before: start + 1, in: method) else { return 1 }
    if start.pointee.operation.isChoice {
      for observer in branchObservers {
        if let test = BranchTest(start.pointee.operation, stack) {
          observer.test(test, at: site)
        } else {
          observer.enter(site)
        }
      }
      return 1
    }
    for observer in branchObservers { observer.enter(site) }
    // The second of a fused pair is still in the code, so counting each place counts the fuel.
    var last = start
    while !last.pointee.operation.leavesBlock, !last[1].operation.isChoice { last += 1 }
    return last - start + 1
  }

  /// To be called before an instruction runs. Its frame is the top one of `depth`.
  func step(
    _ instruction: UnsafePointer<Instruction>, in frame: Frame, _ stack: OperandStack, depth: Int,
    _ heap: borrowing Heap
  ) {
    let (operation, method) = (instruction.pointee.operation, frame.method)
    tellOfWrites(heap.services)
    guard operation != .checkStack, heap.services.hasPower, case .file(let slot, let address) = method.source else {
      return
    }
    while latest.count > depth { latest.removeLast() }
    while latest.count < depth { latest.append(nil) }
    var end = stack.top - heap.workspace.cells
    func cell(_ depth: Int) -> Int16 { depth < stack.top - heap.workspace.cells ? stack[depth] : 0 }
    var operands: InlineArray<3, Int16> = [cell(0), cell(1), cell(2)]
    for next in 1...operation.instructionCount {
      if next == 2, operation == .storeAndLoad {
        (operands, end) = ([cell(1), cell(2), cell(3)], end - 1)
      } else if next == 2 {
        let isConstant = operation == .addConstant || operation == .andConstant
        let pushed =
          isConstant
          ? Int16(truncatingIfNeeded: instruction.pointee.value) : frame.variables[Int(instruction.pointee.index)]
        (operands, end) = ([pushed, cell(0), cell(1)], end + 1)
      }
      let from = latest[depth - 1].flatMap { $0.slot == slot && $0.method == address ? $0.offset : nil }
      let move = Move(
        from: from, to: Site(slot: slot, method: address, offset: method.offset(before: instruction + next)),
        depth: depth, variablesStart: Int32(frame.variables - heap.workspace.cells), stackEnd: Int32(end),
        operands: operands)
      latest[depth - 1] = move.to
      for observer in observers { observer.step(move, heap) }
    }
    // The outermost return stays, since a collection may follow it.
    if operation == .return, depth > 1 { latest.removeLast() }
  }

  /// To be called before one of the API's methods runs, above `depth` frames.
  func call(_ method: Method, _ cells: UnsafePointer<Int16>, from caller: Frame?, depth: Int, _ heap: borrowing Heap) {
    guard !callObservers.isEmpty, case .api(let name, let owner) = method.source else { return }
    results.append(method.resultCount > 0 ? cells : nil)
    let call = APICall(
      method: APIMethod(owner: owner, name: name), arguments: (0..<method.argumentCount).map { Int(cells[$0]) },
      depth: depth, site: caller.flatMap { Site(before: $0.next, in: $0.method) })
    for observer in callObservers { observer.willRun(call, heap) }
  }

  func endCall(hasThrown: Bool, _ heap: borrowing Heap) {
    guard let cell = results.popLast() else { return }
    for observer in callObservers { observer.didRunCall(result: hasThrown ? nil : Int(cell?.pointee ?? 0), heap) }
  }

  @inline(never) func replied(
    to command: UnsafeBufferPointer<UInt8>, with reply: UnsafeBufferPointer<UInt8>, buffer: Reference?,
    _ heap: borrowing Heap
  ) {
    for observer in observers { observer.replied(to: Array(command), with: Array(reply), buffer: buffer, heap) }
  }

  func end(_ callback: Callback, _ heap: borrowing Heap) {
    tellOfWrites(heap.services)
    for observer in observers { observer.end(callback, heap) }
  }

  /// Gives the writes since the last look to the instruction that was running.
  private func tellOfWrites(_ services: borrowing MachineServices) {
    let count = services.writeCount - writeCount
    writeCount += count
    guard count > 0, let site = latest.last ?? nil else { return }
    for observer in observers { observer.wrote(count, at: site) }
  }
}

extension Site {
  /// Nil in the API.
  fileprivate init?(before next: UnsafePointer<Instruction>, in method: Method) {
    guard case .file(let slot, let address) = method.source else { return nil }
    self.init(slot: slot, method: address, offset: method.offset(before: next))
  }
}
