import TesseraISO7816
import TesseraJavaCard

/// Something in the classes that cannot become part of a CAP file. Its cause ends with the cure, where there is one.
package struct Problem: Error, Hashable, CustomStringConvertible {
  /// Such as `com/example/Purse.java:12`.
  private var place: String?
  private let cause: String

  init(_ cause: String) { self.cause = cause }

  /// For code that no Java compiler writes.
  static func malformed(_ detail: String) -> Problem { Problem("the class file is not valid: \(detail)") }

  /// - Parameter what: Such as "a long".
  static func lacking(_ what: String, cure: String) -> Problem { Problem("Java Card has no \(what); \(cure)") }

  package var description: String { ((place.map { $0 + ": " } ?? "") + cause).printable }

  /// Runs `body`, and gives any error that has no place yet this one.
  static func at<Value>(_ place: @autoclosure () -> String, _ body: () throws -> Value) throws(Problem) -> Value {
    do { return try body() } catch {
      var problem = error as? Problem ?? Problem((error as? TesseraError)?.reason ?? "it is cut short")
      if problem.place == nil { problem.place = place() }
      throw problem
    }
  }
}

/// All that one conversion has found.
package struct Problems: Error {
  package private(set) var all: [Problem] = []

  /// Runs `body`. If it fails, the problem is kept and the work can go on.
  @discardableResult mutating func gather<Value>(at place: @autoclosure () -> String, _ body: () throws -> Value)
    -> Value?
  {
    do { return try Problem.at(place(), body) } catch {
      if !all.suffix(100).contains(error) { all.append(error) }
      return nil
    }
  }

  func check() throws(Problems) { if !all.isEmpty { throw self } }
}

extension ClassFile {
  var packageName: String { name.packagePart }

  /// Its source's path below the source root, or else its own.
  var sourcePath: String { sourceFile.map { packageName + "/" + $0 } ?? name + ".class" }

  /// A class file has no line for a field, so that is named. So is a method that was compiled with no lines.
  func place(of member: Member, line: Int? = nil) -> String {
    (line ?? member.code?.lines.first?.number).map { "\(sourcePath):\($0)" } ?? "\(sourcePath): \(member.name)"
  }
}

extension String {
  /// Of a class's name.
  var packagePart: String { String(self[..<(lastIndex(of: "/") ?? startIndex)]) }

  /// A class's or a package's name as Java source has it.
  var dotted: String { String(map { $0 == "/" ? "." : $0 }) }

  var slashed: String { String(map { $0 == "." ? "/" : $0 }) }
}
