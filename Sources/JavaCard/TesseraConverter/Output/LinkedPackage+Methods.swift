import TesseraCAP

/// The Method component, and RefLocation, which says where in it the indices of the constant pool are.
extension LinkedPackage {
  func methodComponents() -> (method: [UInt8], refLocation: [UInt8]) {
    let stopBit = 0x8000
    var body = Bytes()
    var places: [[Int]] = [[], []]
    body.u1(allMethods.reduce(0) { $0 + $1.handlers.count })
    for method in allMethods {
      let start = (offset(of: method.member.reference) ?? 0) + method.header.count
      for (position, handler) in method.handlers.enumerated() {
        let isLast = !method.handlers[(position + 1)...].contains { $0.covered.overlaps(handler.covered) }
        body.u2(
          start + handler.covered.lowerBound, (isLast ? stopBit : 0) | handler.covered.count, start + handler.target)
        if handler.catchType != 0 { places[1].append(body.count) }
        body.u2(handler.catchType)
      }
    }
    for method in allMethods {
      body.add(method.header)
      for width in places.indices { places[width] += method.code.poolIndices[width].map { body.count + $0 } }
      body.add(method.code.bytes.all)
    }

    let refLocation = Bytes.of { table in
      for list in places {
        // Each is the way from the one before. A step of 255 marks nothing.
        let steps = zip([0] + list, list).flatMap { previous, place -> [UInt8] in
          let (whole, rest) = (place - previous).quotientAndRemainder(dividingBy: 255)
          return Array(repeating: UInt8.max, count: whole) + [UInt8(rest)]
        }
        table.u2(steps.count)
        table.add(steps)
      }
    }
    return (body.all, refLocation)
  }
}
