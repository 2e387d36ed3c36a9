import TesseraISO7816

/// What a trace masks of a command. It goes by class and instruction alone, so a malformed command is masked too.
struct Secrecy: Sendable {
  /// VERIFY, CHANGE REFERENCE DATA and RESET RETRY COUNTER; PUT KEY; and YubiKey's IMPORT KEY and SET MANAGEMENT KEY.
  private static let carriers: Set<UInt8> = [0x20, 0x21, 0x24, 0x25, 0x2C, 0x2D, 0xD8, 0xFE, 0xFF]
  /// STORE DATA and INSTALL, whose numbers mean something else in the ISO class; and DESFire's ChangeKey and
  /// SetConfiguration.
  private static let proprietaryCarriers: Set<UInt8> = [0xE2, 0xE6, 0xC4, 0x5C]
  /// GENERATE KEY PAIR; and INITIALIZE UPDATE, whose counter may lie beside the keys.
  private static let makers: Set<UInt8> = [0x46, 0x47, 0x50]

  /// Installs, personalization and hooks.
  static let outsideCommands: Secrecy = Secrecy(hidesData: false, hidesWrites: true)

  let hidesData: Bool
  let hidesWrites: Bool
}

extension Secrecy {
  init(of command: [UInt8]) {
    guard command.count >= 2 else {
      self.init(hidesData: false, hidesWrites: false)
      return
    }
    let (cla, ins): (ClassByte, UInt8) = (ClassByte(command[0]), command[1])
    let isLoadKeys: Bool = command.starts(with: [0xFF, 0x82])
    let carries: Bool =
      isLoadKeys || Self.carriers.contains(ins) || (cla.isProprietary && Self.proprietaryCarriers.contains(ins))
    self.init(hidesData: carries, hidesWrites: carries || Self.makers.contains(ins))
  }
}
