import TesseraISO7816

/// Part of a command's data that may have another length: a value that follows its length, or the rest of the data.
struct InputField {
  /// How many bytes may come before the rest of the data, such as an offset or an identifier.
  private static let longestPreamble: Int = 4

  let range: Range<Int>
  /// The fields among which it is, and its position there. Nil if only Lc says how long it is.
  private var structure: (fields: [Layout.Field], index: Int)?

  /// A value whose length only Lc gives.
  static func unframed(_ range: Range<Int>) -> InputField { InputField(range: range) }

  /// All that may be fields, with the likeliest first. Only a trial can tell.
  static func all(in data: [UInt8]) -> [InputField] {
    // A layout reaches to the end of the data, but fields of fixed length may follow a value.
    let lone = data.enumerated().prefix(Int(UInt8.max)).map { position, length in
      Layout.Field(
        form: .plainLength(width: 1), parent: nil, start: position, numberStart: position, valueStart: position + 1,
        end: position + 1 + Int(length), number: Int(length))
    }
    var all: [InputField] = []
    for fields in Layout.all(of: data).map(\.fields) + lone.filter({ $0.end <= data.count }).map({ [$0] }) {
      for (index, field) in fields.enumerated() where field.isLength {
        let range = field.valueStart..<field.end
        if !all.contains(where: { $0.range == range }) {
          all.append(InputField(range: range, structure: (fields, index)))
        }
      }
    }
    return all + data.indices.prefix(longestPreamble + 1).map { InputField(range: $0..<data.count) }
  }

  /// The data with another value here, and the lengths put right.
  func replaced(in data: [UInt8], with value: [UInt8]) -> [UInt8] {
    guard let (fields, index) = structure else { return data[..<range.lowerBound] + value + data[range.upperBound...] }
    return Layout(data: data, fields: fields).with(value: value, inField: index)
  }

  /// The data with a length that claims more than the last value has.
  func overstated(in data: [UInt8]) -> [UInt8]? {
    guard let (fields, index) = structure, range.upperBound == data.count else { return nil }
    return Layout(data: data, fields: fields).with(number: range.count + DataCheck.Slot.signLength, inField: index)
  }
}
