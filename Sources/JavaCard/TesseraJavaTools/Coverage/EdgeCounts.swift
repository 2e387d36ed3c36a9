import TesseraCAP
import TesseraJavaCard

/// Tells a search whether a command has run Java Card code in a way that no earlier command did.
///
/// An *edge* is a step from one basic block to the next. Blocks and edges are found by their hashes, so a few may be
/// taken for each other. One thread uses it.
package final class EdgeCounts: MachineObserver, BranchObserver, @unchecked Sendable {
  /// What was new in a run, from the least to the most.
  package enum News: Comparable {
    case nothing
    /// How often an edge was taken, in ever wider ranges.
    case count
    case edge
    case block
  }

  /// All that has run since the last look.
  package struct Run {
    package var news: News = .nothing
    package var blockCount: Int = 0
    /// The hash of the last block.
    package var lastBlock: Int = 0
    package var effort: Int = 0
  }

  private struct Entry {
    /// In the present run.
    var count: UInt8 = 0
    /// A bit for each range of counts that an earlier run has had.
    var ranges: UInt8 = 0
  }

  private static var hashBits: Int { 19 }

  package let followsForks: Bool = false
  package let followsSteps: Bool = false
  package var effortLimit: Int = .max
  private var edges: [Entry] = Array(repeating: Entry(), count: 1 << hashBits)
  private var hasRun: [Bool] = Array(repeating: false, count: 1 << hashBits)
  /// The edges of the present run.
  private var taken: [Int] = []
  private var run: Run = Run()

  package init() {}

  /// Ends a run, and starts the next.
  package func takeRun() -> Run {
    var ended = exchange(&run, with: Run())
    for edge in taken {
      let entry = edges[edge]
      let range: UInt8 = 1 << (entry.count < 4 ? Int(entry.count) - 1 : min(7, 8 - entry.count.leadingZeroBitCount))
      if entry.ranges & range == 0 { ended.news = max(ended.news, entry.ranges == 0 ? .edge : .count) }
      edges[edge] = Entry(count: 0, ranges: entry.ranges | range)
    }
    taken.removeAll(keepingCapacity: true)
    return ended
  }

  package func follow(_ heap: borrowing Heap) -> any CallbackObserver { self }

  package func enter(_ site: Site) {
    let block = Self.hash(Int(site.slot) << 32 | site.method.block << 16 | site.offset)
    let edge = Self.hash(run.lastBlock << Self.hashBits | block)
    (run.lastBlock, run.blockCount) = (block, run.blockCount &+ 1)
    let count = edges[edge].count
    if count < .max { edges[edge].count = count + 1 }
    guard count == 0 else { return }
    taken.append(edge)
    if edges[edge].ranges == 0, !exchange(&hasRun[block], with: true) { run.news = .block }
  }

  package func test(_ test: BranchTest, at site: Site) { enter(site) }

  package func end(_ callback: Callback, _ heap: borrowing Heap) { run.effort += heap.effort }

  /// Fibonacci hashing.
  private static func hash(_ key: Int) -> Int {
    Int(truncatingIfNeeded: (UInt64(truncatingIfNeeded: key) &* 0x9E37_79B9_7F4A_7C15) >> (64 - hashBits))
  }
}
