/// The host's side of an optional service. It is a value inside the card, so forks and snapshots have their own.
///
/// Calls are bytes in and bytes out, so that every kind of applet can have a face on the same provider.
package protocol ExtensionProvider: Sendable {
  /// Whether every instance is offered it, or only those that were installed with its name.
  var isOfferedToAll: Bool { get }

  mutating func call(
    _ function: UInt32, input: [UInt8], services: borrowing AppletServices, domain: borrowing DomainAccess
  ) throws(ServiceError) -> [UInt8]

  /// Forgets what does not outlive the power.
  mutating func powerDown()
}
