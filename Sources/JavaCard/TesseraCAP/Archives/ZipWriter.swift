internal import CTesseraZlib

/// Writes a ZIP archive whose entries are stored, and all have the same date. So the same files give the same bytes.
package func zipArchive(of files: [(name: String, contents: [UInt8])]) -> [UInt8] {
  func little(_ width: Int, _ values: Int...) -> [UInt8] {
    values.flatMap { value in (0..<width).map { UInt8(truncatingIfNeeded: value >> (8 * $0)) } }
  }
  let (version, namesAreUTF8, firstOf1980) = (10, 0x0800, 0x0021)
  var archive: [UInt8] = []
  var directory: [UInt8] = []
  for (name, contents) in files {
    let checksum = Int(crc32(0, contents, UInt32(contents.count)))
    let common =
      little(2, version, namesAreUTF8, 0, 0, firstOf1980) + little(4, checksum, contents.count, contents.count)
      + little(2, name.utf8.count, 0)
    directory += little(4, 0x0201_4B50) + little(2, version) + common + little(2, 0, 0, 0) + little(4, 0, archive.count)
    directory += name.utf8
    archive += little(4, 0x0403_4B50) + common + Array(name.utf8) + contents
  }
  let end = little(4, 0x0605_4B50) + little(2, 0, 0, files.count, files.count)
  return archive + directory + end + little(4, directory.count, archive.count) + little(2, 0)
}
