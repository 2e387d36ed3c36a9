import TesseraISO7816

/// Something in the classes that cannot become part of a CAP file. Its cause ends with the cure, where there is one.
package struct Problem: Error, Hashable, CustomStringConvertible {
  /// Such as `com/example/Purse.java:12`.
  private var place: String?
  private let cause: String

  package init(_ cause: String, at place: String? = nil) { (self.cause, self.place) = (cause, place) }

  /// For code that no Java compiler writes.
  package static func malformed(_ detail: String) -> Problem { Problem("the class file is not valid: \(detail)") }

  /// - Parameter what: Such as "a long".
  package static func lacking(_ what: String, cure: String) -> Problem { Problem("Java Card has no \(what); \(cure)") }

  package var description: String { ((place.map { $0 + ": " } ?? "") + cause).printable }

  /// Runs `body`, and gives any error that has no place yet this one.
  package static func at<Value>(_ place: @autoclosure () -> String, _ body: () throws -> Value) throws(Problem) -> Value
  {
    do { return try body() } catch {
      var problem = error as? Problem ?? Problem((error as? TesseraError)?.reason ?? "it is cut short")
      if problem.place == nil { problem.place = place() }
      throw problem
    }
  }
}

/// Throws if there are more of something than the format can count.
package func limit(_ count: Int, to most: Int, _ what: String, cure: String) throws(Problem) {
  guard count <= most else { throw Problem("there are \(count) \(what), and Java Card allows \(most); \(cure)") }
}
