import TesseraISO7816
import TesseraJavaCard
import TesseraJavaTools
import TesseraPlugins
import TesseraRuntime
import TesseraSupport

extension SecureElement {
  /// Reads a field of a Java Card applet, private or not. Its CAP file needs the names that `tessera convert --debug` adds.
  ///
  /// - Parameters:
  ///   - path: A field of the applet, such as `balance`. It may go on, as in `keys[2].id` or `log.length`, or start with
  ///     a class of the applet's package, as in `Limits.most`.
  ///   - aid: The instance.
  /// - Returns: A number, a truth value, the bytes of an array, or ``HookValue/nothing`` for null.
  /// - Throws: ``TesseraError`` if there is no such field, or if it holds an object. The error lists the fields there are.
  public func field(_ path: String, of aid: AID) throws(TesseraError) -> HookValue {
    try manage { rights throws(TesseraError) in try rights.inHeap(of: aid, at: path) { try $0.field(at: path) } }
  }

  /// Sets a field of a Java Card applet, to reach a state that would take many commands.
  ///
  /// In persistent memory, that is one write.
  ///
  /// - Parameters:
  ///   - path: As for ``field(_:of:)``.
  ///   - aid: The instance.
  ///   - value: A number, signed or not; a truth value; or all the bytes of an array.
  /// - Throws: ``TesseraError`` if there is no such field, or if the value does not suit it.
  public func setField(_ path: String, of aid: AID, to value: HookValue) throws(TesseraError) {
    try manage { rights throws(TesseraError) in
      try rights.inHeap(of: aid, at: path) { try $0.setField(at: path, to: value) }
    } noting: { failure, _ in
      failure == nil ? .field(aid, path: path, value) : nil
    }
  }

  /// The same, with the value as people type it.
  package func setField(_ path: String, of aid: AID, toText text: String) throws(TesseraError) {
    let old = try field(path, of: aid)
    let type: HookType = old.integer != nil ? .integer(width: 4, isSigned: true) : old.bool != nil ? .bool : .bytes
    let value = try? type.value(from: text)
    try setField(path, of: aid, to: value ?? .nothing)
  }

  /// How many Java Card objects there are that nothing can reach. `aid` is any Java Card instance.
  package func countGarbage(near aid: AID) throws(TesseraError) -> Int {
    try fork().manage { rights throws(TesseraError) in try rights.visit(aid, Heap.collectGarbage) }
  }
}

extension RegistryRights {
  /// An error names the field.
  fileprivate func inHeap<Value>(of aid: AID, at path: String, _ body: (inout Heap) throws -> Value)
    throws(TesseraError)
    -> Value
  {
    try visit(aid) { services throws(TesseraError) in
      try TesseraError.at("field \(path.printable) of \(aid)") { try Heap.inspect(services, body) }
    }
  }
}
