import TesseraCAP
import TesseraJavaCard
import TesseraSupport

/// Counts how often control has come to each instruction from each other one, on any number of cards.
final class MoveCounts: MachineObserver {
  struct Count {
    let method: CodeAddress
    let from: Int?
    let to: Int
    var times: Int = 1
    /// The position of the next count for the same instruction.
    fileprivate let next: Int?
  }

  /// The counts of one CAP file. They are found without hashing, since there is a move for every instruction that runs.
  struct File {
    var code: PackageCode
    private(set) var counts: [Count] = []
    /// By an instruction's offset in the Method component: one more than the position of its latest count, or 0.
    private var latest: [Int32]
    private let blockStarts: [Int]

    fileprivate init(_ code: PackageCode) {
      self.code = code
      blockStarts = code.file.blocks.map(\.start)
      latest = Array(repeating: 0, count: code.file.blocks.last.map { $0.start + $0.bytes.count } ?? 0)
    }

    /// Returns whether it is the first such move.
    fileprivate mutating func add(_ move: Move) -> Bool {
      let place = blockStarts[move.to.method.block] + move.to.offset
      let first = latest[place] == 0 ? nil : Int(latest[place]) - 1
      var position = first
      while let known = position, counts[known].from != move.from { position = counts[known].next }
      if let position {
        counts[position].times += 1
        return false
      }
      counts.append(Count(method: move.to.method, from: move.from, to: move.to.offset, next: first))
      latest[place] = Int32(counts.count)
      return true
    }
  }

  /// Gathers a callback's moves, so that cards on other threads seldom wait for the lock.
  private final class Batch: CallbackObserver {
    private static let limit: Int = 4096

    private let counts: MoveCounts
    private var moves: [Move] = []

    init(for counts: MoveCounts) { self.counts = counts }

    func step(_ move: Move, _ heap: borrowing Heap) {
      moves.append(move)
      if moves.count == Self.limit { flush(heap) }
    }

    func end(_ callback: Callback, _ heap: borrowing Heap) { flush(heap) }

    private func flush(_ heap: borrowing Heap) {
      for slot in heap.slots { if let code = heap.code(in: slot) { counts.add(moves, in: slot, code) } }
      moves.removeAll(keepingCapacity: true)
    }
  }

  let followsForks: Bool
  private let counted: Lock<[File]> = Lock([])
  private let onFirstMove: (@Sendable (Move, PackageCode) -> Void)?

  init(followsForks: Bool, onFirstMove: (@Sendable (Move, PackageCode) -> Void)? = nil) {
    self.followsForks = followsForks
    self.onFirstMove = onFirstMove
  }

  /// Every CAP file on a card that has run any Java.
  var files: [File] { counted.withLock { $0 } }

  func follow(_ heap: borrowing Heap) -> any CallbackObserver { Batch(for: self) }

  /// Counts those of the moves that are in that slot. Cards that have each read the same file share its counts.
  private func add(_ moves: [Move], in slot: UInt8, _ code: PackageCode) {
    counted.withLock { files in
      let index = files.firstIndex { $0.code.isSame(as: code) } ?? files.count
      if index == files.count { files.append(File(code)) }
      // The same card usually comes again, and is then known without comparing bytes.
      files[index].code = code
      for move in moves where move.to.slot == slot && files[index].add(move) { onFirstMove?(move, code) }
    }
  }
}

extension PackageCode {
  fileprivate func isSame(as other: PackageCode) -> Bool {
    self === other || (name == other.name && file.loadFile == other.file.loadFile && symbolSource == other.symbolSource)
  }
}
