import TesseraISO7816

extension TesseraError {
  /// Runs `body`, and puts `place` before the reason of any error.
  package static func at<Value>(_ place: @autoclosure () -> String, _ body: () throws -> Value) throws(Self) -> Value {
    do { return try body() } catch { throw (error as? Self ?? Self(.invalidInput, "\(error)")).at(place()) }
  }
}
