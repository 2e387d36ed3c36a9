import TesseraCAP
import TesseraISO7816

/// A method's bytecode while it is written. A jump takes one byte of offset where that is enough, and otherwise two.
struct CodeBuffer {
  /// The finished code.
  struct Layout {
    var bytes: Bytes = Bytes()
    /// For each of the class file's instructions, where its code starts. One more marks the end.
    var starts: [Int] = []
    /// Where the indices of the constant pool are, by their width less one.
    var poolIndices: [[Int]] = [[], []]
  }

  private enum Piece {
    case bytes([UInt8])
    case poolIndex(Int, width: Int)
    case branch(opcode: Opcode, target: Int, isWide: Bool)
    /// Two bytes of a switch: the way from its opcode, which is in that piece, to an instruction.
    case offset(from: Int, target: Int)

    var size: Int {
      switch self {
      case .bytes(let bytes): bytes.count
      case .poolIndex(_, let width): width
      case .branch(_, _, let isWide): isWide ? 3 : 2
      case .offset: 2
      }
    }
  }

  private var pieces: [Piece] = []
  /// For each of the class file's instructions, its first piece.
  private var labels: [Int] = []

  /// To be called before the code of each instruction, even one that has none.
  mutating func startInstruction() { labels.append(pieces.count) }

  /// An opcode, and operands of one byte each.
  mutating func add(_ opcode: Opcode, _ operands: Int...) {
    pieces.append(.bytes([opcode.rawValue] + operands.map { UInt8(truncatingIfNeeded: $0) }))
  }

  mutating func add(number: Int, width: Int) { pieces.append(.bytes(number.bigEndianBytes.suffix(width))) }

  /// An opcode, perhaps one byte, and then an index of the constant pool.
  mutating func add(_ opcode: Opcode, _ operand: Int? = nil, poolIndex: Int, width: Int = 2) {
    if let operand { add(opcode, operand) } else { add(opcode) }
    pieces.append(.poolIndex(poolIndex, width: width))
  }

  mutating func branch(_ opcode: Opcode, to target: Int) {
    pieces.append(.branch(opcode: opcode, target: target, isWide: false))
  }

  /// Writes a table or a list of pairs, whichever is smaller.
  mutating func choose(_ cases: [(key: Int, target: Int)], otherwise: Int, isInt: Bool) {
    let (start, width) = (pieces.count, isInt ? 4 : 2)
    let (low, high) = (cases.first?.key ?? 0, cases.last?.key ?? 0)
    let isTable = !cases.isEmpty && 2 * width + 2 * (high - low + 1) <= 2 + (width + 2) * cases.count
    add(isTable ? (isInt ? .itableswitch : .stableswitch) : (isInt ? .ilookupswitch : .slookupswitch))
    pieces.append(.offset(from: start, target: otherwise))
    guard isTable else {
      add(number: cases.count, width: 2)
      for (key, target) in cases {
        add(number: key, width: width)
        pieces.append(.offset(from: start, target: target))
      }
      return
    }
    for key in [low, high] { add(number: key, width: width) }
    let targets = Dictionary(cases.map { ($0.key, $0.target) }) { first, _ in first }
    for key in low...high { pieces.append(.offset(from: start, target: targets[key] ?? otherwise)) }
  }

  mutating func finish() throws(Problem) -> Layout {
    labels.append(pieces.count)
    let offsets = widenBranches()
    try limit(offsets[pieces.count], to: Int(Int16.max), "bytes of code in the method", cure: "split it")
    var layout = Layout(starts: labels.map { offsets[$0] })
    for piece in pieces {
      switch piece {
      case .bytes(let bytes): layout.bytes.add(bytes)
      case .poolIndex(let index, let width):
        layout.poolIndices[width - 1].append(layout.bytes.count)
        if width == 1 { layout.bytes.u1(index) } else { layout.bytes.u2(index) }
      case .branch(let opcode, let target, let isWide):
        let distance = layout.starts[target] - layout.bytes.count
        layout.bytes.add(
          [(isWide ? opcode.wideBranch : opcode).rawValue] + distance.bigEndianBytes.suffix(isWide ? 2 : 1))
      case .offset(let start, let target): layout.bytes.u2(layout.starts[target] - offsets[start])
      }
    }
    return layout
  }

  /// Widening one may put another out of reach, so it goes on until none changes. Returns where each piece then starts.
  private mutating func widenBranches() -> [Int] {
    while true {
      let offsets = pieces.reduce(into: [0]) { $0.append($0[$0.count - 1] + $1.size) }
      var hasChanged = false
      for (position, piece) in pieces.enumerated() {
        guard case .branch(let opcode, let target, false) = piece,
          Int8(exactly: offsets[labels[target]] - offsets[position]) == nil
        else { continue }
        pieces[position] = .branch(opcode: opcode, target: target, isWide: true)
        hasChanged = true
      }
      if !hasChanged { return offsets }
    }
  }
}
