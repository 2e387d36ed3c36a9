/// State that lives in the card's RAM: plain values, with no arrays, strings or references.
///
/// When it is cleared it becomes `init()` again. No transaction rolls it back, and it is never saved.
public protocol TransientState: BitwiseCopyable {
  /// The cleared state.
  init()
}

/// The transient state of an applet that has none.
public struct NoState: TransientState {
  /// Nothing.
  public init() {}
}

/// Up to `capacity` bytes, stored inline, for a challenge or a session key in a ``TransientState``.
public struct TransientBytes<let capacity: Int>: BitwiseCopyable, Sendable {
  private var storage: InlineArray<capacity, UInt8> = InlineArray(repeating: 0)
  private let count: Int

  /// Throws `6700` if the bytes do not fit.
  public init(_ bytes: [UInt8]) throws(StatusWord) {
    guard bytes.count <= capacity else { throw .wrongLength }
    count = bytes.count
    for (index, byte) in bytes.enumerated() { storage[index] = byte }
  }

  /// The bytes.
  public var bytes: [UInt8] { (0..<count).map { storage[$0] } }
}

extension Applet {
  /// What the instance remembers until it is deselected on every channel, or selected again.
  public var clearOnDeselect: ClearOnDeselect {
    get { card.transient(.clearOnDeselect) }
    nonmutating set { card.setTransient(newValue, .clearOnDeselect) }
  }

  /// What the instance remembers until the card is reset or loses power.
  public var clearOnReset: ClearOnReset {
    get { card.transient(.clearOnReset) }
    nonmutating set { card.setTransient(newValue, .clearOnReset) }
  }
}
