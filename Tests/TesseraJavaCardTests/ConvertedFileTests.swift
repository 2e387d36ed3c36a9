import Foundation
import Tessera
import TestSupport
import Testing

/// Files that Oracle's converters wrote. What is expected comes from the parts of each that Tessera does not read.
@Suite(.needsTestData) struct ConvertedFileTests {
  private static let compact = [
    "base", "base-222", "client", "echo-jc211", "echo-jc221", "echo-jc222", "echo-jc305u3", "echo-jc310r20210706",
    "echo-jc320v25.1", "multiply", "ops", "ops-222", "purse", "resources", "rmi", "server", "user", "user-222",
  ]

  private func path(_ name: String) throws -> String { try #require(Paths.data("javacard/caps/\(name).cap")) }

  private func entries(_ patterns: [String], of name: String) throws -> [UInt8] {
    let scratch = try Scratch()
    let script = #"archive=$0; for name; do unzip -p "$archive" "$name"; done > out; true"#
    try require(["sh", "-c", script, path(name)] + patterns, in: scratch.path)
    return try contents(of: scratch.path + "/out")
  }

  /// The converter lists where each index of a pool entry is. To find the same, every instruction's length must be right.
  @Test(arguments: compact + ["extended", "extended-big"]) func poolIndicesAreWhereRefLocationHasThem(name: String)
    throws
  {
    let file = try CAPFile(bytes: contents(of: path(name)))
    let isExtended = file.header.flags.contains(.extended)
    var reader = try ByteReader(Array(entries(["*/RefLocation.cap*"], of: name).dropFirst(isExtended ? 6 : 3)))
    for (number, block) in file.blocks.enumerated() {
      var listed: [Int] = []
      for _ in 1...2 {
        var offset = 0
        for step in try reader.bytes(Int(reader.integer(UInt16.self))) {
          offset += Int(step)
          // It lists the handlers' catch types too.
          if step != 255, offset > 8 * Int(block.bytes[0]) { listed.append(offset) }
        }
      }
      let found = file.methods.filter { $0.address.block == number }.flatMap(file.code).compactMap {
        $0.poolIndex?.offset
      }
      // Nothing names a default constructor that is never called: a header, aload_0 and invokespecial.
      let unnamed = listed.filter {
        !found.contains($0) && block.bytes[($0 - 4)...].starts(with: [1, 0x10, 0x18, 0x8C])
      }
      #expect(
        (found + unnamed).sorted() == listed.sorted() && unnamed.isEmpty == (name != "extended-big" || number > 0))
    }
    #expect(reader.isAtEnd)
  }

  @Test(arguments: compact.filter { $0 != "echo-jc211" }) func packagesAndAppletsAreAsTheManifestSays(name: String)
    throws
  {
    let file = try CAPFile(bytes: contents(of: path(name)))
    let manifest = try String(decoding: entries(["META-INF/MANIFEST.MF"], of: name), as: UTF8.self)
      .replacing("\r\n ", with: "").split(whereSeparator: \.isNewline).map { $0.split(separator: ": ") }
    func values(_ key: String) throws -> [String] {
      let pattern = try Regex("Java-Card-" + key)
      return try manifest.filter { try pattern.wholeMatch(in: $0[0]) != nil }.sorted { $0[0] < $1[0] }.map {
        key.hasSuffix("AID") ? try [UInt8](hex: $0[1]).hex : String($0[1])
      }
    }
    #expect(try values("Package-AID") == ["\(file.header.identity.aid)"])
    #expect(try values("Package-Version") == ["\(file.header.identity.version)"])
    #expect(try values("Applet-.-AID") == file.applets.map { "\($0.aid)" })
    #expect(try values("Imported-Package-.-AID") == file.imports.map { "\($0.aid)" })
    #expect(try values("Imported-Package-.-Version") == file.imports.map { "\($0.version)" })
  }

  @Test(arguments: ["ops", "server", "resources", "extended"]) func aLoadFileReadsAsItsArchiveDoes(name: String) throws
  {
    let order = "Header Directory Import Applet Class Method StaticField Export ConstantPool StaticResources"
    let loadFile = try entries(order.split(separator: " ").map { "*/\($0).cap*" }, of: name)
    let scratch = try Scratch()
    let report = try require([Paths.tessera, "inspect", "--json", scratch.write("a.ijc", loadFile)])
    #expect(try report == require([Paths.tessera, "inspect", "--json", path(name)]) && report.contains("capFile"))
  }
}
