import TesseraISO7816
import TesseraRuntime

/// Why code has stopped running. The machine's ``Machine/failure`` has the rest.
package enum Interruption: Error {
  /// A Java exception, which the applet may catch.
  case exception
  /// The machine has given up on the call, as a chip would. Nothing can catch it.
  case halt
}

/// What the machine knows of the latest interruption.
struct Failure {
  var exception: Reference = 0
  /// The machine's own words for what went wrong.
  var cause: String?
  /// How many lines its stack trace has, once the workspace has that.
  var traceLength: Int?
}

/// One line of a stack trace.
struct StackPlace {
  let method: Method
  /// The instruction after the one that was running. Nil in the API.
  let next: UnsafePointer<Instruction>?

  /// Of the instruction that was running, in its block.
  var offset: Int { next.map(method.offset) ?? 0 }
}

/// Throwing, catching, and putting what was not caught into words.
extension Machine {
  /// How many calls a stack trace shows.
  private static var traceLimit: Int { 12 }

  @inline(never) mutating func halt(_ cause: String) -> Interruption {
    failure = Failure(cause: cause)
    return .halt
  }

  /// Throws the runtime's one object of that class. It costs no memory and no write.
  @inline(never) mutating func raise(_ id: ClassID, _ cause: String?, reason: Int = 0) -> Interruption {
    guard let exception = temporaryInstance(of: id) else { return halt(HeapError.damaged.reason) }
    if exception.length > 0 { try? store(reason, width: 2, at: 0, of: exception) }
    failure = Failure(exception: exception.reference, cause: cause)
    return .exception
  }

  mutating func raise(_ reason: Reason, _ cause: String) -> Interruption {
    raise(reason.exception, cause, reason: reason.code)
  }

  mutating func raise(_ error: HeapError) -> Interruption {
    switch error {
    case .noSpace: raise(.noResource, error.reason)
    case .noTransientSpace: raise(.noTransientSpace, error.reason)
    case .commitCapacity: raise(.bufferFull, error.reason)
    case .damaged: halt(error.reason)
    }
  }

  /// The runtime's one object of a class, made when this callback first needs it.
  mutating func temporaryInstance(of id: ClassID) -> HeapObject? {
    heap.temporaries.first { $0.kind == .instance && $0.type.id == id }
      ?? heap.makeTemporary(HeapObject(instanceOf: heap.program.api[id]))
  }

  /// The `athrow` instruction. A `finally` throws the same object again, which keeps its first stack trace.
  @inline(never) mutating func rethrow(_ reference: Reference) throws(Interruption) -> Interruption {
    let exception = try object(reference)
    guard mayUse(exception) else { return refusal("throw", exception) }
    guard exception.kind == .instance, exception.type.fits(.throwable) else {
      return mistyped(exception, as: "an exception")
    }
    if failure.exception != reference { failure = Failure(exception: reference) }
    return .exception
  }

  /// Drops frames until one has a handler, and returns that one's stack. With none, it drops the frame at `base` too.
  @inline(never) mutating func unwind(_ interruption: Interruption, toDepth base: Int) throws(Interruption)
    -> OperandStack
  {
    traceFailure()
    runningNative = nil
    let thrown = interruption == .exception ? heap.find(failure.exception) : nil
    while depth >= base {
      let method = frame.method
      let offset = method.offset(before: frame.next)
      heap.effort += 1 + method.body.handlers.count
      if let thrown, let entry = method.entry,
        let handler = method.body.handlers.first(where: {
          $0.covered.contains(offset) && $0.caught.map(thrown.type.fits) != false
        })
      {
        frame.next = entry + handler.target
        identity = frame.identity
        var stack = frame.emptyStack
        stack.push(thrown.reference)
        return stack
      }
      depth -= 1
    }
    throw interruption
  }

  /// The reason code of the exception in flight, if its class has one.
  var failureReason: Int16? {
    guard let exception = heap.find(failure.exception), exception.length > 0,
      exception.type.fits(.cardRuntimeException) || exception.type.fits(.cardException)
    else { return nil }
    return heap.cell(at: 0, of: exception)
  }

  /// Such as "uncaught java.lang.ArithmeticException: division by zero, at a.B.c (B.java:7), from a.B.process (B.java:20)".
  mutating func describeFailure() -> String {
    traceFailure()
    var text = "stopped"
    if let exception = heap.find(failure.exception) {
      // An ISOException is how an applet answers, and no accident.
      text = "\(exception.type.fits(.isoException) ? "threw" : "uncaught") \(heap.program.name(of: exception.type.id))"
      if let code = failureReason { text += ", reason \(heap.program.api.name(ofReason: code, in: exception.type))" }
    }
    if let cause = failure.cause { text += ": \(cause)" }
    let trace = UnsafeBufferPointer(start: heap.workspace.stackTrace, count: failure.traceLength ?? 0)
    for (number, place) in trace.suffix(Self.traceLimit).reversed().enumerated() {
      text += (number == 0 ? ", at " : ", from ") + heap.program.place(place)
    }
    if trace.count > Self.traceLimit { text += ", and \(trace.count - Self.traceLimit) calls more" }
    return text
  }

  /// The innermost place in an applet, of a failure that has been described.
  var failurePlace: SourcePlace? {
    let trace = UnsafeBufferPointer(start: heap.workspace.stackTrace, count: failure.traceLength ?? 0)
    return trace.last { $0.next != nil }.flatMap(heap.program.source)
  }

  private mutating func traceFailure() {
    guard failure.traceLength == nil else { return }
    heap.effort += depth
    let (frames, trace) = (heap.workspace.frames, heap.workspace.stackTrace)
    for index in 0..<depth { trace[index] = StackPlace(method: frames[index].method, next: frames[index].next) }
    failure.traceLength = depth
    // Where the API has no words of its own, it has only thrown what the applet asked it to.
    guard let runningNative, failure.cause != nil else { return }
    trace[depth] = StackPlace(method: runningNative, next: nil)
    failure.traceLength = depth + 1
  }
}
