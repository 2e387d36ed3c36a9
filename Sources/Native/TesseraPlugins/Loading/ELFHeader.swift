import TesseraISO7816
import TesseraSupport

/// Checks a library before `dlopen` sees it, which calls one for another processor "no such file", and crashes on one
/// that is cut short.
enum ELFHeader {
  private static let machines: [UInt64: String] = [
    3: "x86", 40: "32-bit Arm", 62: "x86-64", 183: "arm64", 243: "RISC-V",
  ]
  #if arch(x86_64)
    private static let hostMachine: UInt64 = 62
  #elseif arch(arm64)
    private static let hostMachine: UInt64 = 183
  #endif

  static func check(_ file: borrowing RegularFile) throws(TesseraError) {
    let (headerSize, segmentSize): (Int, Int) = (64, 56)
    let header: [UInt8] = try file.read(headerSize)
    let type = FileType(startingWith: header)
    guard type == .elf else {
      throw TesseraError(.notALibrary, type?.explanation ?? "it is neither a shared library, a CAP file nor a product")
    }
    guard header.count == headerSize else { throw cutShort }

    let (isSixtyFourBit, isLittleEndian): (Bool, Bool) = (header[4] == 2, header[5] == 1)
    let machine: UInt64 = field(header, 18..<20)
    guard isSixtyFourBit, isLittleEndian, machine == hostMachine else {
      let target: String = machine == hostMachine ? "another word size or byte order" : name(of: machine)
      throw TesseraError(.wrongArchitecture, "it was built for \(target), and this machine is \(name(of: hostMachine))")
    }
    let sharedObject: UInt64 = 3
    guard field(header, 16..<18) == sharedObject else {
      throw TesseraError(.notALibrary, "it is an object file or a program, not a shared library; link it with -shared")
    }

    let (tableOffset, tableSize): (UInt64, Int) = (field(header, 32..<40), Int(field(header, 56..<58)) * segmentSize)
    guard tableOffset <= file.size else { throw cutShort }
    let table: [UInt8] = try file.read(tableSize, at: Int(tableOffset))
    guard table.count == tableSize else { throw cutShort }
    for start in stride(from: 0, to: tableSize, by: segmentSize) {
      let (offset, length): (UInt64, UInt64) = (
        field(table, start + 8..<start + 16), field(table, start + 32..<start + 40)
      )
      guard length == 0 || (offset <= file.size && length <= UInt64(file.size) - offset) else { throw cutShort }
    }
  }

  private static var cutShort: TesseraError { TesseraError(.notALibrary, "the library is cut short") }

  private static func name(of machine: UInt64) -> String { machines[machine] ?? "ELF machine \(machine)" }

  private static func field(_ bytes: [UInt8], _ range: Range<Int>) -> UInt64 {
    bytes[range].reversed().reduce(0) { $0 << 8 | UInt64($1) }
  }
}
