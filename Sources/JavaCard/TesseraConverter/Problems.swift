import TesseraCAP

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
  var packageName: String { declaration.name.packagePart }

  /// Its source's path below the source root, or else its own.
  var sourcePath: String { declaration.sourceFile.map { packageName + "/" + $0 } ?? declaration.name + ".class" }

  /// A class file has no line for a field, so that is named. So is a method that was compiled with no lines.
  func place(of member: Member, line: Int? = nil) -> String {
    (line ?? member.code?.lines.first?.number).map { "\(sourcePath):\($0)" } ?? "\(sourcePath): \(member.name)"
  }
}
