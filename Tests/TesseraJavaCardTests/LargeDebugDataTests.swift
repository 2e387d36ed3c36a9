import Foundation
import Tessera
import TestSupport
import Testing

/// An applet whose names alone take more than the 65,535 bytes of a Debug component.
@Suite struct LargeDebugDataTests {
  private static let aid: AID = "F0000000AA01"
  private static let cap = Result {
    let constants = (0..<400).map { "static final short \(String(repeating: "X", count: 200))\($0) = 1;" }.joined()
    let source = JavaSources.applet("short count; \(constants)", process: "count++;\n count /= buffer[2];")
    let sources = try JavaSources(["a/A.java": source])
    return (sources: sources, path: try sources.cap("a", "--debug"))
  }

  @Test func theSymbolsAreOutsideTheComponents() throws {
    let entries = try require(["unzip", "-Z1", Self.cap.get().path])
    #expect(entries.contains("META-INF/tessera/Debug.bin") && !entries.contains("Debug.cap"))
  }

  @Test func linesAndFieldsAreKnownOnASavedCardToo() throws {
    let scratch = try Scratch()
    let new = SecureElement(seed: 1)
    try new.install(Plugin(path: Self.cap.get().path))
    try new.createImage(at: scratch.path + "/card.db")
    new.closeImage()
    let card = try SecureElement(image: scratch.path + "/card.db")
    let trace = Trace(of: card)
    try card.transmit(.select(Self.aid))
    #expect(try card.transmit(hex: "80010000").status == .unknownFault)
    #expect(trace.description.contains("division by zero, at a.A.process (A.java:2)"))
    #expect(try card.field("count", of: Self.aid) == HookValue(1))
  }
}
