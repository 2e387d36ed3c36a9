/// Follows one callback by its basic blocks, which costs far less than following each instruction.
///
/// It hears nothing on a card that has an observer of instructions too.
package protocol BranchObserver: CallbackObserver {
  /// Control comes to an instruction by a jump, a call, a return or an exception, or past a test that did not jump.
  func enter(_ site: Site)
  /// A conditional jump or a switch is about to test a number.
  func test(_ test: BranchTest, at site: Site)
  /// The machine gives up on the callback at this effort, as it does at the end of the chip's budget. So a search can
  /// see the way to a key generation without paying for it. No other observer can change an answer.
  var effortLimit: Int { get }
}

extension BranchObserver {
  package var effortLimit: Int { .max }
}

package struct BranchTest {
  package enum Kind {
    case equality
    case order
    /// A switch on a short. Its keys are in the file's bytecode.
    case keys
  }

  package let kind: Kind
  package let left: Int16
  /// Zero if the instruction takes one operand.
  package let right: Int16

  /// Nil unless the instruction tests shorts.
  init?(_ operation: Instruction.Operation, _ stack: OperandStack) {
    switch operation {
    case .ifeq, .ifne: (kind, left, right) = (.equality, stack[0], 0)
    case .iflt, .ifge, .ifgt, .ifle: (kind, left, right) = (.order, stack[0], 0)
    case .if_scmpeq, .if_scmpne: (kind, left, right) = (.equality, stack[1], stack[0])
    case .if_scmplt, .if_scmpge, .if_scmpgt, .if_scmple: (kind, left, right) = (.order, stack[1], stack[0])
    case .slookupswitch: (kind, left, right) = (.keys, stack[0], 0)
    default: return nil
    }
  }
}

extension Instruction.Operation {
  /// Whether it is a conditional jump or a switch.
  var isChoice: Bool {
    (Self.ifeq.rawValue...Self.if_scmple.rawValue).contains(rawValue) || self == .slookupswitch
      || self == .ilookupswitch
  }

  /// Whether control always goes elsewhere after it, if only for a while.
  var leavesBlock: Bool {
    switch self {
    case .goto, .jsr, .ret, .return, .athrow, .invokestatic, .invokespecial, .invokevirtual, .invokeinterface: true
    default: false
    }
  }
}
