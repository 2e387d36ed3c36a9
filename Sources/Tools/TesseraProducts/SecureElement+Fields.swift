import TesseraISO7816
import TesseraJavaCard
import TesseraJavaTools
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
    try manage { rights throws(TesseraError) in
      try rights.visit(aid) { services throws(TesseraError) in
        try TesseraError.at("field \(path.printable) of \(aid)") {
          try Heap.inspect(services) { try $0.field(at: path) }
        }
      }
    }
  }

  /// How many Java Card objects there are that nothing can reach. `aid` is any Java Card instance.
  package func countGarbage(near aid: AID) throws(TesseraError) -> Int {
    try fork().manage { rights throws(TesseraError) in try rights.visit(aid, Heap.collectGarbage) }
  }
}
