import TesseraJavaCard

/// A class or an interface of the API. ``Ref`` names it in a signature, and ``API/binding`` lists it if it has
/// methods.
protocol APIClass: SendableMetatype {
  /// With its package, and with dots.
  static var name: String { get }
  static var methods: [Native] { get }
  /// By default only itself, with its methods. It may add cells, or the classes of the objects that it makes.
  static var classes: [NativeClass] { get }
}

extension APIClass {
  static var methods: [Native] { [] }
  static var classes: [NativeClass] { [NativeClass(name, methods)] }
  static var id: ClassID { ClassID(named: name) }
}
