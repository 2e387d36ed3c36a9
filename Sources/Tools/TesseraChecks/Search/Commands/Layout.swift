import TesseraISO7816

/// One way to read a command's data as nested fields: BER-TLV, CBOR, or values that each follow a length.
///
/// Each change gives the whole data, in which the lengths and counts around the change are right again.
struct Layout {
  /// What a field's number is, and how it is written.
  enum Form: Equatable {
    case berLength
    case plainLength(width: Int)
    case cborLength
    /// Of an array's elements or a map's entries.
    case cborCount
    case cborValue
    /// A map's key and value, which have no number together.
    case cborEntry
  }

  /// A tag, a number and a value, any of which may be empty.
  struct Field {
    let form: Form
    /// The position in `fields` of the one that holds it.
    let parent: Int?
    let start: Int
    let numberStart: Int
    let valueStart: Int
    var end: Int
    let number: Int

    var isLength: Bool { form != .cborCount && form != .cborValue && form != .cborEntry }
  }

  let data: [UInt8]
  /// Each comes before those that it holds.
  var fields: [Field] = []

  /// In BER-TLV, though the tag may be any bytes.
  static func field(_ tag: [UInt8], _ value: [UInt8]) -> [UInt8] { tag + TLV(.aid, value).bytes.dropFirst() }

  func bytes(ofField index: Int) -> [UInt8] { Array(data[fields[index].start..<fields[index].end]) }

  func tag(ofField index: Int) -> [UInt8] { Array(data[fields[index].start..<fields[index].numberStart]) }

  func value(ofField index: Int) -> [UInt8] { Array(data[fields[index].valueStart..<fields[index].end]) }

  /// With any number of whole fields in the place of one.
  func replacing(field index: Int, with others: [[UInt8]]) -> [UInt8] {
    let field = fields[index]
    return replacing(field.start..<field.end, with: others.flatMap(\.self), in: field.parent, adding: others.count - 1)
  }

  func with(tag: [UInt8], inField index: Int) -> [UInt8] {
    replacing(fields[index].start..<fields[index].numberStart, with: tag, in: fields[index].parent)
  }

  func with(value: [UInt8], inField index: Int) -> [UInt8] {
    replacing(fields[index].valueStart..<fields[index].end, with: value, in: index)
  }

  /// The value stays as it is, so a length or a count is then wrong.
  ///
  /// - Parameter width: The fewest bytes to write it in, after the one that says how many there are.
  func with(number: Int, inField index: Int, width: Int = 0) -> [UInt8] {
    let field = fields[index]
    return replacing(
      field.numberStart..<field.valueStart, with: write(number, of: field, width: width), in: field.parent)
  }

  /// The simple ways in which a field can be wrong or unusual.
  func variants(ofField index: Int) -> [[UInt8]] {
    let (field, whole, value) = (fields[index], bytes(ofField: index), value(ofField: index))
    let counts = [[], [whole, whole]].map { replacing(field: index, with: $0) }
    guard field.form != .cborEntry else { return counts }
    let numbers = [field.number + 1, field.number - 1, 0, 0x7F, 0xFF, 0x7FFF, 0xFFFF].map {
      with(number: $0, inField: index)
    }
    let widths = [1, 2, 4].map { with(number: field.number, inField: index, width: $0) }
    let lengths = field.isLength ? [0, value.count - 1, value.count + 1, 2 * value.count] : []
    // The data ends within the field, and no length admits it.
    let cuts = [field.numberStart, field.valueStart].map { Array(data[..<$0]) }
    return counts + numbers + widths + lengths.map { with(value: value.resized(to: $0), inField: index) } + cuts
  }

  private func replacing(_ range: Range<Int>, with bytes: [UInt8], in holder: Int?, adding count: Int = 0) -> [UInt8] {
    var changed = data
    changed.replaceSubrange(range, with: bytes)
    var (holder, count) = (holder, count)
    // Each holder's number comes before all that has been changed so far, and so is still in its place.
    while let field = holder.map({ fields[$0] }) {
      let number = field.number + (field.isLength ? changed.count - data.count : count)
      if number != field.number {
        changed.replaceSubrange(field.numberStart..<field.valueStart, with: write(number, of: field))
      }
      (holder, count) = (field.parent, 0)
    }
    return changed
  }

  private func write(_ number: Int, of field: Field, width: Int = 0) -> [UInt8] {
    let bytes = UInt32(clamping: number).bigEndianBytes
    let needed = max(width, number > UInt16.max ? 4 : number > UInt8.max ? 2 : 1)
    switch field.form {
    case .cborEntry: return []
    case .plainLength(let width): return bytes.suffix(width)
    case .berLength:
      return width == 0 && number < Self.berLongForm
        ? [bytes[3]] : [Self.berLongForm | UInt8(needed)] + bytes.suffix(needed)
    case .cborLength, .cborCount, .cborValue:
      let major = data[field.start] & ~Self.cborNumberMask
      guard width > 0 || number >= Self.cborLongForm else { return [major | bytes[3]] }
      return [major | (Self.cborLongForm + UInt8(needed.trailingZeroBitCount))] + bytes.suffix(needed)
    }
  }
}
