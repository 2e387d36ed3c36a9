import TesseraISO7816
import TesseraRuntime

/// The Java Card virtual machine, for the length of one callback. All that lasts longer is in the heap.
///
/// This file has its state, and calls. The files beside it have the loop, the firewall, and exceptions.
struct Machine: ~Copyable {
  /// On whose behalf code runs.
  struct Identity {
    /// The slot of a package with applets.
    var context: UInt8
    /// The instance that owns what is made now, and the one that called it through the firewall. Null for the runtime.
    var owner: Reference
    var client: Reference = 0
  }

  /// What the card has asked of the applet.
  struct Activity {
    /// Nil in an install or a deletion.
    var channel: Channel?
    /// Whether this is `select`, or `process` with the SELECT itself.
    var isSelecting: Bool = false
    var isReselecting: Bool = false
    /// Whether this is `install`, and the applet has yet to call `register`.
    var awaitsRegistration: Bool = false
    /// Whether a failure becomes an error for the card's owner, and so needs words even if nothing traces the card.
    var isManaging: Bool = false
  }

  /// How often the API may call back into an applet within one call. Each takes room on the host's own stack.
  private static var nestingLimit: Int { 8 }

  var heap: Heap
  /// The instance that the card has called. Its context counts as the selected one.
  private(set) var called: Identity = Identity(context: 0, owner: 0)
  var identity: Identity = Identity(context: 0, owner: 0)
  var activity: Activity
  /// Nil outside `process`.
  var exchange: UnsafeMutablePointer<Exchange>?
  var failure: Failure = Failure()
  /// The API's method that is running, if one is.
  var runningNative: Method?
  /// How many objects had been made when the open transaction began.
  var madeBeforeTransaction: Int = 0
  var isCollectionRequested: Bool = false
  var observation: Observation?
  var storedResult: StoredResult = .unassigned

  /// How many frames there are.
  var depth: Int = 0
  /// The first free cell while the API runs.
  private var freeCell: UnsafeMutablePointer<Int16>
  private var nesting: Int = 0

  /// No code can run until ``act(for:in:)`` has been called.
  @inline(__always) init(_ services: borrowing AppletServices, _ activity: Activity) {
    heap = Heap(services)
    freeCell = heap.workspace.cells
    self.activity = activity
    if heap.services.isObserved { observation = Observation(heap) }
  }

  /// Says which instance the card has called.
  mutating func act(for owner: Reference, in context: UInt8) {
    called = Identity(context: context, owner: owner)
    identity = called
  }

  var frame: Frame {
    @inline(__always) unsafeAddress { UnsafePointer(heap.workspace.frames + (depth - 1)) }
    @inline(__always) nonmutating unsafeMutableAddress { heap.workspace.frames + (depth - 1) }
  }

  /// The variables and operands of every frame, while one of the API's methods runs.
  var cellsInUse: UnsafeBufferPointer<Int16> {
    UnsafeBufferPointer(start: heap.workspace.cells, count: freeCell - heap.workspace.cells)
  }

  /// Tells the heap which instruction of the top frame is about to write.
  @inline(__always) mutating func noteWriter(before next: UnsafePointer<Instruction>) {
    heap.writer = StackPlace(method: frame.method, next: next)
  }

  /// Calls a method from Swift, and returns its result, which has at most one cell.
  @inline(__always) mutating func call(_ method: Method?, _ arguments: Span<Int16>, as callee: Identity? = nil)
    throws(Interruption)
    -> Int16
  {
    guard let method else { throw halt("the applet lacks a method that the runtime calls") }
    try check(method, takes: arguments.count, gives: Method.unknownResult)
    let saved = (identity: identity, freeCell: freeCell, native: runningNative)
    guard nesting < Self.nestingLimit, hasRoom(forCells: arguments.count, from: freeCell) else { throw overflow() }
    nesting += 1
    runningNative = nil
    defer {
      nesting -= 1
      (identity, freeCell, runningNative) = saved
    }

    var stack = OperandStack(top: freeCell)
    for index in arguments.indices { stack.push(arguments[index]) }
    if let callee { identity = callee }
    if method.entry == nil {
      stack = try callNative(method, stack)
    } else {
      try enter(method, stack)
      stack = try run()
    }
    return stack.top > saved.freeCell ? saved.freeCell.pointee : 0
  }

