import TesseraISO7816

/// What the device that holds a card, such as a phone, does to it. Forks and snapshots keep it, and images do not.
package struct Surroundings: Sendable {
  /// Where an interface has a filter, only the instances in it can be selected there.
  package var filters: [CardInterface: Set<AID>] = [:]
  /// Where an interface has one of these, it is the default on all its channels, whatever the registry says.
  package var defaultOverrides: [CardInterface: AID] = [:]
  /// Whether the card keeps its power without a reader's field, as it does in a phone.
  package var hasOwnPower: Bool = false
  /// What answers each extension, by its name.
  package var providers: [String: any ExtensionProvider] = [:]
  /// The kind of embedded code that the card can run.
  package var loadFileKind: (any LoadFileKind)?
}
