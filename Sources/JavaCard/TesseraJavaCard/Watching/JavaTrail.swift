import TesseraCAP
import TesseraISO7816
import TesseraRuntime

/// The moves of Java Card code that have run, each noted once. It is much quicker than the ``Recorder``, which counts.
final class JavaTrail: TrailPart {
  private static let key: String = "Java Card"
  private static let cacheSize: Int = 1 << 16

  private var files: [ObjectIdentifier: (package: LinkedPackage, moves: [Coverage.Move: Int])] = [:]
  /// Pairs of instructions that are known to have followed each other. Most steps end here.
  private var cache: [(from: UnsafePointer<Instruction>?, to: UnsafePointer<Instruction>?)] = Array(
    repeating: (nil, nil), count: cacheSize)
  private var latest: UnsafePointer<Instruction>?

  static func of(_ trail: Trail) -> JavaTrail {
    if let known = trail.parts[key] as? JavaTrail { return known }
    let made = JavaTrail()
    trail.parts[key] = made
    return made
  }

  /// To be called before an instruction runs.
  @inline(__always) func step(
    _ instruction: UnsafePointer<Instruction>, of method: Method, in program: Program, _ trail: Trail
  ) {
    let slot = (Int(bitPattern: instruction) &* 31 ^ Int(bitPattern: latest)) >> 3 & (Self.cacheSize - 1)
    if cache[slot] != (latest, instruction) {
      cache[slot] = (latest, instruction)
      note(instruction, of: method, in: program, trail)
    }
    latest = instruction + instruction.pointee.operation.instructionCount - 1
  }

  @inline(never) private func note(
    _ instruction: UnsafePointer<Instruction>, of method: Method, in program: Program, _ trail: Trail
  ) {
    guard case .file(let slot, let address) = method.source, let package = program[slot]?.package,
      let entry = method.entry
    else { return }
    let key = ObjectIdentifier(package.code)
    if files[key] == nil { files[key] = (package, [:]) }
    // After a call, the last instruction was another method's.
    var from = latest.flatMap {
      (entry..<entry + method.body.offsets.count).contains($0) ? method.offset(before: $0 + 1) : nil
    }
    for next in 0..<instruction.pointee.operation.instructionCount {
      let move = Coverage.Move(method: address, from: from, to: method.offset(before: instruction + next + 1))
      if files[key]?.moves.updateValue(1, forKey: move) == nil { trail.length += 1 }
      from = move.to
      for constant in Self.constants(of: instruction[next]) where !(-128...255).contains(constant) {
        trail.note(constant: Int16(truncatingIfNeeded: constant).bigEndianBytes)
      }
    }
  }

  private static func constants(of instruction: Instruction) -> [Int] {
    if instruction.operation == .slookupswitch { return instruction.table.pointee.keys }
    return instruction.operation == .sspush || instruction.operation.instructionCount > 1
      ? [Int(instruction.value)] : []
  }

  var summary: [String] {
    let unnamed = files.values.filter { $0.package.code.symbols.methods.values.allSatisfy(\.lines.isEmpty) }.map {
      package, moves in
      "\(package.code.name): \(Set(moves.keys.map(\.method)).count) of \(package.methods.count) methods ran; with --debug, convert would name the rest"
    }
    return Coverage(Array(files.values)).summary(root: "") + unnamed.sorted()
  }
}
