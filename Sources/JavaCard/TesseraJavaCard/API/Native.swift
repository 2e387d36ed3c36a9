/// The Swift behind one of the API's methods.
package struct Native: Sendable {
  /// It gets the cells of the arguments, and returns the result, which is ignored for a method that has none.
  package typealias Code = @Sendable (JCRE, _ arguments: UnsafePointer<Int16>) throws(Interruption) -> Int

  /// The name and the descriptor, such as `getShort([BS)S`.
  package let signature: String
  /// Whether the first argument is `this`.
  let hasObject: Bool
  let code: Code

  package init(signature: String, hasObject: Bool, code: @escaping Code) {
    self.signature = signature
    self.hasObject = hasObject
    self.code = code
  }
}
