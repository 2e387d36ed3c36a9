import TesseraCAP

/// The Swift behind one of the API's methods.
package struct Native: Sendable {
  /// It gets the cells of the arguments, and returns the result, which is ignored for a method that has none.
  package typealias Code = @Sendable (JCRE, _ arguments: UnsafePointer<Int16>) throws(Interruption) -> Int

  package let name: String
  /// Its descriptor, such as `([BS)S`.
  package let type: String
  /// Whether the first argument is `this`.
  let hasObject: Bool
  let code: Code

  package init(name: String, type: String, hasObject: Bool, code: @escaping Code) {
    self.name = name
    self.type = type
    self.hasObject = hasObject
    self.code = code
  }

  func implements(_ member: Member) -> Bool {
    name == member.name && type == member.type && hasObject != member.isStatic
  }
}
