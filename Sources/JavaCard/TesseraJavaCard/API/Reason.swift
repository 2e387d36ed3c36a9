/// A reason code, with the class of the exceptions that carry it.
package struct Reason {
  // Those that the machine throws itself.
  package static var noTransientSpace: Reason { Reason(.systemException, 2) }
  package static var illegalAID: Reason { Reason(.systemException, 4) }
  package static var noResource: Reason { Reason(.systemException, 5) }
  package static var bufferFull: Reason { Reason(.transactionException, 3) }

  let exception: ClassID
  let code: Int

  package init(_ exception: ClassID, _ code: Int) {
    self.exception = exception
    self.code = code
  }

  func isThrown(in machine: borrowing Machine) -> Bool {
    machine.heap.find(machine.failure.exception)?.type.id == exception && machine.failureReason == Int16(code)
  }
}
