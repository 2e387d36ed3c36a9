/// An instance's life cycle state, in GlobalPlatform's coding.
package struct LifeCycle: RawRepresentable, Hashable, Sendable {
  package let rawValue: UInt8

  package init(rawValue: UInt8) { self.rawValue = rawValue }

  package static var installed: LifeCycle { LifeCycle(rawValue: 0x03) }
  package static var selectable: LifeCycle { LifeCycle(rawValue: 0x07) }

  package var isLocked: Bool { rawValue & 0x80 != 0 }
  /// True of SELECTABLE and of the applet's own states, unless they are locked.
  package var isSelectable: Bool { rawValue & 0x87 == 0x07 }

  /// An instance may move among its own states, and lock itself.
  package func canMoveItself(to new: LifeCycle) -> Bool {
    !isLocked && (new == locked(true) || (isSelectable && new.locked(false).isSelectable))
  }

  /// Locking keeps the other bits, so unlocking restores the earlier state.
  package func locked(_ isLocked: Bool) -> LifeCycle { LifeCycle(rawValue: rawValue & 0x7F | (isLocked ? 0x80 : 0)) }
}

/// The card's life cycle state, in GlobalPlatform's coding.
package enum CardLifeCycle: UInt8, Sendable {
  case ready = 0x01
  case initialized = 0x07
  case secured = 0x0F
  case locked = 0x7F
  case terminated = 0xFF

  /// Whether only the final application can be reached.
  package var isRestricted: Bool { self == .locked || self == .terminated }
}
