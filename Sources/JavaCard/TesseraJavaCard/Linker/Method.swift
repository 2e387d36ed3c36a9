import TesseraCAP

/// A method, linked: one of the API's, or a CAP file's with its decoded code. It lives in an ``Arena``.
struct Method: @unchecked Sendable {
  enum Source: Sendable {
    case api(name: String, owner: ClassID)
    case file(slot: UInt8, CodeAddress)
  }

  /// What it takes to find a way back from a decoded instruction to the file.
  struct Body {
    struct Handler {
      /// Offsets in the file's block.
      let covered: Range<Int>
      /// Nil catches anything.
      let caught: ClassID?
      /// The index of an instruction.
      let target: Int
    }

    /// For each instruction, its offset in the file's block.
    var offsets: [UInt16] = []
    /// In the order in which they are tried.
    var handlers: [Handler] = []
    /// Where `ret` can go. A return address is an index of these.
    var returnPoints: [Int] = []
  }

  /// A closure that can be called without counting a reference to it, which takes as long as a short method of the API.
  final class NativeCode {
    let run: Native.Code

    init(run: @escaping Native.Code) { self.run = run }
  }

  private struct Definition {
    let argumentCount: Int
    let variableCount: Int
    let stackSize: Int
    let resultCount: Int
    var native: Unmanaged<NativeCode>?
    var apiClass: ClassID?
    var entry: UnsafePointer<Instruction>?
    let source: Source
    var body: Body = Body()
  }

  /// Stands for the size of a result that is not known, since the method is abstract or never returns.
  static var unknownResult: Int { -1 }

  private let definition: UnsafeMutablePointer<Definition>

  init(_ checked: CheckedMethod, slot: UInt8, in arena: Arena) {
    definition = arena.place(
      Definition(
        argumentCount: checked.argumentCount, variableCount: checked.argumentCount + checked.localCount,
        stackSize: checked.stackSize, resultCount: checked.resultCount ?? Self.unknownResult,
        source: .file(slot: slot, checked.address)))
  }

  init(name: String, owner: ClassID, argumentCount: Int, resultCount: Int, native: Native.Code?, in arena: Arena) {
    // `Optional.map` would wrap the closure in two more, which each call would go through.
    var code: Unmanaged<NativeCode>?
    if let native { code = .passUnretained(arena.place(NativeCode(run: native)).pointee) }
    definition = arena.place(
      Definition(
        argumentCount: argumentCount, variableCount: argumentCount, stackSize: 0, resultCount: resultCount,
        native: code, apiClass: owner,
        source: .api(name: name, owner: owner)))
  }

  /// These four are in cells. The arguments include `this`, and the variables include the arguments.
  var argumentCount: Int { definition.pointee.argumentCount }
  var variableCount: Int { definition.pointee.variableCount }
  var stackSize: Int { definition.pointee.stackSize }
  var resultCount: Int { definition.pointee.resultCount }

  /// Nil unless it is the API's, and Tessera has it.
  var native: Unmanaged<NativeCode>? { definition.pointee.native }
  var apiClass: ClassID? { definition.pointee.apiClass }
  /// The first instruction. Nil if it is abstract, or the API's.
  var entry: UnsafePointer<Instruction>? { definition.pointee.entry }
  var source: Source { definition.pointee.source }
  var body: Body { _read { yield definition.pointee.body } }

  /// Gives it its code. That comes after every method of the file is made, since they call each other.
  func define(_ instructions: [Instruction], _ body: Body, in arena: Arena) {
    definition.pointee.entry = UnsafePointer(arena.place(contentsOf: instructions))
    definition.pointee.body = body
  }

  /// The offset in the file's block of the instruction before `next`.
  func offset(before next: UnsafePointer<Instruction>) -> Int {
    entry.map { Int(body.offsets[max(0, next - $0 - 1)]) } ?? 0
  }
}
