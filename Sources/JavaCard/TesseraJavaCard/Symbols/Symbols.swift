import TesseraISO7816

/// The names and source lines of a CAP file's code, as far as its archive has them.
///
/// A chip never sees any of this, so damage to it is no reason to refuse a file. What cannot be read has no names.
struct Symbols: Sendable {
  struct Field: Sendable {
    /// Its class, with the package.
    let owner: String
    let name: String
    /// As in a class file, such as `S` or `[B`.
    let type: String

    var fullName: String { "\(owner).\(name)" }
  }

  struct Class: Sendable {
    /// With its package, such as `com.example.Purse`.
    let name: String
    /// By their tokens.
    var fields: [Int: Field] = [:]
  }

  struct Method: Sendable {
    /// With its class, such as `com.example.Purse.debit`.
    let name: String
    var sourceFile: String?
    /// Offsets count from the start of the block.
    var lines: [(offsets: Range<Int>, number: Int)] = []

    /// Its source file's path below the source root.
    var sourcePath: String {
      (name.split(separator: ".").dropLast(2) + [sourceFile?[...] ?? ""]).joined(separator: "/")
    }

    func line(at offset: Int) -> Int? { lines.first { $0.offsets.contains(offset) }?.number }

    /// The line of an instruction, if control comes to it from the caller, from another line, or round a loop on that line.
    func line(enteredAt offset: Int, from origin: Int?) -> Int? {
      guard let entered = lines.first(where: { $0.offsets.contains(offset) }) else { return nil }
      guard let origin, line(at: origin) == entered.number else { return entered.number }
      return origin >= offset && entered.offsets.contains(origin) ? entered.number : nil
    }
  }

  /// By their offsets in the Class component.
  var classes: [Int: Class] = [:]
  var methods: [CodeAddress: Method] = [:]
  /// By their offsets in the static image.
  var staticFields: [Int: Field] = [:]

  init() {}

  /// - Parameter file: An archive or a load file.
  init(of file: [UInt8], isExtended: Bool) {
    let components = try? Components(file: file)
    let fromDebug = try? components?.read(.debug) { reader throws(TesseraError) in
      try reader.debugSymbols(isExtended: isExtended)
    }
    if let fromDebug {
      self = fromDebug
    } else if var descriptor = components?[.descriptor],
      let classes = try? descriptor.describedClasses(isExtended: isExtended), let archive = try? ZipArchive(file)
    {
      self.init(matching: classes, to: ClassNames.all(in: archive))
    } else {
      self.init()
    }
  }
}

extension String {
  /// A name as class files and the Debug component spell it, in the form that Java's stack traces have.
  ///
  /// It is cut short, since thousands of members could share a text that is no name.
  init(javaName bytes: [UInt8]) {
    self =
      String(modifiedUTF8: bytes.prefix(256).map { $0 == UInt8(ascii: "/") ? UInt8(ascii: ".") : $0 })
      .printable
  }
}
