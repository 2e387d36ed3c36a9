import TesseraCAP
import TesseraSupport

/// An instruction as the interpreter runs it. The 185 opcodes of a file come down to these, with their operands resolved.
struct Instruction {
  // swift-format-ignore: AlwaysUseLowerCamelCase
  /// Each has the name of the most general opcode that it stands for. The comments say what the operands are.
  enum Operation: UInt8 {
    case nop
    /// `value`. A reference is one cell like a short, so the forms for shorts serve it too, here and for variables.
    case sspush, iipush
    /// The variable is `index`, and an increment is `value`.
    case sload, iload, sstore, istore, sinc, iinc
    /// `count` cells are dropped, copied to the depth `index`, or exchanged with the `index` cells under them.
    case pop, dup_x, swap_x
    case dup
    /// `count` is an `Arithmetic`. The last does all of those for ints.
    case sadd, ssub, smul, sdiv, srem, sneg, sshl, sshr, sushr, sand, sor, sxor, intArithmetic
    case s2b, s2i, i2b, i2s, icmp

    /// These jump by `value` instructions, from the next.
    case ifeq, ifne, iflt, ifge, ifgt, ifle, ifnull, ifnonnull, if_acmpeq, if_acmpne
    case if_scmpeq, if_scmpne, if_scmplt, if_scmpge, if_scmpgt, if_scmple, goto
    /// It jumps too, and `index` is the return address.
    case jsr
    /// The variable is `index`.
    case ret
    /// The target is a ``SwitchTable``.
    case slookupswitch, ilookupswitch
    /// `count` cells.
    case `return`
    case athrow

    case aaload, baload, saload, iaload, aastore, bastore, sastore, iastore, arraylength
    /// `count` is a `FieldType`, and `index` the cell.
    case getfield, getfield_this, putfield, putfield_this
    /// `count` is a `FieldType`, `index` the offset in the image, and `value` the package's slot.
    case getstatic, putstatic
    /// The target is the class, and `count` a ``HeapObject/Kind``.
    case new, newarray, checkcast, instanceof

    /// The target is the method.
    case invokestatic, invokespecial
    /// The target is the class, and `index` the token. It passes `count` cells, and gets `value` back.
    case invokevirtual, invokeinterface

    /// Not in any file. The next instruction takes `index` cells and gives `value`, and the stack's depth there could
    /// not be proved.
    case checkStack
    /// Nor are these, each of which does the work of two. The first variable is `index`, and the rest is `value`.
    case loadTwo, loadAndPush, storeAndLoad, addVariable, addConstant, andConstant

    /// How many of a file's instructions it does the work of.
    var instructionCount: Int { rawValue >= Self.loadTwo.rawValue ? 2 : 1 }

    /// The operation so many places further on. Each family is in the order of its opcodes.
    func advanced(by count: Int) -> Operation { Operation(rawValue: rawValue + UInt8(count)) ?? .nop }
  }

  var operation: Operation
  var count: UInt8
  var index: UInt16
  var value: Int32
  /// A ``JavaClass``, a ``Method`` or the address of a ``SwitchTable``, each of which is one pointer.
  private var target: UnsafeRawPointer?

  init(_ operation: Operation, count: Int = 0, index: Int = 0, value: Int = 0) {
    self.operation = operation
    self.count = UInt8(count)
    self.index = UInt16(index)
    self.value = Int32(value)
  }

  func aimed<Target>(at target: Target) -> Instruction {
    var aimed = self
    aimed.target = unsafeBitCast(target, to: UnsafeRawPointer.self)
    return aimed
  }

  @inline(__always) var javaClass: JavaClass { unsafeBitCast(target, to: JavaClass.self) }
  @inline(__always) var method: Method { unsafeBitCast(target, to: Method.self) }
  @inline(__always) var table: UnsafePointer<SwitchTable> { unsafeBitCast(target, to: UnsafePointer<SwitchTable>.self) }
  @inline(__always) var fieldType: FieldType { unsafeBitCast(count, to: FieldType.self) }
}

/// Where a switch jumps for each key, counted in instructions from the next.
struct SwitchTable {
  /// In order.
  let keys: [Int]
  /// The default comes first.
  let jumps: [Int]

  func jump(for key: Int) -> Int {
    let position = keys.indices.partitionPoint { keys[$0] < key }
    return jumps[position < keys.count && keys[position] == key ? 1 + position : 0]
  }
}
