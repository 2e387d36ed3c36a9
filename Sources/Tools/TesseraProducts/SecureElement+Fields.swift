import TesseraISO7816
import TesseraJavaCard
import TesseraJavaTools
import TesseraRuntime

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
    try manage { rights throws(TesseraError) in
      try rights.visit(aid) { services throws(TesseraError) in
        do throws(TesseraError) {
          return try Heap.inspect(services) { heap throws(TesseraError) in try heap.field(at: path) }
        } catch {
          throw error.at("field \(path.printable) of \(aid)")
        }
      }
    }
  }

  /// How many Java Card objects there are that nothing can reach. `aid` is any Java Card instance.
  package func countGarbage(near aid: AID) throws(TesseraError) -> Int {
    try fork().manage { rights throws(TesseraError) in try rights.visit(aid, Heap.collectGarbage) }
  }
}
