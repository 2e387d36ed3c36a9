import Glibc
import TesseraISO7816
import TesseraSupport

/// A shared library's sections and symbols. Those that are damaged or stripped are left out.
struct ELFFile {
  struct Symbol {
    let name: String
    let range: Range<Int>
    let isFunction: Bool
  }

  private static let tableLimit: Int = 64 << 20
  private static let machines: [Int32: String] = [
    EM_386: "x86", EM_ARM: "32-bit Arm", EM_X86_64: "x86-64", EM_AARCH64: "arm64", EM_RISCV: "RISC-V",
  ]
  #if arch(x86_64)
    static let hostMachine: Int32 = EM_X86_64
  #elseif arch(arm64)
    static let hostMachine: Int32 = EM_AARCH64
  #endif

  private let sections: [Elf64_Shdr]
  private let sectionNames: [UInt8]

  /// Checks a library before `dlopen` sees it, which calls one for another processor "no such file", and crashes on one
  /// that is cut short.
  init(checking file: borrowing RegularFile) throws(TesseraError) {
    let start = try file.read(MemoryLayout<Elf64_Ehdr>.size)
    let type = FileType(startingWith: start)
    guard type == .elf else {
      throw TesseraError(.notALibrary, type?.rawValue ?? "it is neither a shared library, a CAP file nor a product")
    }
    let cutShort = TesseraError(.notALibrary, "the library is cut short")
    guard let header = [Elf64_Ehdr](packed: start).first else { throw cutShort }

    let machine = Int32(header.e_machine)
    guard start[Int(EI_CLASS)] == ELFCLASS64, start[Int(EI_DATA)] == ELFDATA2LSB, machine == Self.hostMachine else {
      let target = machine == Self.hostMachine ? "another word size or byte order" : Self.name(of: machine)
      let host = Self.name(of: Self.hostMachine)
      throw TesseraError(.wrongArchitecture, "it was built for \(target), and this machine is \(host)")
    }
    guard header.e_type == ET_DYN else {
      throw TesseraError(.notALibrary, "it is an object file or a program, not a shared library; link it with -shared")
    }

    let segments: [Elf64_Phdr] = try Self.table(count: header.e_phnum, at: header.e_phoff, in: file)
    let end = UInt64(file.size)
    guard segments.count == header.e_phnum,
      segments.allSatisfy({ $0.p_filesz == 0 || ($0.p_offset <= end && $0.p_filesz <= end - $0.p_offset) })
    else { throw cutShort }
    sections = try Self.table(count: header.e_shnum, at: header.e_shoff, in: file)
    sectionNames = try Self.contents(of: sections.dropFirst(Int(header.e_shstrndx)).first, in: file)
  }

  /// The names of all that it imports and exports, and of the libraries that it needs, each with a zero after it.
  func dynamicNames(in file: borrowing RegularFile) throws(TesseraError) -> [UInt8] {
    guard let symbols = sections.first(where: { $0.sh_type == SHT_DYNSYM }) else { return [] }
    return try names(of: symbols, in: file)
  }

  func range(ofSection name: String) -> Range<Int>? {
    sections.first { Self.text(at: $0.sh_name, in: sectionNames) == name }.map { Self.range($0.sh_addr, $0.sh_size) }
  }

  /// Its own functions and variables.
  func definitions(in file: borrowing RegularFile) throws(TesseraError) -> [Symbol] {
    guard let section = sections.first(where: { $0.sh_type == SHT_SYMTAB }) else { return [] }
    let symbols = [Elf64_Sym](packed: try Self.contents(of: section, in: file))
    let names = try names(of: section, in: file)
    return symbols.filter { $0.st_value > 0 && $0.st_size > 0 }.map {
      Symbol(
        name: Self.text(at: $0.st_name, in: names), range: Self.range($0.st_value, $0.st_size),
        isFunction: $0.st_info & 0x0F == STT_FUNC)
    }
  }

  private func names(of symbols: Elf64_Shdr, in file: borrowing RegularFile) throws(TesseraError) -> [UInt8] {
    try Self.contents(of: sections.dropFirst(Int(symbols.sh_link)).first, in: file)
  }

  private static func name(of machine: Int32) -> String { machines[machine] ?? "ELF machine \(machine)" }

  private static func contents(of section: Elf64_Shdr?, in file: borrowing RegularFile) throws(TesseraError) -> [UInt8]
  {
    guard let section, section.sh_offset < file.size, section.sh_size <= min(tableLimit, file.size) else { return [] }
    return try file.read(Int(section.sh_size), at: Int(section.sh_offset))
  }

  /// It has fewer entries if the file ends first.
  private static func table<Entry: BitwiseCopyable>(count: UInt16, at offset: UInt64, in file: borrowing RegularFile)
    throws(TesseraError) -> [Entry]
  {
    offset < file.size ? [Entry](packed: try file.read(Int(count) * MemoryLayout<Entry>.size, at: Int(offset))) : []
  }

  private static func text(at offset: UInt32, in names: [UInt8]) -> String {
    String(decoding: names.dropFirst(Int(offset)).prefix(1024).prefix { $0 != 0 }, as: UTF8.self)
  }

  /// A number that is too large for any real file is cut down, so that their sum cannot overflow.
  private static func range(_ address: UInt64, _ size: UInt64) -> Range<Int> {
    let start = Int(Int32(clamping: address))
    return start..<start + Int(Int32(clamping: size))
  }
}
