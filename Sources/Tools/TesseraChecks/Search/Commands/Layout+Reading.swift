import TesseraISO7816

/// Finds the structure of data that nobody has described.
extension Layout {
  /// In a first byte, this says that the number follows: in BER as a flag, and in CBOR as the first of four widths.
  static let berLongForm: UInt8 = 0x80
  static let cborLongForm: UInt8 = 24
  static let cborNumberMask: UInt8 = 0x1F
  private static let berLongTag: UInt8 = 0x1F
  /// How many bytes may come before the first field.
  private static let prefixLimit: Int = 4
  private static let fieldLimit: Int = 64
  private static let depthLimit: Int = 8

  /// The major types of RFC 8949.
  private enum CBORType: UInt8 {
    case unsigned, negative, bytes, text, array, map, tagged, simple
  }

  /// Each way in which the fields take up the data to its end, the likeliest first.
  static func all(of data: [UInt8]) -> [Layout] {
    guard data.count > 1 else { return [] }
    let plainForms = [(1, 1), (0, 1), (0, 2), (1, 2)]
    return (0...min(prefixLimit, data.count - 2)).flatMap { start -> [Layout] in
      var (cbor, ber) = (Layout(data: data), Layout(data: data))
      let isCBOR = cbor.readCBOR(at: start, in: nil, depth: 0) == data.count && cbor.fields[0].form == .cborCount
      let isBER = ber.readBER(start..<data.count, in: nil, depth: 0)
      let plain = plainForms.compactMap { Layout(data, from: start, tagWidth: $0, lengthWidth: $1) }
      return (isCBOR ? [cbor] : []) + (isBER ? [ber] : []) + plain
    }
  }

  private init?(_ data: [UInt8], from first: Int, tagWidth: Int, lengthWidth: Int) {
    self.init(data: data)
    var start = first
    while start < data.count {
      let valueStart = start + tagWidth + lengthWidth
      guard let length = number(in: start + tagWidth..<valueStart), length > 0, valueStart + length <= data.count,
        fields.count < Self.fieldLimit
      else { return nil }
      fields.append(
        Field(
          form: .plainLength(width: lengthWidth), parent: nil, start: start, numberStart: start + tagWidth,
          valueStart: valueStart, end: valueStart + length, number: length))
      start = valueStart + length
    }
  }

  /// Adds nothing unless all of the range is fields. Many applets nest fields under a primitive tag, so any value may.
  private mutating func readBER(_ range: Range<Int>, in parent: Int?, depth: Int) -> Bool {
    let known = fields.count
    var start = range.lowerBound
    while start < range.upperBound {
      guard fields.count < Self.fieldLimit, let field = berField(at: start, in: parent), field.end <= range.upperBound
      else {
        fields.removeSubrange(known...)
        return false
      }
      fields.append(field)
      if depth < Self.depthLimit { _ = readBER(field.valueStart..<field.end, in: fields.count - 1, depth: depth + 1) }
      start = field.end
    }
    return true
  }

  private func berField(at start: Int, in parent: Int?) -> Field? {
    var numberStart = start + 1
    if data[start] & Self.berLongTag == Self.berLongTag {
      numberStart += 1 + data[numberStart...].prefix { $0 & Self.berLongForm != 0 }.count
    }
    guard data[start] != 0, numberStart < data.count else { return nil }
    let width = data[numberStart] < Self.berLongForm ? 0 : Int(data[numberStart] - Self.berLongForm)
    let valueStart = numberStart + 1 + width
    guard width <= 2, let length = number(in: valueStart - max(1, width)..<valueStart) else { return nil }
    return Field(
      form: .berLength, parent: parent, start: start, numberStart: numberStart, valueStart: valueStart,
      end: valueStart + length, number: length)
  }

  /// Reads one item, and returns where it ends.
  private mutating func readCBOR(at start: Int, in parent: Int?, depth: Int) -> Int? {
    guard start < data.count, depth < Self.depthLimit, fields.count < Self.fieldLimit,
      let type = CBORType(rawValue: data[start] >> 5)
    else { return nil }
    let short = data[start] & Self.cborNumberMask
    let valueStart = start + 1 + (short < Self.cborLongForm ? 0 : 1 << Int(short - Self.cborLongForm))
    guard let number = short < Self.cborLongForm ? Int(short) : number(in: start + 1..<valueStart) else { return nil }
    let form: Form =
      type == .bytes || type == .text ? .cborLength : type == .array || type == .map ? .cborCount : .cborValue
    let own = add(form, at: start, valueStart: valueStart, number: number, in: parent)
    var end = valueStart + (form == .cborLength ? number : 0)
    for _ in 0..<(form == .cborCount ? number : type == .tagged ? 1 : 0) {
      let holder = type == .map ? add(.cborEntry, at: end, valueStart: end, number: 0, in: own) : own
      for _ in 0..<(type == .map ? 2 : 1) {
        guard let next = readCBOR(at: end, in: holder, depth: depth + 1) else { return nil }
        end = next
      }
      fields[holder].end = end
    }
    fields[own].end = end
    return end <= data.count ? end : nil
  }

  /// Adds a CBOR field whose end is not yet known, and returns its position.
  private mutating func add(_ form: Form, at start: Int, valueStart: Int, number: Int, in parent: Int?) -> Int {
    fields.append(
      Field(
        form: form, parent: parent, start: start, numberStart: start, valueStart: valueStart, end: valueStart,
        number: number))
    return fields.count - 1
  }

  /// Nil past the data's end, and for more than four bytes.
  private func number(in range: Range<Int>) -> Int? {
    range.upperBound <= data.count && range.count <= 4 ? data[range].reduce(0) { $0 << 8 | Int($1) } : nil
  }
}
