import TesseraISO7816

/// A file's static fields as they start. Java Card has no class initializers, so this is all that there is.
///
/// The image is addressed in bytes. It has the references, of two bytes each; then zeros; then the other values.
package struct StaticImage: Sendable {
  package struct InitialArray: Sendable {
    package let type: TypeCode
    package let length: Int
    package let contents: [UInt8]
  }

  package let size: Int
  package let referenceCount: Int
  /// What the first references point at. The others are null.
  package let arrays: [InitialArray]
  /// The image's last bytes.
  package let values: [UInt8]

  init(from reader: inout ComponentReader) throws(TesseraError) {
    size = try reader.u2()
    referenceCount = try reader.u2()
    arrays = try reader.list(of: reader.u2(), Self.array)
    let zeroCount = try reader.u2()
    values = try reader.bytes(reader.u2())
    guard arrays.count <= referenceCount, 2 * referenceCount + zeroCount + values.count == size else {
      throw reader.component.error(at: 0, "its parts do not make an image of \(size) bytes")
    }
  }

  private static func array(from reader: inout ComponentReader) throws(TesseraError) -> InitialArray {
    let start = reader.offset
    let type = try reader.u1()
    let contents = try reader.bytes(reader.u2())
    guard let element = [JavaType.boolean, .byte, .short, .int].first(where: { $0.nibble == type }),
      case (let length, let rest) = contents.count.quotientAndRemainder(dividingBy: element.fieldType.width), rest == 0,
      length <= Int16.max
    else { throw reader.component.error(at: start, "no array has type \(type) and \(contents.count) bytes") }
    return InitialArray(type: JavaType.array(element).typeCode, length: length, contents: contents)
  }
}
