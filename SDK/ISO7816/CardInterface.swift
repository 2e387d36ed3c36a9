/// The way by which a command reaches a card. Each has its own logical channels.
public enum CardInterface: UInt8, CaseIterable, Sendable, BitwiseCopyable {
  /// The contacts of a plastic card, or the wire to a phone's processor.
  case contact = 0
  /// The antenna.
  case contactless = 1
}
