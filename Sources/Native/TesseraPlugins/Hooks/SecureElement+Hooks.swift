import TesseraISO7816
import TesseraRuntime
import TesseraSupport

extension SecureElement {
  /// Calls one of an instance's test hooks, without selecting it. Its writes are saved and can be torn like any others.
  ///
  /// - Throws: ``TesseraError``: `invalidInput` if there is no such hook or the arguments do not suit it, and
  ///   `hookFailed` if it refuses or crashes.
  @discardableResult
  public func call(_ name: String, on aid: AID, _ arguments: HookValue...) throws(TesseraError) -> HookValue {
    try call(name, on: aid, arguments: arguments)
  }

  /// The same, with the arguments in an array.
  @discardableResult
  public func call(_ name: String, on aid: AID, arguments: [HookValue]) throws(TesseraError) -> HookValue {
    try manage { rights throws(TesseraError) in
      try rights.call(name, on: aid, arguments: arguments)
    } noting: { failure, _ in
      // After any other failure, the hook has not run.
      guard failure == nil || failure?.code == .hookFailed else { return nil }
      return .hook(aid, name: name, arguments: arguments, hasFailed: failure != nil)
    }
  }

  /// The same, with the arguments as people type them.
  package func call(_ name: String, on aid: AID, words: [String]) throws(TesseraError) -> HookValue {
    let arguments: [HookValue] = try hook(name, of: aid).convert(words) { type, word throws(TesseraError) in
      try type.value(from: word)
    }
    return try call(name, on: aid, arguments: arguments)
  }

  package func hook(_ name: String, of aid: AID) throws(TesseraError) -> Hook {
    try manage { rights throws(TesseraError) in try rights.hook(name, of: aid) }
  }
}

extension RegistryRights {
  fileprivate func hook(_ name: String, of aid: AID) throws(TesseraError) -> Hook {
    let hooks: [Hook] = registry[try index(of: aid)].module.hooks
    if let hook = hooks.first(where: { $0.name == name }) { return hook }
    let known: String = hooks.isEmpty ? "none" : hooks.map(\.description).joined(separator: ", ")
    throw .invalid(.notFound, "\(aid) has no hook \"\(name.printable)\"; it has \(known)")
  }

  fileprivate func call(_ name: String, on aid: AID, arguments: [HookValue]) throws(TesseraError) -> HookValue {
    let (index, hook): (InstanceIndex, Hook) = try (index(of: aid), hook(name, of: aid))
    let packed: [[UInt8]] = try hook.convert(arguments) { type, value throws(TesseraError) in try type.pack(value) }
    return try TesseraError.at("hook \(name) of \(aid)") {
      let bytes: [UInt8] = try ask(index, announcing: .hook(name), else: .hookFailed) { applet, value, services in
        (applet as? any AppletWithHooks)?.call(hook, packed: packed.flatMap { $0 }, value: &value, services: services)
          ?? .unknownFault
      }
      guard let type = hook.value else { return .nothing }
      if let value = type.unpack(bytes) { return value }
      throw TesseraError(.hookFailed, "it gave \(bytes.count) bytes, which are no \(type)")
    }
  }
}

extension TesseraError.Code {
  /// A test hook refused, or crashed.
  public static let hookFailed: Self = Self("hookFailed")
}
