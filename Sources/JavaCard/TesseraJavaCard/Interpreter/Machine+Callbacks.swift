import TesseraISO7816
import TesseraRuntime

/// The runtime's part in a call of an applet: what it passes, and how the call ends.
extension Machine {
  /// Runs an applet's `install`. It has succeeded once `register` has returned, whatever follows.
  mutating func install(_ method: Method?, parameters: [UInt8]) -> StatusWord {
    var status = StatusWord.conditionsNotSatisfied
    do throws(Interruption) {
      // Chips pass the APDU buffer, and real applets read past their parameters in it.
      let array = try temporary(heap.shape(.bytes, length: Exchange.shortBufferSize), holding: parameters)
      let arguments: InlineArray = [Int16(bitPattern: array), 0, Int16(parameters.count)]
      _ = try call(method, arguments.span)
      if abortOpenTransaction() { heap.services.applet.report(.transactionLeftOpen) }
      if activity.awaitsRegistration { heap.services.applet.explain("install returned without calling register") }
    } catch {
      let isShortOfMemory = [Reason.noResource, .noTransientSpace].contains { $0.isThrown(in: self) }
      status = answer(toFailure: true)
      if isShortOfMemory { status = .notEnoughMemory }
    }

    if let record = heap.instance(called.owner), heap.find(record.applet) != nil {
      let (key, value) = (InstanceRecord.key, record.reference.bigEndianBytes)
      guard (try? heap.services.applet.writeRecord(key.span, at: 0, value.span, options: [])) == nil else {
        collectIfRequested()
        return .success
      }
      status = .notEnoughMemory
    } else if !activity.awaitsRegistration {
      heap.services.applet.explain("the applet object was made in a transaction that was aborted")
    }
    heap.discardMadeObjects(keeping: 0)
    return status.isError ? status : .conditionsNotSatisfied
  }

  /// An object that the runtime passes to an applet, which starts with those bytes. They must fit.
  mutating func temporary(_ shape: HeapObject, holding bytes: [UInt8]) throws(Interruption) -> Reference {
    guard let object = heap.makeTemporary(shape) else { throw halt(HeapError.damaged.reason) }
    heap.ram(of: object).update(from: bytes, count: bytes.count)
    return object.reference
  }

  /// Calls `select` or `deselect`. While the package is selected elsewhere, `MultiSelectable` has that method.
  mutating func tell(_ applet: HeapObject, of selection: Selection, _ tokens: (Int, shared: Int)) throws(Interruption)
    -> Int16
  {
    guard applet.type.fits(.multiSelectable), isPackageSelectedElsewhere else {
      return try call(tokens.0, of: .applet, on: applet)
    }
    let isSameInstance: InlineArray<1, Int16> = [selection.isInstanceActiveElsewhere ? 1 : 0]
    return try call(tokens.shared, of: .multiSelectable, on: applet, isSameInstance.span)
  }

  /// Ends a call that was interrupted, and returns its status word: an `ISOException`'s reason, or else 6F00.
  ///
  /// - Parameter needsWords: Whether to explain an `ISOException` even if nothing traces the card.
  @inline(never) mutating func answer(toFailure needsWords: Bool) -> StatusWord {
    defer { _ = abortOpenTransaction() }
    guard heap.find(failure.exception)?.type.fits(.isoException) == true, let reason = failureReason else {
      let words = describeFailure()
      // The fault may be the reader's, if it has sent an instruction with the wrong lengths.
      if exchange?.pointee.isBroken == true {
        heap.services.applet.explain(words)
      } else {
        heap.services.applet.report(.stopped(words, at: failurePlace))
      }
      return .unknownFault
    }
    let status = StatusWord(rawValue: UInt16(bitPattern: reason))
    // Applets throw 9000 and 61xx too, which is no refusal.
    let isRefusal = status != .success && status.sw1 != StatusWord.bytesRemaining(0).sw1
    if needsWords || status == .unknownFault || (isRefusal && heap.services.isTracing) {
      let words = describeFailure()
      heap.services.applet.explain(words)
    }
    return status
  }

  /// Returns whether there was one.
  @inline(__always) mutating func abortOpenTransaction() -> Bool {
    guard heap.services.applet.isInTransaction else { return false }
    heap.abortTransaction(keepingMadeObjects: madeBeforeTransaction)
    return true
  }

  /// Clears the package's clear-on-deselect arrays, unless it is selected on another channel. No object may be used after.
  mutating func clearIfDeselected() {
    guard !isPackageSelectedElsewhere else { return }
    heap.services.clearTransientBlock(Int(called.context))
    heap.workspace.forgetObjects()
  }

  @inline(__always) mutating func collectIfRequested() {
    guard isCollectionRequested else { return }
    do { try heap.collect(keeping: heap.program) } catch {
      heap.services.applet.report(.stopped(error.reason, at: nil))
    }
  }

  private var isPackageSelectedElsewhere: Bool {
    heap.services.isLoadFileSelected(of: heap.services.index, except: activity.channel)
  }
}
