/// The runtime's objects that have no contents, and that an applet may keep in a field. They take no memory.
///
/// Heaps hold these references, so they never change.
enum PermanentObject {
  /// The references from here up to the table's are theirs.
  static var first: Reference { 448 }

  static var secureChannel: Reference { first }
  static var globalPIN: Reference { first + 1 }
  /// The others of ``NamedCurve/all`` follow it.
  static var firstCurve: Reference { first + 16 }

  static func find(_ reference: Reference) -> HeapObject? {
    let type: ClassID
    switch reference {
    case secureChannel: type = .domainChannel
    case globalPIN: type = .globalPIN
    case firstCurve..<firstCurve + Reference(NamedCurve.all.count): type = .namedParameterSpec
    default: return nil
    }
    var object = HeapObject(instanceOf: API.shared[type], traits: .open)
    object.reference = reference
    return object
  }
}
