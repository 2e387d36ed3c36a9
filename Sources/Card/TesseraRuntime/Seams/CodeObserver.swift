/// Follows the code that a card runs. The card only keeps it: its virtual machine knows what to tell it.
///
/// It belongs to the card's object, so no snapshot or image has it.
package protocol CodeObserver: AnyObject, Sendable {
  /// Whether the card's forks get it too, as do the cards that its tears leave.
  var followsForks: Bool { get }
}

extension SecureElement {
  /// Adding one again does nothing.
  package func observeCode(with observer: any CodeObserver) {
    withEngine { $0.replaceCodeObservers([observer], with: [observer]) }
  }
}

extension CardEngine {
  var forksObservers: [any CodeObserver] { codeObservers.filter(\.followsForks) }

  mutating func replaceCodeObservers(_ old: [any CodeObserver], with new: [any CodeObserver]) {
    codeObservers.removeAll { present in old.contains { $0 === present } }
    codeObservers += new
  }
}

extension MachineServices {
  @inline(__always) package var isObserved: Bool { !engine.codeObservers.isEmpty }
  package var codeObservers: [any CodeObserver] { engine.codeObservers }
}
