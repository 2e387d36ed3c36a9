import TesseraCAP
import TesseraISO7816
import TesseraJavaCard
import TesseraRuntime

/// Java Card's part of a trail: the moves that have run, and the constants that were met there.
final class JavaTrail: TrailPart {
  private static let key: String = "Java Card"

  let moves: MoveCounts

  private init(of trail: Trail) {
    moves = MoveCounts(followsForks: false) { [unowned trail] move, code in
      trail.length += 1
      guard let bytecode = code.file.blocks[move.to.method.block].bytecode(at: move.to.offset) else { return }
      let constants = bytecode.opcode == .sspush ? [bytecode.numbers.first] : bytecode.keys
      for constant in constants.compactMap(Int16.init(exactly:)) where !(-128...255).contains(constant) {
        trail.note(constant: constant.bigEndianBytes)
      }
    }
  }

  static func of(_ trail: Trail) -> JavaTrail {
    let part = trail.parts[key] as? JavaTrail ?? JavaTrail(of: trail)
    trail.parts[key] = part
    return part
  }

  var summary: [String] {
    let files = moves.files
    let unnamed = files.filter { !$0.code.symbols.hasLines }.map { file in
      let (ran, all) = (Set(file.counts.map(\.method)).count, file.code.file.methods.count)
      return "\(file.code.name): \(ran) of \(all) methods ran; with --debug, convert would name the rest"
    }
    return files.reduce(into: CoverageReport()) { $0.add($1) }.summary(root: "") + unnamed.sorted()
  }
}

extension Trail {
  /// The observer that adds Java Card code to this trail. It follows each instruction, and so is slow.
  package var javaCoverage: any MachineObserver { JavaTrail.of(self).moves }
}

extension Watch {
  /// A watch of both kinds of applet, with further observers of Java Card code.
  package init(filling: UInt8, trail: Trail? = nil, adding observers: [any CodeObserver] = []) {
    self.init(filling: filling, trail: trail, observers: [SecretWatch()] + observers)
  }
}
