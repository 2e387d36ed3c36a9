/// What follows an opcode, and where control can go after it. Instructions that are alike in both share a case.
enum Operands {
  case none
  /// A number of this many bytes, which may be any.
  case constant(width: Int)
  /// A variable of one or two cells: that in `fixed`, or else named by the next byte. A constant may follow.
  case variable(fixed: Int?, cells: Int, constantWidth: Int)
  /// An index of this many bytes, of an entry of one of these kinds. `usesThis` if the object is variable 0.
  case pool([PoolEntry.Kind], width: Int, usesThis: Bool)
  case branch(width: Int, isConditional: Bool)
  case tableSwitch(keyWidth: Int)
  case lookupSwitch(keyWidth: Int)
  /// The returns, and `athrow`.
  case exit
  case subroutineReturn
  case duplication
  case exchange
  case interfaceCall
  case newArray
  /// `checkcast` and `instanceof`.
  case typeTest

  /// Nil if no instruction has that opcode.
  init?(of opcode: UInt8) {
    let number = Int(opcode)
    switch opcode {
    case 0x00...0x0F: self = .none  // nop, and the small constants
    case 0x10, 0x12: self = .constant(width: 1)  // bspush, bipush
    case 0x11, 0x13: self = .constant(width: 2)  // sspush, sipush
    case 0x14: self = .constant(width: 4)  // iipush
    case 0x15, 0x16, 0x28, 0x29: self = .variable(fixed: nil, cells: 1, constantWidth: 0)  // aload, sstore, ...
    case 0x17, 0x2A: self = .variable(fixed: nil, cells: 2, constantWidth: 0)  // iload, istore
    case 0x18...0x1F: self = .variable(fixed: (number - 0x18) % 4, cells: 1, constantWidth: 0)  // aload_n, sload_n
    case 0x20...0x23: self = .variable(fixed: number - 0x20, cells: 2, constantWidth: 0)  // iload_n
    case 0x2B...0x32: self = .variable(fixed: (number - 0x2B) % 4, cells: 1, constantWidth: 0)  // astore_n, sstore_n
    case 0x33...0x36: self = .variable(fixed: number - 0x33, cells: 2, constantWidth: 0)  // istore_n
    case 0x24...0x27, 0x37...0x3E: self = .none  // array elements, pop and dup
    case 0x3F: self = .duplication
    case 0x40: self = .exchange
    case 0x41...0x58, 0x5B...0x5F, 0x92: self = .none  // arithmetic, conversions, icmp, arraylength
    case 0x59, 0x5A: self = .variable(fixed: nil, cells: number - 0x58, constantWidth: 1)  // sinc, iinc
    case 0x96, 0x97: self = .variable(fixed: nil, cells: number - 0x95, constantWidth: 2)  // sinc_w, iinc_w
    case 0x60...0x70: self = .branch(width: 1, isConditional: opcode != 0x70)  // the ifs, and goto
    case 0x98...0xA8: self = .branch(width: 2, isConditional: opcode != 0xA8)  // their wide forms
    case 0x71: self = .branch(width: 2, isConditional: true)  // jsr, which comes back
    case 0x72: self = .subroutineReturn
    case 0x73, 0x74: self = .tableSwitch(keyWidth: opcode == 0x73 ? 2 : 4)
    case 0x75, 0x76: self = .lookupSwitch(keyWidth: opcode == 0x75 ? 2 : 4)
    case 0x77...0x7A, 0x93: self = .exit
    case 0x7B...0x82: self = .pool([.staticField], width: 2, usesThis: false)  // getstatic, putstatic
    case 0x83...0x8A: self = .pool([.instanceField], width: 1, usesThis: false)  // getfield, putfield
    case 0xA9...0xAC, 0xB1...0xB4: self = .pool([.instanceField], width: 2, usesThis: false)  // their wide forms
    case 0xAD...0xB0, 0xB5...0xB8: self = .pool([.instanceField], width: 1, usesThis: true)  // their forms for this
    case 0x8B: self = .pool([.virtualMethod], width: 2, usesThis: false)  // invokevirtual
    case 0x8C: self = .pool([.staticMethod, .superMethod], width: 2, usesThis: false)  // invokespecial
    case 0x8D: self = .pool([.staticMethod], width: 2, usesThis: false)  // invokestatic
    case 0x8E: self = .interfaceCall
    case 0x8F, 0x91: self = .pool([.class], width: 2, usesThis: false)  // new, anewarray
    case 0x90: self = .newArray
    case 0x94, 0x95: self = .typeTest
    default: return nil
    }
  }
}
