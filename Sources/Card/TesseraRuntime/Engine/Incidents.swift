import TesseraISO7816

/// Something that the card's user should hear of, though nothing failed.
package enum CardWarning: Equatable, Sendable, CustomStringConvertible {
  /// An instance now runs the code of a plugin with another name.
  case codeReplaced(instance: AID, from: String, to: String)
  /// A load file's own library could not be loaded, so it has that of a product which is new to the card.
  case codeBorrowed(lost: String, from: String)
  /// A plugin was named as the code of a card's instances, and none of them got it.
  case pluginNotUsed(String)
  /// A plugin was named for a card that has instances of its other modules only.
  case moduleNotInstalled(module: String, plugin: String)
  /// A power cut was dropped, after this many writes had been made.
  case cutNeverCame(PowerCut, writes: Int)
  /// A Java Card applet has made an object in `process`.
  case allocation(instance: AID, place: String)
  /// The card's image has been rewritten in a later format.
  case migrated(image: String, from: UInt32, to: UInt32)
  /// A variable was set for an instance that the card has, and nothing says with which value that was installed.
  case variableNotUsed(String, instance: AID)

  package var description: String {
    switch self {
    case .codeReplaced(let instance, let old, let new):
      "\(instance) was installed from the plugin \"\(old)\", and now runs \"\(new)\", which has the same AIDs"
    case .codeBorrowed(let lost, let other):
      "\(lost) could not be loaded, so its instances now run \(other), which has the same AIDs. "
        + "To give them their own again, load their product"
    case .pluginNotUsed(let path):
      "\(path) is not used, since the card has other plugins with its AIDs. Name it in the product of its instances"
    case .moduleNotInstalled(let module, let plugin):
      "the card has instances of \(plugin), but none of its module \(module); a product file can add one"
    case .cutNeverCame(let cut, let writes):
      "the power cut \(cut.moment) never came: there \(writes == 1 ? "was 1 write" : "were \(writes) writes")"
    case .allocation(let instance, let place):
      "\(instance) makes an object during a command, at \(place). A card frees objects only on request, so make it in install"
    case .migrated(let image, let old, let new):
      "\(image) was migrated from format \(old) to format \(new), which the release that wrote it cannot open"
    case .variableNotUsed(let name, let instance):
      "the variable \(name) is not used, since the card has \(instance) already. To install it with this value, delete it first"
    }
  }
}

/// The latest crashes and warnings of a card. They are kept whether or not anything traces it.
struct Incidents: Sendable {
  /// How many of each kind are kept.
  private static var limit: Int { 100 }

  private(set) var crashes: [PluginCrash] = []
  private(set) var warnings: [CardWarning] = []
  /// The number of the last callback that crashed.
  private(set) var lastCrashedCall: Int = -1
  /// Called after each crash. It is a closure, because an observer would turn tracing on.
  var onCrash: (@Sendable (PluginCrash) -> Void)?
  /// Called with each warning.
  var onWarning: (@Sendable (CardWarning) -> Void)?
  /// Called with the reason whenever an applet is stopped, or answers 6F00 and has one.
  var onFailure: (@Sendable (String) -> Void)?
  /// The latest reason, and the number of the callback that gave it.
  var untoldReason: (call: Int, text: String)?

  mutating func note(_ crash: PluginCrash, inCall number: Int) {
    crashes = crashes.suffix(Self.limit - 1) + [crash]
    lastCrashedCall = number
    onCrash?(crash)
  }

  mutating func note(_ warning: CardWarning) {
    warnings = warnings.suffix(Self.limit - 1) + [warning]
    onWarning?(warning)
  }
}
