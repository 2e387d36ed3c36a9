// Apple's modules see the phone only through protocols, which the phone implements. So importing one of them loads none
// of the host's modules. A user's target does that even with no dependency on Tessera, if it has
// `#if canImport(CoreNFC)`, and then it could not find our C modules.

/// An app on a phone, as every framework sees it. Each refines this with what it asks of an app.
package protocol AppLink: Sendable {
  /// Runs `body` as this app.
  nonisolated(nonsending) func run<Value>(_ body: nonisolated(nonsending) () async throws -> Value) async rethrows
    -> Value
  /// The same, for a callback on a dispatch queue.
  func bind<Value>(_ body: () -> Value) -> Value
}

/// The app whose code is running, as one of those protocols.
package enum CurrentApp<Link> {
  /// For an entry point that starts something. It throws if no phone is bound, or the app has quit since.
  package static func starting() throws -> Link { link(to: try findApp(isStarting: true)) }

  /// For an entry point that cannot throw. Answering false would let a test pass without a phone.
  package static func orCrash() -> Link {
    do { return link(to: try findApp(isStarting: false)) } catch { fatalError("Tessera: \(error)") }
  }

  private static func link(to app: any AppLink) -> Link {
    guard let link = app as? Link else { preconditionFailure("the phone's app is no \(Link.self)") }
    return link
  }
}

/// `TesseraPhone` defines it, and the linker joins the two.
@_silgen_name("tessera_find_app") private func findApp(isStarting: Bool) throws -> any AppLink
