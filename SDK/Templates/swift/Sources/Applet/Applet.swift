import AppletKit

/// An applet with a PIN and a counter. The files in sdk/AppletKit describe every service.
struct Counter: Applet {
  static let module: ModuleDescriptor = ModuleDescriptor(name: "applet", aid: "F00000000101")

  static let pin: PIN = PIN("pin", tries: 3)
  static let count: Record<UInt16> = Record("count")
  static let total: Record<UInt16> = Record("total")

  /// Tests can call a hook, and no APDU can.
  static let hooks: [Hook] = [
    Hook("set_count") { (card: Card, value: UInt16) in try card.write(value, to: count) }
  ]

  /// The host clears this when the applet is deselected.
  struct ClearOnDeselect: TransientState {
    var isVerified: Bool = false
  }

  let card: Card

  /// It compares `baseClass`, since the class byte itself also holds the logical channel.
  func process(_ command: Command) throws(StatusWord) -> Response {
    switch (command.baseClass, command.ins) {
    case (0x00, .select) where command.isSelecting: .success
    case (0x00, .select): throw .notFound
    case (0x00, .verify): try verify(command)
    case (0x80, .add): try add(command)
    case (0x80, .getData): try Response(number(Self.count).bigEndianBytes + number(Self.total).bigEndianBytes)
    default: throw .instructionNotSupported
    }
  }

  /// The PIN comes from product.json.
  func personalize(_ command: Command) throws -> Response {
    let group: DataGroup = try DataGroup(bytes: command.data)
    guard group.identifier == 0x0001, (4...8).contains(group.value.count) else {
      throw card.refusal(.wrongData, "expected group 0001, a PIN of 4 to 8 bytes")
    }
    try Self.pin.set(group.value, on: card)
    return .success
  }

  private func verify(_ command: Command) throws(StatusWord) -> Response {
    clearOnDeselect.isVerified = false
    try Self.pin.verify(command.data, on: card)
    clearOnDeselect.isVerified = true
    return .success
  }

  /// The two records change together or not at all.
  private func add(_ command: Command) throws(StatusWord) -> Response {
    guard clearOnDeselect.isVerified else { throw .securityStatusNotSatisfied }
    guard command.data.count == 1 else { throw .wrongLength }
    guard let count = UInt16(exactly: Int(try number(Self.count)) + 1),
      let total = UInt16(exactly: Int(try number(Self.total)) + Int(command.data[0]))
    else { throw card.refusal(.conditionsNotSatisfied, "the counter is full") }
    try card.transaction {
      try card.write(count, to: Self.count)
      try card.write(total, to: Self.total)
    }
    return Response(total.bigEndianBytes)
  }

  /// A number that has never been stored is 0.
  private func number(_ record: Record<UInt16>) throws(StatusWord) -> UInt16 { try card.read(record) ?? 0 }
}

extension Instruction {
  static let add: Instruction = 0x01
}

private let plugin: PluginDescriptor = PluginDescriptor(
  name: "My applet", version: "0.1.0", packageAID: "F000000001", applets: [Counter.self])

/// The one symbol that the host looks for.
@c(tessera_plugin_entry)
public func entry(hostABIVersion: UInt32) -> PluginEntry { plugin.entry }
