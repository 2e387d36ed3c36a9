internal import CTesseraZlib
import TesseraISO7816
import TesseraSupport

/// The ZIP archive around a CAP file's components, as PKWARE's APPNOTE describes it. Its entries may be stored or deflated.
package struct ZipArchive {
  package struct Entry {
    package let name: String
    /// Once it is inflated.
    package let size: Int
    fileprivate let isEncrypted: Bool
    fileprivate let method: Int
    fileprivate let checksum: Int
    fileprivate let packedSize: Int
    fileprivate let headerOffset: Int

    package var folders: [Substring] { parts.dropLast() }
    package var fileName: Substring { parts.last ?? "" }
    var isClassFile: Bool { name.hasSuffix(".class") }

    private var parts: [Substring] { name.split { $0 == "/" || $0 == "\\" } }
  }

  private struct Directory {
    let start: Int
    let entryCount: Int
    /// How many bytes stand before the archive that its offsets do not count, as in a file that unpacks itself.
    let shift: Int
  }

  private static let entrySignature: Int = 0x0201_4B50
  private static let endSignature: Int = 0x0605_4B50
  private static let zip64LocatorSignature: Int = 0x0706_4B50
  private static let zip64EndSignature: Int = 0x0606_4B50
  private static let zip64ExtraTag: Int = 1
  /// In an entry's field of four bytes, this says that the value is in its ZIP64 extra field.
  private static let seeZip64: Int = 0xFFFF_FFFF
  /// No size or offset that we could use is larger, and so no sum of them overflows.
  private static let numberLimit: Int = 1 << 40
  private static let stored: Int = 0
  private static let deflated: Int = 8
  private static let otherMethods: [Int: String] = [
    9: "Deflate64", 12: "bzip2", 14: "LZMA", 93: "Zstandard", 95: "xz", 98: "PPMd",
  ]

  private let bytes: [UInt8]
  package private(set) var entries: [Entry] = []

  /// Whether the bytes are meant to be an archive: they start as one does, or end as one does.
  package static func isRecognized(_ bytes: [UInt8]) -> Bool {
    FileType(startingWith: bytes).map { $0 == .zipArchive } ?? (ZipArchive(unread: bytes).findDirectory() != nil)
  }

  private init(unread bytes: [UInt8]) { self.bytes = bytes }

  /// Reads the directory at the archive's end. The sizes beside each entry's data may be left as zeros, as Java's are.
  package init(_ bytes: [UInt8]) throws(TesseraError) {
    self.init(unread: bytes)
    guard let directory = findDirectory() else {
      throw .badCAPFile("the archive is cut short, or its directory is damaged")
    }
    var offset = directory.start
    for _ in 0..<directory.entryCount {
      guard try number(at: offset, width: 4) == Self.entrySignature else { throw Self.damagedDirectory }
      let extra = try offset + 46 + number(at: offset + 28, width: 2)
      let comment = try extra + number(at: offset + 30, width: 2)
      var wide = try zip64Values(in: extra..<comment)[...]
      func field(at position: Int) throws(TesseraError) -> Int {
        let value = try number(at: offset + position, width: 4)
        return value == Self.seeZip64 ? wide.popFirst() ?? value : value
      }
      let (size, packedSize, headerOffset) = try (field(at: 24), field(at: 20), field(at: 42))
      let entry = try Entry(
        name: String(decoding: slice(at: offset + 46, count: extra - offset - 46), as: UTF8.self), size: size,
        isEncrypted: number(at: offset + 8, width: 2) & 1 != 0, method: number(at: offset + 10, width: 2),
        checksum: number(at: offset + 16, width: 4), packedSize: packedSize,
        headerOffset: headerOffset + directory.shift)
      entries.append(entry)
      offset = try comment + number(at: offset + 32, width: 2)
    }
  }

  /// It takes `entry.size` bytes of memory, so check that first.
  package func contents(of entry: Entry) throws(TesseraError) -> [UInt8] {
    let name = entry.name.printable
    guard !entry.isEncrypted else { throw .badCAPFile("\(name) is encrypted") }
    guard [Self.stored, Self.deflated].contains(entry.method) else {
      let method = Self.otherMethods[entry.method] ?? "method \(entry.method)"
      throw .badCAPFile("\(name) is compressed with \(method), which Java's tools cannot read; pack it with Deflate")
    }
    let header = entry.headerOffset
    let start = try header + 30 + number(at: header + 26, width: 2) + number(at: header + 28, width: 2)
    let packed = Array(try slice(at: start, count: entry.packedSize))
    guard let contents = entry.method == Self.stored ? packed : Self.inflate(packed, to: entry.size),
      contents.count == entry.size, crc32(0, contents, UInt32(contents.count)) == entry.checksum
    else { throw .badCAPFile("\(name) is damaged: it fails the archive's checksum") }
    return contents
  }

  /// Only a comment, whose length has 16 bits, can follow the end record. It may hold the record's signature itself.
  private func findDirectory() -> Directory? {
    let last = bytes.count - 22
    for end in stride(from: last, through: max(0, last - 0xFFFF), by: -1)
    where bytes[end] == UInt8(ascii: "P") && (try? number(at: end, width: 4)) == Self.endSignature {
      if let directory = try? directory(endingAt: end) { return directory }
    }
    return nil
  }

  private func directory(endingAt end: Int) throws(TesseraError) -> Directory {
    let (locator, zip64End) = (end - 20, end - 20 - 56)
    let isZip64 =
      (try? number(at: locator, width: 4)) == Self.zip64LocatorSignature
      && (try? number(at: zip64End, width: 4)) == Self.zip64EndSignature
    let (count, size, statedStart) =
      try isZip64
      ? (number(at: zip64End + 32, width: 8), number(at: zip64End + 40, width: 8), number(at: zip64End + 48, width: 8))
      : (number(at: end + 10, width: 2), number(at: end + 12, width: 4), number(at: end + 16, width: 4))
    let start = (isZip64 ? zip64End : end) - size
    guard try count == 0 ? start == 0 : number(at: start, width: 4) == Self.entrySignature else {
      throw Self.damagedDirectory
    }
    return Directory(start: start, entryCount: count, shift: start - statedStart)
  }

  /// The numbers of the ZIP64 field, among an entry's extra fields.
  private func zip64Values(in extra: Range<Int>) throws(TesseraError) -> [Int] {
    var field = extra.lowerBound
    while field + 4 <= extra.upperBound {
      let (tag, length) = try (number(at: field, width: 2), number(at: field + 2, width: 2))
      if tag == Self.zip64ExtraTag {
        return try (0..<min(length / 8, 3)).map { index throws(TesseraError) in
          try number(at: field + 4 + 8 * index, width: 8)
        }
      }
      field += 4 + length
    }
    return []
  }

  private static func inflate(_ packed: [UInt8], to size: Int) -> [UInt8]? {
    var contents = [UInt8](repeating: 0, count: size)
    return tessera_inflate(packed, UInt32(packed.count), &contents, UInt32(size)) ? contents : nil
  }

  /// Numbers are little-endian here, unlike those in the components.
  private func number(at offset: Int, width: Int) throws(TesseraError) -> Int {
    let value = try slice(at: offset, count: width).reversed().reduce(UInt64(0)) { $0 << 8 | UInt64($1) }
    guard value <= Self.numberLimit else { throw Self.damagedDirectory }
    return Int(value)
  }

  private func slice(at offset: Int, count: Int) throws(TesseraError) -> ArraySlice<UInt8> {
    guard offset >= 0, offset + count <= bytes.count else { throw .badCAPFile("the archive is cut short") }
    return bytes[offset..<offset + count]
  }

  private static var damagedDirectory: TesseraError { .badCAPFile("the archive's directory is damaged") }
}
