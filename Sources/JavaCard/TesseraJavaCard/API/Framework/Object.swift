/// `java.lang.Object`. Its constructor also serves every class of the API that has nothing to set up.
enum ObjectMethod: String, NativeMethod {
  case construct = "<init>"
  case equals

  func call(_ arguments: Arguments, on machine: inout Machine) -> Int {
    self == .equals ? (arguments.this == arguments.reference(1)).cell : 0
  }
}
