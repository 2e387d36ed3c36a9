import TesseraISO7816
import TesseraRuntime
import TesseraSupport

/// The start of an SQLite file.
struct ImageHeader {
  /// Four times the memory of the largest card.
  private static let sizeLimit: Int = 4 << 30
  private static let length: Int = 100
  private static let magic: [UInt8] = Array("SQLite format 3\0".utf8)

  private let bytes: [UInt8]

  init(of file: borrowing RegularFile) throws(TesseraError) { bytes = try file.read(Self.length) }

  /// Rises with each commit.
  var changeCounter: UInt32 { number(at: 24) }
  private var format: UInt32 { number(at: 60) }
  private var fileLength: Int { Int(number(at: 28)) * Int(number(at: 16, width: 2)) }
  private var applicationID: UInt32 { number(at: 68) }

  /// Throws unless the file is an image that this Tessera reads. It goes by the header alone, so that SQLite never
  /// opens, and perhaps repairs, another program's database.
  func identify(_ file: borrowing RegularFile) throws(TesseraError) {
    guard !bytes.isEmpty, bytes.starts(with: Self.magic.prefix(bytes.count)) else {
      throw TesseraError(.notAnImage, FileType.refusal(of: bytes, as: "a card image"))
    }
    guard bytes.count == Self.length else { throw Self.cutShort("within its header") }
    guard applicationID == ImageFormat.applicationID else {
      throw TesseraError(.notAnImage, "it is not a card image, but another program's SQLite database")
    }
    guard format <= ImageFormat.version else {
      let versions = "format \(format), and this Tessera reads format \(ImageFormat.version)"
      throw TesseraError(.newerImage, "the card image is newer: it has \(versions)")
    }
    guard format > 0 else { throw .corrupt("it has no format version") }
    guard file.size <= Self.sizeLimit else { throw .corrupt("it is larger than \(Self.sizeLimit >> 30) GiB") }
  }

  func checkLength(of file: borrowing RegularFile) throws(TesseraError) {
    guard fileLength == 0 || (try? file.read(1, at: fileLength - 1))?.isEmpty != true else {
      throw Self.cutShort("before the \(fileLength) bytes that its header gives")
    }
  }

  private func number(at offset: Int, width: Int = 4) -> UInt32 {
    UInt32(bigEndianBytes: bytes.dropFirst(offset).prefix(width)) ?? 0
  }

  private static func cutShort(_ place: String) -> TesseraError {
    TesseraError(.corruptImage, "the card image is truncated: it ends \(place)")
  }
}
