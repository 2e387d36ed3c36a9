import TesseraJavaCard

/// It also serves as `this` for any method that needs no more than the reference.
struct Object: APIClass, Receiver {
  static let name: String = "java.lang.Object"

  static let methods: [Native] = [
    Native("equals") { (this: Object, obj: Ref<Object>) -> Bool in this.reference == obj.reference }
  ]

  let reference: Reference
  let jcre: JCRE
}
