extension Opcode {
  private typealias Row = Definition

  /// The table of instructions. ``definition`` has its rows ready.
  var row: Definition {
    switch self {
    case .nop: Row()
    case .aconst_null: Row(gives: [.reference])
    case .sspush: Row(operands: .constant(width: 2), gives: [.short])
    case .iipush: Row(operands: .constant(width: 4), gives: [.int])
    case .bspush: form(of: .sspush, .constant(width: 1))
    case .bipush: form(of: .iipush, .constant(width: 1))
    case .sipush: form(of: .iipush, .constant(width: 2))
    case .sconst_m1, .sconst_0, .sconst_1, .sconst_2, .sconst_3, .sconst_4, .sconst_5:
      form(of: .sspush, zero: .sconst_0)
    case .iconst_m1, .iconst_0, .iconst_1, .iconst_2, .iconst_3, .iconst_4, .iconst_5:
      form(of: .iipush, zero: .iconst_0)

    case .aload: Row(operands: .variable(.reference), gives: [.reference])
    case .sload: Row(operands: .variable(.short), gives: [.short])
    case .iload: Row(operands: .variable(.int), gives: [.int])
    // It also stores the return address that `jsr` leaves.
    case .astore: Row(operands: .variable(.reference), takes: [.reference])
    case .sstore: Row(operands: .variable(.short), takes: [.short])
    case .istore: Row(operands: .variable(.int), takes: [.int])
    case .sinc: Row(operands: .variable(.short, amountWidth: 1))
    case .iinc: Row(operands: .variable(.int, amountWidth: 1))
    case .aload_0, .aload_1, .aload_2, .aload_3: form(of: .aload, zero: .aload_0)
    case .sload_0, .sload_1, .sload_2, .sload_3: form(of: .sload, zero: .sload_0)
    case .iload_0, .iload_1, .iload_2, .iload_3: form(of: .iload, zero: .iload_0)
    case .astore_0, .astore_1, .astore_2, .astore_3: form(of: .astore, zero: .astore_0)
    case .sstore_0, .sstore_1, .sstore_2, .sstore_3: form(of: .sstore, zero: .sstore_0)
    case .istore_0, .istore_1, .istore_2, .istore_3: form(of: .istore, zero: .istore_0)
    case .sinc_w: form(of: .sinc, .variable(.short, amountWidth: 2))
    case .iinc_w: form(of: .iinc, .variable(.int, amountWidth: 2))

    case .aaload: Row(takes: [.referenceArray, .short], gives: [.reference])
    case .baload: Row(takes: [.byteArray, .short], gives: [.short])
    case .saload: Row(takes: [.shortArray, .short], gives: [.short])
    case .iaload: Row(takes: [.intArray, .short], gives: [.int])
    case .aastore: Row(takes: [.referenceArray, .short, .reference])
    case .bastore: Row(takes: [.byteArray, .short, .short])
    case .sastore: Row(takes: [.shortArray, .short, .short])
    case .iastore: Row(takes: [.intArray, .short, .int])
    case .arraylength: Row(takes: [.array], gives: [.short])

    case .pop: Row(takes: [.cell])
    case .pop2: Row(takes: [.cell, .cell])
    case .dup: Row(takes: [.cell], gives: [.cell, .cell])
    case .dup2: Row(takes: [.cell, .cell], gives: [.cell, .cell, .cell, .cell])
    case .dup_x, .swap_x: Row(operands: .cellCounts)

    case .sadd, .ssub, .smul, .sdiv, .srem, .sshl, .sshr, .sushr, .sand, .sor, .sxor:
      Row(takes: [.short, .short], gives: [.short])
    case .iadd, .isub, .imul, .idiv, .irem, .ishl, .ishr, .iushr, .iand, .ior, .ixor:
      Row(takes: [.int, .int], gives: [.int])
    case .sneg, .s2b: Row(takes: [.short], gives: [.short])
    case .ineg: Row(takes: [.int], gives: [.int])
    case .s2i: Row(takes: [.short], gives: [.int])
    case .i2b, .i2s: Row(takes: [.int], gives: [.short])
    case .icmp: Row(takes: [.int, .int], gives: [.short])

    case .ifeq, .ifne, .iflt, .ifge, .ifgt, .ifle: Row(operands: .branch(width: 1), takes: [.short])
    case .ifnull, .ifnonnull: Row(operands: .branch(width: 1), takes: [.reference])
    case .if_acmpeq, .if_acmpne: Row(operands: .branch(width: 1), takes: [.reference, .reference])
    case .if_scmpeq, .if_scmpne, .if_scmplt, .if_scmpge, .if_scmpgt, .if_scmple:
      Row(operands: .branch(width: 1), takes: [.short, .short])
    case .goto: Row(operands: .branch(width: 1), continues: false)
    case .ifeq_w, .ifne_w, .iflt_w, .ifge_w, .ifgt_w, .ifle_w, .ifnull_w, .ifnonnull_w, .if_acmpeq_w, .if_acmpne_w,
      .if_scmpeq_w, .if_scmpne_w, .if_scmplt_w, .if_scmpge_w, .if_scmpgt_w, .if_scmple_w, .goto_w:
      form(of: Self.ifeq.advanced(by: distance(from: .ifeq_w)), .branch(width: 2))
    case .jsr: Row(operands: .branch(width: 2), gives: [.returnAddress])
    case .ret: Row(operands: .variable(.returnAddress), continues: false)
    case .stableswitch: Row(operands: .tableSwitch(keyWidth: 2), takes: [.short], continues: false)
    case .itableswitch: Row(operands: .tableSwitch(keyWidth: 4), takes: [.int], continues: false)
    case .slookupswitch: Row(operands: .lookupSwitch(keyWidth: 2), takes: [.short], continues: false)
    case .ilookupswitch: Row(operands: .lookupSwitch(keyWidth: 4), takes: [.int], continues: false)
    case .areturn: Row(takes: [.reference], continues: false)
    case .sreturn: Row(takes: [.short], continues: false)
    case .ireturn: Row(takes: [.int], continues: false)
    case .return: Row(continues: false)
    case .athrow: Row(takes: [.throwable], continues: false)

    case .getstatic_a, .getstatic_b, .getstatic_s, .getstatic_i:
      typed(from: .getstatic_a) { Row(operands: .field(.staticField, $0, width: 2), gives: [$0.onStack]) }
    case .putstatic_a, .putstatic_b, .putstatic_s, .putstatic_i:
      typed(from: .putstatic_a) { Row(operands: .field(.staticField, $0, width: 2), takes: [$0.onStack]) }
    case .getfield_a, .getfield_b, .getfield_s, .getfield_i: typed(from: .getfield_a) { getField($0, width: 1) }
    case .putfield_a, .putfield_b, .putfield_s, .putfield_i: typed(from: .putfield_a) { putField($0, width: 1) }
    case .getfield_a_w, .getfield_b_w, .getfield_s_w, .getfield_i_w:
      typed(from: .getfield_a_w) { getField($0, width: 2) }
    case .putfield_a_w, .putfield_b_w, .putfield_s_w, .putfield_i_w:
      typed(from: .putfield_a_w) { putField($0, width: 2) }
    case .getfield_a_this, .getfield_b_this, .getfield_s_this, .getfield_i_this:
      typed(from: .getfield_a_this) { Row(operands: .fieldOfThis($0), gives: [$0.onStack]) }
    case .putfield_a_this, .putfield_b_this, .putfield_s_this, .putfield_i_this:
      typed(from: .putfield_a_this) { Row(operands: .fieldOfThis($0), takes: [$0.onStack]) }

    case .invokevirtual: Row(operands: .entry([.virtualMethod]))
    case .invokespecial: Row(operands: .entry([.staticMethod, .superMethod]))
    case .invokestatic: Row(operands: .entry([.staticMethod]))
    case .invokeinterface: Row(operands: .interfaceMethod)
    case .new: Row(operands: .entry([.class]), gives: [.reference])
    case .newarray: Row(operands: .arrayType, takes: [.short], gives: [.array])
    case .anewarray: Row(operands: .entry([.class]), takes: [.short], gives: [.referenceArray])
    case .checkcast: Row(operands: .type, takes: [.reference], gives: [.reference])
    case .instanceof: Row(operands: .type, takes: [.reference], gives: [.short])
    }
  }

  /// The row of a form that has operands of other widths.
  private func form(of general: Opcode, _ operands: Operands) -> Row {
    var row = general.row
    (row.general, row.operands) = (general, operands)
    return row
  }

  /// The row of a form whose opcode implies its operand. `zero` is the one that implies 0.
  private func form(of general: Opcode, zero: Opcode) -> Row {
    var row = general.row
    (row.general, row.implied) = (general, distance(from: zero))
    return row
  }

  /// The row of one of four opcodes for a field. `first` is the one for a reference.
  private func typed(from first: Opcode, _ row: (FieldType) -> Row) -> Row {
    row(FieldType(rawValue: rawValue - first.rawValue) ?? .reference)
  }

  private func getField(_ type: FieldType, width: Int) -> Row {
    Row(operands: .field(.instanceField, type, width: width), takes: [.reference], gives: [type.onStack])
  }

  private func putField(_ type: FieldType, width: Int) -> Row {
    Row(operands: .field(.instanceField, type, width: width), takes: [.reference, type.onStack])
  }
}