  /// Calls one of an object's virtual methods from Swift. The arguments come after the object.
  mutating func call(
    _ token: Int, of named: ClassID, on object: HeapObject, _ arguments: Span<Int16> = Span(),
    as callee: Identity? = nil
  )
    throws(Interruption) -> Int16
  {
    let type = heap.program.api[named]
    let method = type.isInterface ? object.type.method(token, ofInterface: named) : object.type.method(token, of: type)
    let count = arguments.count
    var cells = InlineArray<6, Int16>(repeating: Int16(bitPattern: object.reference))
    for index in 0..<count { cells[1 + index] = arguments[index] }
    return try call(method, cells.span.extracting(first: 1 + count), as: callee)
  }

  /// Adds a frame for a method whose arguments are on top of `stack`.
  @inline(__always) mutating func enter(_ method: Method, _ stack: OperandStack) throws(Interruption) {
    guard let entry = method.entry else { throw halt("it calls an abstract method") }
    let variables = stack.base(ofTop: method.argumentCount)
    guard hasRoom(forCells: method.variableCount + method.stackSize, from: variables) else { throw overflow() }
    // Another context's values may lie here.
    for index in stride(from: method.argumentCount, to: method.variableCount, by: 1) { variables[index] = 0 }
    depth += 1
    (heap.workspace.frames + (depth - 1)).initialize(
      to: Frame(method: method, variables: variables, next: entry, identity: identity))
  }

  /// Runs one of the API's methods, and returns the stack with its result in place of its arguments.
  @inline(__always) mutating func callNative(_ method: Method, _ stack: OperandStack) throws(Interruption)
    -> OperandStack
  {
    guard let native = method.native else { throw lacking(method) }
    var after = OperandStack(top: stack.base(ofTop: method.argumentCount))
    freeCell = stack.top
    runningNative = method
    if _slowPath(observation != nil) { observeCall(of: method, arguments: after.top) }
    defer { if _slowPath(observation != nil) { observeReturn() } }
    let result = try withUnsafeMutablePointer(to: &self) { [after] machine throws(Interruption) in
      try native._withUnsafeGuaranteedRef { code in
        Result { () throws(Interruption) in try code.run(JCRE(machine), after.top) }
      }.get()
    }
    runningNative = nil
    if method.resultCount == 1 { after.push(Int16(truncatingIfNeeded: result)) }
    if method.resultCount == 2 { after.push(Int32(truncatingIfNeeded: result)) }
    return after
  }

  @inline(never) private func observeCall(of method: Method, arguments: UnsafePointer<Int16>) {
    observation?.call(method, arguments, from: depth > 0 ? frame : nil, depth: depth, heap)
  }

  @inline(never) private func observeReturn() { observation?.endCall(hasThrown: runningNative != nil, heap) }

  /// The proof of a caller's stack holds only if what it calls has the shape that it expects.
  @inline(__always) mutating func check(_ method: Method, takes: Int, gives: Int) throws(Interruption) {
    guard method.argumentCount == takes, gives == method.resultCount || min(gives, method.resultCount) < 0 else {
      throw halt("the method that it calls has other arguments or another result than the one that it names")
    }
  }

  @inline(__always) private func hasRoom(forCells count: Int, from start: UnsafeMutablePointer<Int16>) -> Bool {
    2 * (start + count - heap.workspace.cells) + Frame.overhead * (depth + 1) <= heap.workspace.stackSize
  }

  @inline(never) private mutating func overflow() -> Interruption {
    let reason = "its calls do not fit the stack of \(heap.workspace.stackSize) bytes"
    heap.noteRefusal(by: "stackSize", at: runningPlace, reason)
    return halt(reason)
  }

  @inline(never) private mutating func lacking(_ method: Method) -> Interruption {
    guard method.apiClass != nil else { return halt("it calls an abstract method") }
    return halt("it calls \(heap.program.place(StackPlace(method: method, next: nil))), which Tessera lacks")
  }
}

/// One call of a method that has code.
struct Frame {
  /// What a frame takes of the profile's stack, beside its cells.
  static var overhead: Int { 8 }
  /// A call whose result is not known may leave this many cells more than its frame has, until the next check.
  static var spareCells: Int { 2 }

  let method: Method
  /// Its stack starts after the last of them.
  let variables: UnsafeMutablePointer<Int16>
  /// The instruction after the one that is running. It is up to date during a call, and after a failure.
  var next: UnsafePointer<Instruction>
  let identity: Machine.Identity

  @inline(__always) var emptyStack: OperandStack { OperandStack(top: variables + method.variableCount) }
}
