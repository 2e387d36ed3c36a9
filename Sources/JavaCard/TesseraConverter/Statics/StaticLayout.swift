import TesseraCAP
import TesseraISO7816

/// The places of a package's static fields, and the StaticField component that gives them their first values.
struct StaticLayout {
  private(set) var offsets: [Member.Reference: Int] = [:]
  private(set) var size: Int = 0
  private(set) var arrayCount: Int = 0
  private(set) var arrayBytes: Int = 0
  private(set) var component: [UInt8] = []

  /// The image has four parts: references to arrays, null references, numbers that are 0, and the other numbers.
  init(_ classes: [OwnClass], _ initializers: StaticInitializers, isLibrary: Bool) throws(Problem) {
    var parts: [[(field: Member.Reference, size: Int)]] = [[], [], [], []]
    var (arrays, numbers) = (Bytes(), Bytes())
    var usedArrays: Set<Int> = []
    for own in classes {
      for member in own.staticFields {
        let (field, type) = (member.reference, try JavaType(member.type))
        try Problem.at("\(own.file.sourcePath): \(member.name)") {
          guard !own.type.isInterface else {
            throw Problem.lacking("field in an interface but constants", cure: "move it to a class")
          }
          switch initializers.values[field] {
          case .array(let index):
            guard !isLibrary else { throw Problem("a library cannot start with an array; have a method make it") }
            guard usedArrays.insert(index).inserted else {
              throw Problem("two static fields cannot start with the same array; assign this one in install")
            }
            add(initializers.arrays[index], to: &arrays)
            parts[0].append((field, type.fieldType.width))
          case .number(let value) where value != 0 && type.isNumber:
            numbers.add(value.bigEndianBytes.suffix(type.fieldType.width))
            parts[3].append((field, type.fieldType.width))
          default: parts[type.isNumber ? 2 : 1].append((field, type.fieldType.width))
          }
        }
      }
    }
    for (field, width) in parts.joined() { (offsets[field], size) = (size, size + width) }
    try limit(
      max(size, arrays.count + numbers.count + 10), to: Int(UInt16.max), "bytes of static fields",
      cure: "make some arrays in install")
    component = Bytes.of { body in
      body.u2(size, parts[0].count + parts[1].count, arrayCount)
      body.add(arrays.all)
      body.u2(parts[2].reduce(0) { $0 + $1.size }, numbers.count)
      body.add(numbers.all)
    }
  }

  private mutating func add(_ array: (element: JavaType, contents: [Int32]), to table: inout Bytes) {
    let bytes = array.contents.flatMap { $0.bigEndianBytes.suffix(array.element.fieldType.width) }
    table.u1(array.element.nibble)
    table.u2(bytes.count)
    table.add(bytes)
    arrayCount += 1
    arrayBytes += bytes.count
  }
}
