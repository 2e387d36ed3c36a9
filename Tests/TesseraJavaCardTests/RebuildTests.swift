import Foundation
import Tessera
import TestSupport
import Testing

/// A CAP file that is built again from edited source, with the same bytecode.
@Suite struct RebuildTests {
  private let (old, new): (JavaSources, JavaSources)
  private let aid: AID = "F0000000AA01"

  init() throws {
    let source = JavaSources.applet("short count;", process: "count++;")
    old = try JavaSources(["a/A.java": source])
    new = try JavaSources([
      "a/A.java": String(repeating: "\n", count: 100) + source.replacing("count", with: "longerName")
    ])
  }

  private func cap(of sources: JavaSources) throws -> String { try sources.cap("a", "--debug") }

  @Test func aSavedCardTakesItsNamesAndLinesAndKeepsThem() throws {
    let result = try new.scratch.shell(
      """
      set -e; tessera card create a.card --load '\(cap(of: old))'
      tessera apdu --card a.card --load '\(cap(of: new))' --coverage c.info 00A4040006\(aid) 80000000
      tessera run --card a.card <(echo 'field \(aid) longerName -> 1')
      """)
    #expect(try result.status == 0 && new.scratch.text("c.info").contains("DA:101,"), "\(result)")
  }

  @Test func aBuildWithoutDebugDataIsAnotherFileAndTheRefusalSaysWhy() throws {
    let result = try new.scratch.shell(
      "tessera card create a.card --load '\(old.cap("a"))'; tessera apdu --card a.card --load '\(cap(of: new))'")
    #expect(result.status == 2 && result.errors.contains("perhaps only one was converted with --debug"))
  }

  @Test func aCardInUseTakesThemAndGoesOn() throws {
    let card = SecureElement(seed: 1)
    try card.install(Plugin(path: cap(of: old)))
    try card.expect("00A4040006\(aid) -> 9000\n80000000 -> 9000")
    try card.install(Plugin(path: cap(of: new)))
    try card.expect("80000000 -> 9000")
    #expect(try card.field("longerName", of: aid) == 2)
  }
}
