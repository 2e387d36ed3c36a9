import TesseraJavaCard
import TesseraRuntime

/// Reports a key that a command leaves in the APDU buffer, or in a plain array in persistent memory.
final class SecretWatch: MachineObserver {
  let followsForks: Bool = false

  func follow(_ heap: borrowing Heap) -> any CallbackObserver { KeyCopies(heap.services) }
}

/// Follows a key's bytes where they pass between a key object and a plain array.
private final class KeyCopies: CallbackObserver {
  private struct Copy {
    let bytes: [UInt8]
    let array: Reference
    let offsets: Range<Int>
    /// Whether the applet has put them into the key object, and not taken them from it.
    let isSource: Bool
  }

  /// Fewer different bytes than this are more likely a placeholder than a key.
  private static let leastVariety: Int = 5

  let followsSteps: Bool = false
  private var copies: [Copy] = []
  private let memoryAtStart: PagedBytes

  init(_ services: borrowing MachineServices) { memoryAtStart = services.memory }

  func secretPassed(through range: ByteRange, isSource: Bool, _ heap: borrowing Heap) {
    let bytes = heap.bytes(range.offsets, of: range.array)
    guard Set(bytes).count >= Self.leastVariety else { return }
    copies.append(Copy(bytes: bytes, array: range.array.reference, offsets: range.offsets, isSource: isSource))
  }

  func replied(to command: [UInt8], with reply: [UInt8], buffer: Reference?, _ heap: borrowing Heap) {
    if let place = leftover(buffer: buffer, travelled: command + reply, heap) {
      heap.services.applet.report(.secretLeft(place))
    }
  }

  /// Where a key has been left. One that was stored before the command, or that the reader sent or got, does not count.
  private func leftover(buffer: Reference?, travelled: [UInt8], _ heap: borrowing Heap) -> String? {
    for copy in copies {
      guard let array = heap.find(copy.array), heap.bytes(copy.offsets, of: array) == copy.bytes else { continue }
      if copy.array == buffer, !travelled.contains(copy.bytes) { return "the APDU buffer" }
      guard array.lifetime == .persistent else { continue }
      let place = array.place + copy.offsets.lowerBound..<array.place + copy.offsets.upperBound
      if !copy.isSource || place.upperBound > memoryAtStart.count || !memoryAtStart[place].elementsEqual(copy.bytes) {
        return "persistent memory, in \(heap.place(ofByte: copy.offsets.lowerBound, in: array))"
      }
    }
    return nil
  }
}
