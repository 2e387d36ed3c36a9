import TesseraJavaCard

/// The static resources of the CAP file whose code calls it.
struct Resources: APIClass, Receiver {
  static let name: String = "javacard.framework.Resources"

  static let methods: [Native] = [
    Native("getResources") { (jcre: JCRE) -> Ref<Resources> in Ref(jcre.temporaryInstance(of: id) ?? 0) },
    Native("getSize") { (this: Resources, resourceId: Short) throws(Interruption) -> Short in
      try this.contents(resourceId).count
    },
    Native("getView") { (this: Resources, resourceId: Short) throws(Interruption) -> ByteArray in
      try this.view(of: this.contents(resourceId))
    },
    Native("getView") {
      (this: Resources, resourceId: Short, ofs: Short, len: Short) throws(Interruption) -> ByteArray in
      let contents = try this.contents(resourceId)
      guard ofs >= 0, len >= 0, ofs + len <= contents.count else {
        let cause = "\(len) bytes from offset \(ofs) of a resource of \(contents.count)"
        throw this.jcre.raise(ClassID(named: "java.lang.IndexOutOfBoundsException"), cause)
      }
      return try this.view(of: Array(contents[ofs..<ofs + len]))
    },
  ]

  let reference: Reference
  let jcre: JCRE

  private func contents(_ resourceId: Short) throws(Interruption) -> [UInt8] {
    let id = resourceId & 0xFFFF
    guard let contents = jcre.resource(id), contents.count <= Int16.max else {
      throw jcre.raise(ClassID(named: "java.io.IOException"), "the file has no resource \(id)")
    }
    return contents
  }

  private func view(of bytes: [UInt8]) throws(Interruption) -> ByteArray {
    let view = try jcre.makeGlobalArray(of: .bytes, length: bytes.count, traits: .readOnly)
    try jcre.store(bytes.span, in: view[bytes.indices])
    return ByteArray(view.reference, jcre)
  }
}
