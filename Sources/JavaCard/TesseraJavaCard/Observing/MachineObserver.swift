import TesseraCAP
import TesseraRuntime

/// Follows the Java Card code of each card that it is added to. It can change nothing, so no answer depends on it.
package protocol MachineObserver: CodeObserver {
  /// A callback starts. Cards that share this may call it from several threads at once.
  func follow(_ heap: borrowing Heap) -> any CallbackObserver
}

/// Follows one callback, on its thread. Each method has a default that does nothing.
package protocol CallbackObserver: AnyObject {
  /// Whether it needs ``step(_:_:)`` or ``wrote(_:at:)``, which make code many times slower.
  var followsSteps: Bool { get }

  /// An instruction is about to run. What follows a power cut never happened, and is not told.
  func step(_ move: Move, _ heap: borrowing Heap)
  /// An instruction has made persistent writes. Those of the API count for the instruction that calls it.
  func wrote(_ count: Int, at site: Site)
  /// A key's bytes have passed through an array: into a key object if `isSource`, and otherwise out of one.
  func secretPassed(through range: ByteRange, isSource: Bool, _ heap: borrowing Heap)
  /// `process` has ended. `buffer` is the APDU's.
  func replied(to command: [UInt8], with reply: [UInt8], buffer: Reference?, _ heap: borrowing Heap)
  func end(_ callback: Callback, _ heap: borrowing Heap)
}

extension CallbackObserver {
  package var followsSteps: Bool { true }

  package func step(_ move: Move, _ heap: borrowing Heap) {}
  package func wrote(_ count: Int, at site: Site) {}
  package func secretPassed(through range: ByteRange, isSource: Bool, _ heap: borrowing Heap) {}
  package func replied(to command: [UInt8], with reply: [UInt8], buffer: Reference?, _ heap: borrowing Heap) {}
  package func end(_ callback: Callback, _ heap: borrowing Heap) {}
}

/// An instruction of a CAP file on a card.
package struct Site: Hashable {
  /// Its file's, on that card.
  package let slot: UInt8
  package let method: CodeAddress
  /// In its method's block.
  package let offset: Int
}

/// Control comes to an instruction.
package struct Move {
  /// The offset of the instruction before it in the same call, or nil if it comes from the caller.
  package let from: Int?
  package let to: Site
  /// How many frames there are, with this instruction's.
  package let depth: Int
  /// Where its frame's first variable is among the cells of all frames.
  package let variablesStart: Int32
  /// Where the first free cell is among those, above its operands.
  package let stackEnd: Int32
  /// The cells at the top of the stack, with the top one first. Those that its frame lacks mean nothing.
  package let operands: InlineArray<3, Int16>
}

/// What the card has called an applet for.
package enum Callback {
  /// With what the instance takes, unless the install has failed.
  case install(InstanceMemory?)
  /// Such as `select` or `command 8001`.
  case other(String)
}

/// The bytes that an instance's objects take.
package struct InstanceMemory: CustomStringConvertible, Sendable {
  let persistent: Int
  let transient: Int

  package var description: String { "\(persistent) bytes of persistent memory, and \(transient) of RAM" }
}
