import TesseraRuntime

/// While the card is watched, follows a key's bytes where they pass between a key object and a plain array.
final class SecretWatch {
  private struct Copy {
    let bytes: [UInt8]
    let array: Reference
    let offsets: Range<Int>
    /// Whether the applet has put them into the key object, and not taken them from it.
    let isSource: Bool
  }

  /// Fewer different bytes than this are more likely a placeholder than a key.
  private static let leastVariety: Int = 5

  private var copies: [Copy] = []
  private let memoryAtStart: PagedBytes

  init(_ services: borrowing MachineServices) { memoryAtStart = services.memory }

  fileprivate func note(_ range: ByteRange, isSource: Bool, _ heap: borrowing Heap) {
    let bytes = heap.bytes(range.offsets, of: range.array)
    guard Set(bytes).count >= Self.leastVariety else { return }
    copies.append(Copy(bytes: bytes, array: range.array.reference, offsets: range.offsets, isSource: isSource))
  }

  /// Where a key has been left. One that was stored before the command, or that the reader sent or got, does not count.
  fileprivate func leftover(buffer: Reference?, travelled: [UInt8], _ heap: borrowing Heap) -> String? {
    for copy in copies {
      guard let array = heap.find(copy.array), heap.bytes(copy.offsets, of: array) == copy.bytes else { continue }
      if copy.array == buffer, !travelled.contains(copy.bytes) { return "the APDU buffer" }
      guard array.lifetime == .persistent else { continue }
      let place = array.place + copy.offsets.lowerBound..<array.place + copy.offsets.upperBound
      if !copy.isSource || place.upperBound > memoryAtStart.count || !memoryAtStart[place].elementsEqual(copy.bytes) {
        return "persistent memory, in " + heap.program.name(ofByte: copy.offsets.lowerBound, in: array)
      }
    }
    return nil
  }
}

extension Machine {
  func noteSecret(in range: ByteRange, isSource: Bool) { secretWatch?.note(range, isSource: isSource, heap) }

  /// To be called at the end of `process`.
  @inline(never) mutating func reportSecrets(command: UnsafeBufferPointer<UInt8>, reply: UnsafeBufferPointer<UInt8>) {
    guard
      let place = secretWatch?.leftover(
        buffer: exchange?.pointee.buffer.reference, travelled: Array(command) + reply, heap)
    else { return }
    heap.services.report(.secretLeft(place))
  }
}

/// Frees the Java Card objects that nothing can reach, and returns how many there were.
package func collectGarbage(_ services: borrowing AppletServices) -> Int {
  var heap = Heap(services)
  let before = heap.allObjects().count
  try? heap.collect(keeping: heap.program)
  return before - heap.allObjects().count
}
