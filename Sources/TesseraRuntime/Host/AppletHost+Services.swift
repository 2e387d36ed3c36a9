import TesseraISO7816

/// The raw values are the ABI's.
package enum TransientKind: UInt32, Sendable {
  case clearOnDeselect
  case clearOnReset
}

/// The running instance's transient memory, randomness, log, life cycle and extensions.
extension AppletHost {
  package mutating func transientKind(_ number: UInt32) throws(ServiceError) -> TransientKind {
    guard let kind = TransientKind(rawValue: number) else {
      throw fail(.misuse, "transient: there is no kind \(number)")
    }
    return kind
  }

  /// Good until the callback returns.
  package mutating func transientMemory(_ kind: TransientKind) -> UnsafeMutableRawPointer? {
    let module: Module = card.registry[current].module
    switch kind {
    case .clearOnDeselect: return card.memories[current].clearOnDeselect.address(size: module.clearOnDeselectSize)
    case .clearOnReset: return card.memories[current].clearOnReset.address(size: module.clearOnResetSize)
    }
  }

  package mutating func random(_ count: Int) throws(ServiceError) -> [UInt8] {
    guard count <= 65_536 else { throw fail(.misuse, "random: \(count) bytes are more than the 65536 of one call") }
    do { return try card.random.draw(count, for: aid) } catch { throw fail(.unsupported, error.reason) }
  }

  package mutating func log(_ text: @autoclosure () -> String) { trace(current, .log(text())) }

  /// Records the applet's reason for a refusal.
  package mutating func explain(_ sentence: String) {
    explanation = sentence
    trace(current, .explanation(sentence))
  }

  /// Records why a service failed, and returns the error to throw.
  package mutating func fail(_ error: ServiceError, _ sentence: String) -> ServiceError {
    report(sentence)
    return error
  }

  mutating func report(_ sentence: String) {
    explanation = sentence
    trace(current, .fault(sentence))
  }

  /// An instance may move among its own states, and lock itself.
  package mutating func setOwnLifeCycle(_ value: UInt32) throws(ServiceError) {
    let old: LifeCycle = card.registry[current].lifeCycle
    guard let new = UInt8(exactly: value).map(LifeCycle.init), !old.isLocked,
      new == old.locked(true) || (old.isSelectable && new.locked(false).isSelectable)
    else {
      let move: String = "from state \([old.rawValue].hex) to \(String(value, radix: 16, uppercase: true))"
      throw fail(.misuse, "life cycle: an instance cannot move itself \(move)")
    }
    if transaction.isOpen {
      try reserveCommitCapacity(1)
      if transaction.originalState == nil { transaction.originalState = (old, card.registry[current].isActivated) }
    }
    setLifeCycle(new, of: current)
  }

  /// Lets a provider use another instance's services: those of the caller's security domain. No transaction is open.
  package mutating func acting<Failure>(as index: InstanceIndex, _ body: (inout AppletHost) throws(Failure) -> Void)
    throws(Failure)
  {
    let caller: InstanceIndex = exchange(&current, with: index)
    defer { current = caller }
    try body(&self)
  }

  package var isInTransaction: Bool { transaction.isOpen }

  package func isOffered(extension name: String) -> Bool {
    card.registry[current].installation.extensions.contains(name) || card.providers[name]?.isOfferedToAll == true
  }

  /// An instance keeps its offers wherever its card goes. Where nothing provides one, every call finds nothing.
  package mutating func callExtension(_ name: String, function: UInt32, input: [UInt8]) throws(ServiceError) -> [UInt8]
  {
    guard isOffered(extension: name) else { throw fail(.misuse, "\(name) is not offered to this instance") }
    guard var provider = card.providers[name] else { throw .notFound }
    defer { card.providers[name] = provider }
    return try provider.call(function, input: input, host: &self)
  }
}
