import TesseraISO7816
import TesseraJavaCard
import TesseraReaders

/// What the working commands show of how an applet uses its transient arrays. It tells a fault from a design.
struct WorkArrays {
  /// The instructions that fill each byte. One that several fill is scratch space.
  private var fillers: [LeftoverFlow.Byte: Set<Instruction>] = [:]
  /// The arrays that have such a byte.
  private var scratchArrays: Set<Reference> = []
  /// The bytes through which a key or a PIN passes.
  private var secretBytes: Set<LeftoverFlow.Byte> = []
  /// The leftovers that the scripts' own commands use, and so are meant to be there.
  private var kept: Set<LeftoverFlow.Byte> = []
  /// The code that uses leftovers in the scripts' own commands, as for padding with the APDU buffer's zeros.
  private var habits: Set<Habit> = []
  /// The working commands that send or store leftovers.
  private(set) var suspects: [DataCheck.Sample] = []

  private struct Habit: Hashable {
    let instruction: Instruction
    let site: Site
  }

  mutating func learn(_ flow: LeftoverFlow, secretBytes: [LeftoverFlow.Byte], of sample: DataCheck.Sample) {
    self.secretBytes.formUnion(secretBytes)
    for byte in flow.filled {
      fillers[byte, default: []].insert(sample.instruction)
      if fillers[byte]?.count != 1 { scratchArrays.insert(byte.array) }
    }
    let uses = flow.uses
    if uses.contains(where: { $0.replyOffset != nil || ($0.kind == .stored && sample.isScripted) }) {
      suspects.append(sample)
    }
    guard sample.isScripted else { return }
    kept.formUnion(uses.map(\.leftover).filter { $0.array != LeftoverFlow.buffer })
    habits.formUnion(uses.map { Habit(instruction: sample.instruction, site: $0.site) })
  }

  /// The uses that are faults.
  ///
  /// - Parameters:
  ///   - model: The command from which it differs only in a length, if there is one.
  ///   - needsNoPreparation: Whether it works in a new session, and so counts on no other command's bytes.
  func faults(
    in flow: LeftoverFlow, of sample: DataCheck.Sample, like model: DataCheck.Sample?, needsNoPreparation: Bool
  ) -> [LeftoverFlow.Use] {
    // The pieces of a chain and of a long reply are meant to find what the one before has left.
    let isChained = sample.history.last?.command?.first.map { ClassByte($0).isChained } == true
    let goesOn = isChained || sample.instruction == .getResponse
    // A command that builds its record over another's bytes shows that the array is scratch space.
    let ownEnds = flow.mixed.map { LeftoverFlow.Byte(array: $0.array, offset: $0.offset - 1) }
    let overwritten = ownEnds.filter {
      !flow.mixed.contains($0) && !fillers[$0, default: []].isSubset(of: [sample.instruction])
    }
    return flow.uses.filter { use in
      let isHabit = habits.contains(Habit(instruction: sample.instruction, site: use.site))
      guard use.leftover.array != LeftoverFlow.buffer else {
        return !isHabit || use.replyOffset ?? -1 >= (model ?? sample).reply.count
      }
      let isScratch = fillers[use.leftover, default: []].count > 1
      if goesOn { return false }
      let isGap = use.kind != .worked && flow.mixed.contains(use.leftover)
      let isShared = overwritten.contains { $0.array == use.leftover.array } || secretBytes.contains(use.leftover)
      // That is too weak a sign to blame a length, since such an array is often wiped after each use.
      let isForeign = scratchArrays.contains(use.leftover.array) || (isShared && model == nil)
      if isGap, isScratch || (needsNoPreparation && isForeign) { return true }
      // The search's commands may have any data, so only the scripts' show what a length is meant to be.
      return !isHabit && !kept.contains(use.leftover) && (model?.isScripted == true || isScratch)
    }
  }
}

extension LeftoverFlow.Use {
  var replyOffset: Int? { if case .sent(let offset) = kind { offset } else { nil } }
}
