import TesseraJavaCard

/// What the API's methods read and write. Their arguments are one for each cell, with `this` first.
extension LeftoverFlow: APIObserver {
  func willRun(_ call: APICall, _ heap: borrowing Heap) { openCalls.append(call) }

  func didRunCall(result: Int?, _ heap: borrowing Heap) {
    guard let call = openCalls.popLast(), call.site != nil, let result else { return }
    // A method that has called back into the applet has lost its place on the stack.
    guard call.site == site else {
      isLost = true
      return
    }
    let (name, given, marks) = (call.method.name, call.arguments, arguments(of: call))
    var answer: [Byte?] = []
    /// The array at that position, from the offset after it.
    func input(_ position: Int, count: Int? = nil) -> [Byte?] {
      read(given[position], from: given[position + 1], count: count ?? given[position + 2], heap)
    }
    func fill(_ position: Int, with marks: [Byte?]) {
      filled.formUnion(write(marks, to: given[position], at: given[position + 1], heap))
    }
    func fresh(_ count: Int) -> [Byte?] { Array(repeating: nil, count: max(0, count)) }

    switch (name, given.count) {
    case ("arrayCopy", 5), ("arrayCopyNonAtomic", 5): fill(2, with: input(0, count: given[4]))
    case ("arrayFill", 4), ("arrayFillNonAtomic", 4): write(fresh(given[2]), to: given[0], at: given[1], heap)
    case ("arrayCompare", 5):
      if result == 0 { note(.worked, of: input(0, count: given[4]) + input(2, count: given[4])) }
    case ("getShort", 2): answer = input(0, count: 2)
    case ("makeShort", 2): answer = marks
    case ("setShort", 3): write([marks[2], marks[2]], to: given[0], at: given[1], heap)
    case ("setIncomingAndReceive", 1): receive(result, at: dataOffset)
    case ("receiveBytes", 2): receive(result, at: given[1])
    case ("processSecurity", 2): receive(result, at: dataOffset)
    case ("sendBytes", 3), ("setOutgoingAndSend", 3):
      send((0..<max(0, given[2])).map { Byte(array: Self.buffer, offset: given[1] + $0) })
    case ("sendBytesLong", 4):
      let (all, isPersistent) = bytes(given[1], from: given[2], count: given[3], heap)
      if isPersistent { sentCount += all.count } else { send(all) }
    case ("unwrap", 4), ("decryptData", 4), ("wrap", 4), ("encryptData", 4):
      // What is left of the MAC and the padding is no part of the data.
      for byte in bytes(given[1], from: given[2], count: given[3], heap).all { written[byte] = nil }
      fill(1, with: fresh(result))
    case ("check", 4): if result != 0 { note(.worked, of: input(1)) }
    case ("verify", 7): if result != 0 { note(.worked, of: input(1) + input(4)) }
    case ("update", 4): note(.worked, of: input(1))
    case ("doFinal", 6), ("update", 6), ("sign", 6), ("signPreComputedHash", 6), ("generateSecret", 6):
      note(.worked, of: input(1))
      fill(4, with: fresh(result))
    case ("generateData", 4), ("nextBytes", 4): fill(1, with: fresh(given[3]))
    case ("makeGlobalArray", _): isLost = true
    case ("init", _), ("<init>", _), ("throwIt", _): break
    case (_, 4) where name.hasPrefix("set") && heap.name(of: call.method).contains("Key."): note(.stored, of: input(1))
    case (_, 3) where name.hasPrefix("get") && heap.name(of: call.method).contains("Key."): fill(1, with: fresh(result))
    case ("setKey", 3), ("setOutgoingLength", _): break
    default: for argument in given { assumeWritten(argument, heap) }
    }
    setResult(of: call, from: answer)
  }

  /// The length of a block cipher's key is not among the arguments of `setKey`.
  func secretPassed(through range: ByteRange, isSource: Bool, _ heap: borrowing Heap) {
    guard isSource else { return }
    note(.stored, of: read(Int(range.array.reference), from: range.offsets.lowerBound, count: range.count, heap))
  }

  private func receive(_ count: Int, at offset: Int) {
    for index in 0..<max(0, count) { written[Byte(array: Self.buffer, offset: offset + index)] = .some(nil) }
  }

  private func send(_ bytes: [Byte]) {
    let marks = bytes.map { read($0, isInBulk: true) }
    if marks.contains(nil) { mixed.formUnion(marks.compactMap(\.self)) }
    for mark in marks {
      note(.sent(offset: sentCount), of: [mark])
      sentCount += 1
    }
  }

  /// Any other method may have written all of an array that it is given.
  private func assumeWritten(_ argument: Int, _ heap: borrowing Heap) {
    guard let array = heap.find(Reference(truncatingIfNeeded: argument)), array.lifetime != .persistent else { return }
    for byte in bytes(argument, from: 0, count: array.size, heap).all { written[byte] = .some(nil) }
  }
}
