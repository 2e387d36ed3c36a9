import TesseraCAP
import TesseraISO7816
import TesseraRuntime

/// Noticing hazards and refusals at their places in the code.
extension Heap {
  /// The tokens of `JCSystem`, and of its `getMaxCommitCapacity` and `getUnusedCommitCapacity`.
  private static var capacityQuestions: (type: Int, methods: [Int]) { (8, [5, 8]) }

  /// Keeps a hazard, and returns whether the card's profile punishes it. Nil is the runtime's own place.
  @discardableResult func notice(
    _ kind: Hazard.Kind, at place: StackPlace?, by rule: Hazard.Rule = .list, _ reason: @autoclosure () -> String
  ) -> Bool {
    services.notice(kind, site: Int(bitPattern: place?.next), by: rule) {
      (program.source(of: place) ?? SourcePlace(function: name(of: place)), reason())
    }
  }

  /// Notes that the card refuses something because of a setting of its profile.
  func noteRefusal(by setting: String, at place: StackPlace?, _ reason: String) {
    services.applet.noteRefusal(by: setting, at: name(of: place), reason)
  }

  func name(of place: StackPlace?) -> String { place.map(program.place) ?? "the runtime" }

  /// Whether the file that has that place, or one of its libraries, calls any of those methods of `javacard.framework`.
  ///
  /// Code that adapts to its chip takes a path here that says nothing of its path there. This tells it from other code.
  func file(of place: StackPlace?, calls kind: PoolEntry.Kind, _ tokens: (type: Int, methods: [Int])) -> Bool {
    guard case .file(let slot, _) = place?.method.source, let own = program[slot]?.package else { return false }
    return ([own] + own.libraries).contains { package in
      let file = package.code.file
      guard let framework = file.imports.firstIndex(where: { $0.aid.bytes == Self.frameworkAID }) else { return false }
      return tokens.methods.contains {
        file.pool.contains(.member(kind, of: .imported(package: framework, token: tokens.type), token: $0))
      }
    }
  }

  private static var frameworkAID: [UInt8] { [0xA0, 0x00, 0x00, 0x00, 0x62, 0x01, 0x01] }

  /// Throws unless the commit buffer has room for that many more bytes.
  @inline(__always) func checkCommitBuffer(adding count: Int) throws(HeapError) {
    let used = services.transactionCost
    let becomesLarge = used <= Hazard.smallCommitCapacity && used + count > Hazard.smallCommitCapacity
    if becomesLarge || count > services.freeCommitCapacity, refusesCommit(of: used + count) { throw .commitCapacity }
  }

  @inline(never) private func refusesCommit(of size: Int) -> Bool {
    let capacity = services.transactionCost + services.freeCommitCapacity
    let place = services.applet.isInTransaction ? transactionStart : writer
    var subject: String { services.applet.isInTransaction ? "its transaction" : "its atomic write" }
    guard size > Hazard.smallCommitCapacity, !file(of: place, calls: .staticMethod, Self.capacityQuestions) else {
      guard size > capacity else { return false }
      noteRefusal(by: "commitCapacity", at: place, "\(subject) needs \(size) bytes, and the chip holds \(capacity)")
      return true
    }
    return notice(
      .largeTransaction, at: place, by: .listOrSetting("commitCapacity", punishes: size > capacity),
      "\(subject) needs a commit buffer of \(size) bytes or more, and a chip with less throws BUFFER_FULL")
  }
}
