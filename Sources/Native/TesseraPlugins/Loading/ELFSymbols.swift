import TesseraISO7816
import TesseraSupport

/// The symbols of a library whose header has been checked. What is damaged or stripped is left out.
struct ELFSymbols {
  struct Symbol {
    let name: String
    let range: Range<Int>
    let isFunction: Bool
  }

  private struct Section {
    let name: Int
    let type: Int
    let address: Int
    let offset: Int
    let size: Int
    let link: Int
  }

  private static let sectionSize: Int = 64
  private static let symbolSize: Int = 24
  private static let tableLimit: Int = 64 << 20
  private static let fullTable: Int = 2
  private static let dynamicTable: Int = 11
  private static let function: UInt8 = 2

  private let sections: [Section]
  private let sectionNames: [UInt8]

  init(of file: borrowing RegularFile) throws(TesseraError) {
    let header = try file.read(Self.sectionSize)
    let start = Self.number(header, 40, 8)
    let table = start < file.size ? try file.read(Self.number(header, 60, 2) * Self.sectionSize, at: start) : []
    sections = (0..<table.count / Self.sectionSize).map { index in
      func field(_ offset: Int, _ width: Int) -> Int { Self.number(table, index * Self.sectionSize + offset, width) }
      return Section(
        name: field(0, 4), type: field(4, 4), address: field(16, 8), offset: field(24, 8), size: field(32, 8),
        link: field(40, 4))
    }
    sectionNames = try Self.contents(sections.dropFirst(Self.number(header, 62, 2)).first, in: file)
  }

  /// The names of all that it imports and exports, and of the libraries that it needs, each with a zero after it.
  func dynamicNames(in file: borrowing RegularFile) throws(TesseraError) -> [UInt8] {
    try Self.contents(
      sections.first { $0.type == Self.dynamicTable }.flatMap { sections.dropFirst($0.link).first }, in: file)
  }

  func range(ofSection name: String) -> Range<Int>? {
    sections.first { Self.text(at: $0.name, in: sectionNames) == name }.map { $0.address..<$0.address + $0.size }
  }

  /// Its own functions and variables.
  func definitions(in file: borrowing RegularFile) throws(TesseraError) -> [Symbol] {
    guard let section = sections.first(where: { $0.type == Self.fullTable }) else { return [] }
    let (table, names) = try (
      Self.contents(section, in: file), Self.contents(sections.dropFirst(section.link).first, in: file)
    )
    return (0..<table.count / Self.symbolSize).compactMap { index in
      let start = index * Self.symbolSize
      let (address, size) = (Self.number(table, start + 8, 8), Self.number(table, start + 16, 8))
      guard address > 0, size > 0 else { return nil }
      return Symbol(
        name: Self.text(at: Self.number(table, start, 4), in: names), range: address..<address + size,
        isFunction: table[start + 4] & 0x0F == Self.function)
    }
  }

  private static func contents(_ section: Section?, in file: borrowing RegularFile) throws(TesseraError) -> [UInt8] {
    guard let section, section.offset < file.size, section.size <= min(tableLimit, file.size) else { return [] }
    return try file.read(section.size, at: section.offset)
  }

  private static func text(at offset: Int, in names: [UInt8]) -> String {
    String(decoding: names.dropFirst(offset).prefix(1024).prefix { $0 != 0 }, as: UTF8.self)
  }

  /// Little-endian. One too large for any real file is cut down, so that sums cannot overflow.
  private static func number(_ bytes: [UInt8], _ offset: Int, _ width: Int) -> Int {
    Int(
      min(
        bytes.dropFirst(offset).prefix(width).reversed().reduce(UInt64(0)) { $0 << 8 | UInt64($1) }, UInt64(Int32.max)))
  }
}
