/// `javacard.framework.Resources`: the static resources of the CAP file whose code calls it.
enum ResourcesMethod: String, NativeMethod {
  case getResources, getSize
  case getView = "getView(S)[B"
  case getPartialView = "getView(SSS)[B"

  func call(_ arguments: Arguments, on machine: inout Machine) throws(Interruption) -> Int {
    guard self != .getResources else { return Int(machine.temporaryInstance(of: .resources)?.reference ?? 0) }
    let id = arguments[1] & 0xFFFF
    guard machine.depth > 0, case .file(let slot, _) = machine.frame.method.source,
      let contents = machine.heap.program[slot]?.package.code.file.resources[id], contents.count <= Int16.max
    else { throw machine.raise(.ioException, "the file has no resource \(id)") }
    guard self != .getSize else { return contents.count }

    let (offset, count) = self == .getView ? (0, contents.count) : (arguments[2], arguments[3])
    guard offset >= 0, count >= 0, offset + count <= contents.count else {
      throw machine.raise(
        .indexOutOfBoundsException, "\(count) bytes from offset \(offset) of a resource of \(contents.count)")
    }
    let view = try machine.makeGlobal(.bytes, length: count, traits: .readOnly)
    machine.heap.ram(of: view).update(from: Array(contents[offset..<offset + count]), count: count)
    return Int(view.reference)
  }
}
