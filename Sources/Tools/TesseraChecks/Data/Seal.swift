import TesseraISO7816
import TesseraJavaCard
import TesseraReaders
import TesseraRuntime
import TesseraScripts

/// A MAC at the end of a command's data, which a Java Card applet computes for itself and then compares.
struct Seal {
  private static let shortest: Int = 4

  /// The call that computes it.
  let site: Site
  /// The part of that call's output that the command has.
  let range: Range<Int>

  init?(of data: [UInt8], among outputs: CryptoOutputs) {
    for length in stride(
      from: min(data.count, outputs.all.map(\.bytes.count).max() ?? 0), through: Self.shortest, by: -1)
    {
      for output in outputs.all {
        guard let range = output.bytes.firstRange(of: data.suffix(length)) else { continue }
        (site, self.range) = (output.site, range)
        return
      }
    }
    return nil
  }
}

/// What the signatures, ciphers and digests of one Java Card command have put out, in order.
final class CryptoOutputs: MachineObserver, APIObserver, @unchecked Sendable {
  let followsForks: Bool = false
  let followsSteps: Bool = false
  private(set) var all: [(site: Site, bytes: [UInt8])] = []
  private var openCalls: [APICall] = []

  func follow(_ heap: borrowing Heap) -> any CallbackObserver { self }

  func willRun(_ call: APICall, _ heap: borrowing Heap) { openCalls.append(call) }

  func didRunCall(result: Int?, _ heap: borrowing Heap) {
    guard let call = openCalls.popLast(), let site = call.site, let result, call.arguments.count == 6,
      ["sign", "doFinal"].contains(call.method.name),
      let range = heap.find(Reference(truncatingIfNeeded: call.arguments[4]))?.range(
        from: call.arguments[5], count: result)
    else { return }
    all.append((site, heap.bytes(range.offsets, of: range.array)))
  }
}

extension DataCheck {
  /// A changed command with the MAC that the applet expects, as one who has the key would send it.
  ///
  /// If it is refused even so, the byte before the MAC may be a counter, and is raised. A command with no seal is unchanged.
  func sealed(_ command: [UInt8], after history: [Action]) throws(TesseraError) -> [UInt8] {
    let data = command.dataField
    guard !data.isEmpty, let seal = seals[Instruction(rawValue: command[1])], data.count > seal.range.count else {
      return command
    }
    let start = data.count - seal.range.count
    let first = try withMAC(command, after: history)
    if try bench.succeeds(history + [.send(first)]) { return first }
    let next = try withMAC(command.with([data[start - 1] &+ 1], inDataAt: start - 1), after: history)
    return try bench.succeeds(history + [.send(next)]) ? next : first
  }

  /// The command with the MAC that the applet computes for it in a rehearsal.
  func withMAC(_ command: [UInt8], after history: [Action]) throws(TesseraError) -> [UInt8] {
    let outputs = CryptoOutputs()
    guard let seal = seals[Instruction(rawValue: command[1])],
      case let start = command.dataField.count - seal.range.count, start >= 0,
      try !bench.observe([.send(command)], after: history, with: outputs)[0].isAccepted,
      let output = outputs.all.last(where: { $0.site == seal.site && $0.bytes.count >= seal.range.upperBound })
    else { return command }
    return command.with(Array(output.bytes[seal.range]), inDataAt: start)
  }
}
