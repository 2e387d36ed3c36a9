import TesseraCAP

/// Which source lines and branches of some CAP files have run, and how often.
package struct Coverage: Sendable {
  /// Control has come to an instruction from another one, or from the method's caller. These are offsets in its block.
  struct Move: Hashable {
    let method: CodeAddress
    let from: Int?
    let to: Int
  }

  /// One way out of a conditional jump or a switch.
  private struct Branch: Hashable {
    let line: Int
    /// The instruction's offset.
    let offset: Int
    let way: Int
  }

  private struct SourceFile {
    var lines: [Int: Int] = [:]
    var methods: [String: (line: Int, calls: Int)] = [:]
    var branches: [Branch: Int] = [:]
  }

  /// The packages that have no source lines, and so are left out.
  package private(set) var packagesWithoutLines: [String] = []
  /// By their paths below the source root.
  private var files: [String: SourceFile] = [:]

  /// Of the source files, below their root.
  package var paths: [String] { files.keys.sorted() }

  init(_ counted: [(package: LinkedPackage, moves: [Move: Int])]) {
    for (package, moves) in counted {
      let methods = package.code.symbols.methods.filter { !$0.value.lines.isEmpty }
      if methods.isEmpty, !packagesWithoutLines.contains(package.code.name) {
        packagesWithoutLines.append(package.code.name)
      }
      let byMethod = Dictionary(grouping: moves.keys, by: \.method)
      let overloads = Dictionary(grouping: methods.values, by: \.name)
      for (address, symbol) in methods {
        var file = files.removeValue(forKey: symbol.sourcePath) ?? SourceFile()
        let first = symbol.lines[0].number
        let name = overloads[symbol.name]?.count == 1 ? symbol.name : "\(symbol.name)@\(first)"
        var calls = file.methods[name]?.calls ?? 0
        for line in symbol.lines { file.lines[line.number, default: 0] += 0 }
        for move in byMethod[address] ?? [] {
          if move.from == nil { calls += moves[move] ?? 0 }
          if let line = symbol.line(enteredAt: move.to, from: move.from) {
            file.lines[line, default: 0] += moves[move] ?? 0
          }
        }
        file.methods[name] = (first, calls)
        for (offset, targets) in package.methods[address]?.choices ?? [] {
          guard let line = symbol.line(at: offset) else { continue }
          for (way, target) in targets.enumerated() {
            file.branches[Branch(line: line, offset: offset, way: way), default: 0] +=
              moves[Move(method: address, from: offset, to: target)] ?? 0
          }
        }
        files[symbol.sourcePath] = file
      }
    }
    packagesWithoutLines.sort()
  }

  package var isEmpty: Bool { files.isEmpty }

  /// In LCOV's format.
  ///
  /// - Parameter root: What each source file's path starts with.
  package func tracefile(root: String) -> String {
    var records: [String] = []
    for (path, file) in files.sorted(by: { $0.key < $1.key }) {
      let methods = file.methods.sorted { ($0.value.line, $0.key) < ($1.value.line, $1.key) }
      records += ["TN:", "SF:\(root)\(path)"]
      records += methods.map { "FN:\($0.value.line),\($0.key)" } + methods.map { "FNDA:\($0.value.calls),\($0.key)" }
      records += ["FNF:\(methods.count)", "FNH:\(methods.count { $0.value.calls > 0 })"]
      records += Self.branchRecords(of: file)
      records += ["BRF:\(file.branches.count)", "BRH:\(file.branches.count { $0.value > 0 })"]
      records += file.lines.sorted { $0.key < $1.key }.map { "DA:\($0.key),\($0.value)" }
      records += ["LF:\(file.lines.count)", "LH:\(file.lines.count { $0.value > 0 })", "end_of_record"]
    }
    return records.map { $0 + "\n" }.joined()
  }

  /// A line for each source file.
  package func summary(root: String) -> [String] {
    files.sorted { $0.key < $1.key }.map { path, file in
      let missed = Self.runs(in: file.lines)
      return "\(root)\(path): \(file.lines.count { $0.value > 0 }) of \(file.lines.count) lines, "
        + "\(file.branches.count { $0.value > 0 }) of \(file.branches.count) branches"
        + (missed.isEmpty ? "" : "; never ran: " + missed.joined(separator: ", "))
    }
  }

  /// A line's choices are its blocks, from 0. A dash stands for the count where the choice was never reached.
  private static func branchRecords(of file: SourceFile) -> [String] {
    Dictionary(grouping: file.branches, by: \.key.line).sorted { $0.key < $1.key }.flatMap { line, branches in
      Dictionary(grouping: branches, by: \.key.offset).sorted { $0.key < $1.key }.enumerated().flatMap {
        block, choice in
        let isReached = choice.value.contains { $0.value > 0 }
        return choice.value.sorted { $0.key.way < $1.key.way }.map {
          "BRDA:\(line),\(block),\($0.key.way),\(isReached ? "\($0.value)" : "-")"
        }
      }
    }
  }

  /// The lines that never ran, such as `7` and `12-15`.
  private static func runs(in lines: [Int: Int]) -> [String] {
    lines.sorted { $0.key < $1.key }.split { $0.value > 0 }.map { run in
      let (first, last) = (run[run.startIndex].key, run[run.endIndex - 1].key)
      return first == last ? "\(first)" : "\(first)-\(last)"
    }
  }
}

extension Method {
  /// Each instruction that can go on in more than one way, with those ways. All are offsets in its block.
  fileprivate var choices: [(offset: Int, targets: [Int])] {
    guard let entry else { return [] }
    return body.offsets.indices.compactMap { index in
      let instruction = entry[index]
      let jumps: [Int] =
        switch instruction.operation {
        case .slookupswitch, .ilookupswitch: instruction.table.pointee.jumps
        case let operation where operation.isConditionalJump: [0, Int(instruction.value)]
        default: []
        }
      let targets = Set(jumps).sorted().map { Int(body.offsets[index + 1 + $0]) }
      return targets.count > 1 ? (Int(body.offsets[index]), targets) : nil
    }
  }
}
