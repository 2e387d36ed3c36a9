import TesseraCAP

/// An object's number. 0 is null, those below ``Heap/firstLasting`` are the runtime's, and the rest index the heap's table.
package typealias Reference = UInt16

/// What the heap knows of an object or an array, apart from its contents.
package struct HeapObject {
  /// The raw values of these three types are stored.
  package enum Kind: UInt8 {
    case instance
    case booleans
    case bytes
    case shorts
    case ints
    case references
    /// A package's static fields. No code gets a reference to one.
    case statics

    /// The kinds of array are in the order of their codes.
    init(_ code: TypeCode) {
      self = Kind(rawValue: UInt8(max(0, 1 + code.rawValue - TypeCode.booleanArray.rawValue))) ?? .instance
    }

    /// The bytes of an element. Those of an instance are its cells.
    package var width: Int {
      switch self {
      case .booleans, .bytes, .statics: 1
      case .instance, .shorts, .references: 2
      case .ints: 4
      }
    }
  }

  /// How long its contents last. The raw values are also those of `JCSystem`.
  package enum Lifetime: UInt8 {
    case persistent
    case clearOnReset
    case clearOnDeselect
    /// It is the runtime's, and is gone when the callback returns, so no reference to it may be stored.
    case temporary
  }

  package struct Traits: OptionSet {
    package let rawValue: UInt8

    package init(rawValue: UInt8) { self.rawValue = rawValue }

    /// Another module would take far longer to make `[]`, since it has no specialized code for that.
    package static var plain: Traits { [] }
    /// Every context may use its elements, or call its methods.
    static var open: Traits { Traits(rawValue: 0x01) }
    package static var readOnly: Traits { Traits(rawValue: 0x02) }
    /// It came from `SensitiveArrays`.
    package static var sensitive: Traits { Traits(rawValue: 0x04) }
  }

  package let kind: Kind
  package internal(set) var lifetime: Lifetime
  package internal(set) var traits: Traits
  /// The slot of the package that owns it, or 0 for the runtime.
  var context: UInt8 = 0
  /// The `InstanceAID` of the applet instance that owns it, or null for the runtime's objects and a package's.
  var owner: Reference = 0
  package internal(set) var reference: Reference = 0
  /// Its class, or that of its elements. A primitive array has `Object`. The program holds it.
  var type: JavaClass
  /// In elements.
  package internal(set) var length: Int
  /// Where its contents start: in the heap if they are persistent, and otherwise in their block of RAM.
  package internal(set) var place: Int = 0

  init(_ kind: Kind, of type: JavaClass, length: Int, _ lifetime: Lifetime = .persistent, traits: Traits = []) {
    self.kind = kind
    self.type = type
    self.length = length
    self.lifetime = lifetime
    self.traits = traits
  }

  init(instanceOf type: JavaClass, _ lifetime: Lifetime = .persistent, traits: Traits = []) {
    self.init(.instance, of: type, length: type.cells.upperBound, lifetime, traits: traits)
  }

  package var classID: ClassID { type.id }

  /// The bytes of its contents.
  package var size: Int { length * kind.width }

  @inline(__always) package var isArray: Bool { kind != .instance && kind != .statics }

  /// Which block of RAM has its contents. Each context has one for what a deselection clears.
  @inline(__always) var block: Int {
    lifetime == .clearOnDeselect ? Int(context) : (lifetime == .temporary ? Workspace.temporaryBlock : 0)
  }

  /// Whether it can be assigned to a variable of that type. For an array of references, `other` is the elements' type.
  package func fits(_ otherKind: Kind, _ other: ClassID) -> Bool {
    if otherKind == .instance, isArray { return other == .object }
    return kind == otherKind && type.fits(other)
  }
}
