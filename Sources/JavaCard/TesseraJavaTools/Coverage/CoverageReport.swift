import TesseraCAP
import TesseraISO7816

/// Which source lines, branches and methods have run, and how often.
struct CoverageReport {
  /// One way out of a conditional jump or a switch. The choices of a line are its blocks, from 0.
  private struct Branch: Hashable {
    let line: Int
    let block: Int
    let way: Int
  }

  private struct SourceFile {
    var lines: [Int: Int] = [:]
    var methods: [String: (line: Int, calls: Int)] = [:]
    var branches: [Branch: Int] = [:]
  }

  /// The packages that have no source lines, and so are left out.
  private(set) var packagesWithoutLines: Set<String> = []
  /// By their paths below the source root.
  private var files: [String: SourceFile] = [:]

  /// Of the source files, below their root.
  var paths: [String] { files.keys.sorted() }

  /// For each line, how often it has run.
  var lineCounts: [Int] { files.values.flatMap(\.lines.values) }

  mutating func add(_ counted: MoveCounts.File) {
    let (file, symbols) = (counted.code.file, counted.code.symbols.methods.filter { !$0.value.lines.isEmpty })
    if symbols.isEmpty { packagesWithoutLines.insert(counted.code.name) }
    let counts = Dictionary(grouping: counted.counts, by: \.method)
    let overloads = Dictionary(grouping: symbols.values, by: \.name)
    let methods = Dictionary(uniqueKeysWithValues: file.methods.map { ($0.address, $0) })
    // By source file and line, how many choices have been met.
    var blocks: [String: [Int: Int]] = [:]
    for (address, symbol) in symbols.sorted(by: { $0.key < $1.key }) {
      var source = files.removeValue(forKey: symbol.sourcePath) ?? SourceFile()
      let first = symbol.lines[0].number
      let name = overloads[symbol.name]?.count == 1 ? symbol.name : "\(symbol.name)@\(first)"
      let moves = Dictionary(grouping: counts[address] ?? [], by: \.from)
      source.methods[name, default: (first, 0)].calls &+= moves[nil]?.reduce(0) { $0 + $1.times } ?? 0
      for line in symbol.lines { source.lines[line.number, default: 0] += 0 }
      for move in counts[address] ?? [] {
        if let line = symbol.line(enteredAt: move.to, from: move.from) { source.lines[line, default: 0] &+= move.times }
      }
      for choice in methods[address].map(file.code) ?? [] where choice.ways.count > 1 {
        guard let line = symbol.line(at: choice.offset) else { continue }
        let block = blocks[symbol.sourcePath]?[line] ?? 0
        blocks[symbol.sourcePath, default: [:]][line] = block + 1
        for (way, target) in choice.ways.enumerated() {
          let times = moves[choice.offset]?.first { $0.to == target }?.times ?? 0
          source.branches[Branch(line: line, block: block, way: way), default: 0] &+= times
        }
      }
      files[symbol.sourcePath] = source
    }
  }

  /// Adds the counts of what ``tracefile(root:)`` has written. The other records follow from those.
  mutating func add(tracefile: String) throws(TesseraError) {
    var path: String?
    for record in tracefile.split(whereSeparator: \.isNewline) {
      let parts = record.split(separator: ":", maxSplits: 1).map(String.init)
      let fields = parts.last?.split(separator: ",", maxSplits: parts.first == "BRDA" ? 3 : 1).map(String.init) ?? []
      let numbers = fields.map { $0 == "-" ? 0 : Int($0) }.prefix { $0 ?? -1 >= 0 }.compactMap { $0 }
      switch (parts.first, path) {
      case ("SF", _) where parts.count == 2: path = parts[1]
      case ("FN", let path?) where fields.count == 2 && !numbers.isEmpty:
        files[path, default: SourceFile()].methods[fields[1], default: (0, 0)].line = numbers[0]
      case ("FNDA", let path?) where fields.count == 2 && !numbers.isEmpty:
        files[path, default: SourceFile()].methods[fields[1], default: (0, 0)].calls &+= numbers[0]
      case ("DA", let path?) where numbers.count == 2:
        files[path, default: SourceFile()].lines[numbers[0], default: 0] &+= numbers[1]
      case ("BRDA", let path?) where numbers.count == 4:
        let branch = Branch(line: numbers[0], block: numbers[1], way: numbers[2])
        files[path, default: SourceFile()].branches[branch, default: 0] &+= numbers[3]
      case ("TN", _), ("FNF", _), ("FNH", _), ("BRF", _), ("BRH", _), ("LF", _), ("LH", _), ("end_of_record", _): break
      default: throw .invalid(.malformedBytes, "\"\(record.prefix(80).printable)\" is no record of Tessera's LCOV")
      }
    }
  }

  /// In LCOV's format.
  ///
  /// - Parameter root: What each source file's path starts with.
  func tracefile(root: String) -> String {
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
  func summary(root: String) -> [String] {
    files.sorted { $0.key < $1.key }.map { path, file in
      let missed = Self.runs(in: file.lines)
      return "\(root)\(path): \(file.lines.count { $0.value > 0 }) of \(file.lines.count) lines, "
        + "\(file.branches.count { $0.value > 0 }) of \(file.branches.count) branches"
        + (missed.isEmpty ? "" : "; never ran: " + missed.joined(separator: ", "))
    }
  }

  /// A dash stands for the count where the choice was never reached.
  private static func branchRecords(of file: SourceFile) -> [String] {
    let reached = Set(file.branches.filter { $0.value > 0 }.map { [$0.key.line, $0.key.block] })
    let sorted = file.branches.sorted {
      ($0.key.line, $0.key.block, $0.key.way) < ($1.key.line, $1.key.block, $1.key.way)
    }
    return sorted.map { branch, times in
      "BRDA:\(branch.line),\(branch.block),\(branch.way),\(reached.contains([branch.line, branch.block]) ? "\(times)" : "-")"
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

extension Bytecode {
  /// The offsets at which it can go on, in order. A subroutine always comes back, so its call is no choice.
  fileprivate var ways: [Int] {
    jumps.isEmpty || opcode == .jsr ? [] : Set(jumps + (opcode.definition.continues ? [end] : [])).sorted()
  }
}
