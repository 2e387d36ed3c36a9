import TesseraJavaCard
import TesseraRuntime

/// Notes the calls that lead to each persistent write of Java Card code.
final class WriteStacks: MachineObserver, CallbackObserver, @unchecked Sendable {
  let followsForks: Bool = false
  /// One for each write, with the outermost call first.
  private var stacks: [[Site]] = []
  private var stack: [Site] = []
  private let places: Footprint = Footprint()

  /// Where a transaction around those two writes would begin: the first one's line, in the innermost method that leads
  /// to both. Writes count from 1.
  func place(between first: Int, and last: Int) -> SourcePlace? {
    guard stacks.indices.contains(first - 1), let other = stacks.prefix(last).last else { return nil }
    let own = stacks[first - 1]
    let site = zip(own, other).first { $0 != $1 }?.0 ?? own.last
    return site.flatMap(places.place)
  }

  func follow(_ heap: borrowing Heap) -> any CallbackObserver {
    _ = places.follow(heap)
    return self
  }

  func step(_ move: Move, _ heap: borrowing Heap) {
    stack.removeLast(max(0, stack.count - move.depth + 1))
    stack.append(move.to)
  }

  func wrote(_ count: Int, at site: Site) { stacks += repeatElement(stack, count: count) }
}
