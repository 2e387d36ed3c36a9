import TesseraISO7816
import TesseraReaders
import TesseraRuntime
import TesseraScripts

/// Finds stored numbers that a command raises or lowers, and drives them to their ends.
///
/// A number counts as overflowing only if it goes all the way round, so it does not matter whether it has a sign.
extension Bench {
  /// The instance's persistent bytes: each record under its key, or Java Card's heap under nil.
  private typealias Image = [[UInt8]?: [UInt8]]

  /// Bytes that change by the same amount with each repeat.
  private struct Counter {
    let record: [UInt8]?
    let range: Range<Int>
    let isBigEndian: Bool
    var step: Int = 0

    var modulus: Int { 1 << (8 * range.count) }
    var repeatsToGoRound: Int { modulus / abs(step) + 1 }

    func value(in image: Image) -> Int? {
      guard let whole = image[record], range.upperBound <= whole.count else { return nil }
      return (isBigEndian ? Array(whole[range]) : whole[range].reversed()).reduce(0) { $0 << 8 | Int($1) }
    }

    func bytes(of value: Int) -> [UInt8] {
      let bytes = Array(value.bigEndianBytes.suffix(range.count))
      return isBigEndian ? bytes : bytes.reversed()
    }

    func wrapped(_ value: Int) -> Int { value & (modulus - 1) }
  }

  /// A number that takes more repeats than this outlasts its card.
  private static let repeatLimit: Int = 70_000
  private static let sampleCount: Int = 8
  /// How far from a number its carry may be kept.
  private static let carryDistance: Int = 8
  /// A command that changes more bytes than this at once keeps no plain counter worth the search.
  private static let changeLimit: Int = 256

  func checkCounters(in contexts: [[Action]]) throws(TesseraError) {
    var tries: [UInt8: Int] = [:]
    for context in contexts {
      guard let command = context.last?.command, command.count >= 4, tries[command[1], default: 0] < 3, !isSpent,
        try trial(context).last?.hasWritten == true
      else { continue }
      tries[command[1], default: 0] += 1
      let history = Array(context.dropLast())
      try checkSign(ofAmountIn: command, after: history)
      for variant in Self.withLargeAmounts(command) + [command]
      where wants(.overflow, in: .send(command)) && !isSpent {
        let isRepeatable = try drive([variant], after: history)
        // It may work only once for each selection.
        if !isRepeatable, variant == command { try drive(context.compactMap(\.command), after: []) }
      }
    }
  }

  /// An amount of all ones must not move a number one step back, if an amount of one moves it one step on.
  private func checkSign(ofAmountIn command: [UInt8], after history: [Action]) throws(TesseraError) {
    let data = command.dataField
    func images(with amount: [UInt8], at start: Int) throws(TesseraError) -> [Image]? {
      try sample([command.with(amount, inDataAt: start)], after: history + [.send(command)])
    }
    for width in [2, 4] where width <= data.count {
      for start in Set([0, data.count - width]).sorted() where wants(.overflow, in: .send(command)) {
        let ones = [UInt8](repeating: 0xFF, count: width)
        guard let large = try images(with: ones, at: start) else { continue }
        let one = repeatElement(0, count: width - 1) + [UInt8(1)]
        var small: [Counter] = []
        for amount in [one, one.reversed()] {
          if let images = try images(with: amount, at: start) {
            small += Self.counters(in: images, changing: Self.changes(in: images))
          }
        }
        let turned = Self.counters(in: large, changing: Self.changes(in: large)).first { counter in
          abs(counter.step) == 1 && counter.range.count == width
            && small.contains { $0.record == counter.record && $0.range == counter.range && $0.step == -counter.step }
        }
        guard let turned else { continue }
        let last = Action.send(command.with(ones, inDataAt: start))
        let predicate =
          "takes the amount \(ones.hex), with which a number of \(8 * width) bits wraps round and goes \(turned.step < 0 ? "down" : "up")"
        report(.overflow, in: last, predicate, try steps(history + [.send(command), last], expecting: Self.anyRefusal))
      }
    }
  }

  /// The memory after each of a few repeats. Nil if one is refused.
  private func sample(_ unit: [[UInt8]], after history: [Action]) throws(TesseraError) -> [Image]? {
    let runner = try fork(after: history)
    var images: [Image] = []
    for _ in 0..<Self.sampleCount {
      guard try runner.run(Script.Step(.repeating(1, unit))).isAccepted else { return nil }
      images.append(image(on: runner))
    }
    return images
  }

  /// The command with a large number at the start or the end of its data.
  private static func withLargeAmounts(_ command: [UInt8]) -> [[UInt8]] {
    let data = command.dataField
    let amounts: [[UInt8]] = [
      [0x7F, 0xFF, 0xFF, 0xF1], [0xF1, 0xFF, 0xFF, 0x7F], [0x7F, 0xF1], [0xF1, 0x7F], [0xF1], [0x7F],
    ]
    let variants = amounts.filter { $0.count <= data.count }.flatMap { amount in
      [0, data.count - amount.count].map { command.with(amount, inDataAt: $0) }
    }
    var distinct: Set<[UInt8]> = [command]
    return variants.filter { distinct.insert($0).inserted }
  }

  /// Returns whether the commands can be repeated at all.
  @discardableResult private func drive(_ unit: [[UInt8]], after history: [Action]) throws(TesseraError) -> Bool {
    guard let images = try sample(unit, after: history) else { return false }
    let changing = Self.changes(in: images)
    guard changing.values.map(\.count).reduce(0, +) <= Self.changeLimit else { return true }
    for counter in Self.counters(in: images, changing: changing) where counter.repeatsToGoRound <= Self.repeatLimit {
      guard try wraps(counter, with: unit, after: history, changing: changing), let first = counter.value(in: images[0])
      else { continue }
      let actions = history + [.repeating(counter.repeatsToGoRound + 1, unit)]
      let proof = try fork()
      guard try proof.run(actions).last?.isAccepted == true,
        counter.value(in: image(on: proof)) == counter.wrapped(first + counter.repeatsToGoRound * counter.step)
      else { continue }
      let place = counter.record.map { " in the record \"\(String(decoding: $0, as: UTF8.self))\"" } ?? ""
      let predicate =
        "changes a number of \(8 * counter.range.count) bits\(place) by \(counter.step), and lets it wrap round"
      report(.overflow, in: .send(unit.last ?? []), predicate, try steps(actions, expecting: Self.anyRefusal))
      break
    }
    return true
  }

  /// A quick trial, before all the repeats: it puts the number at each of its ends, and looks for a refusal or a carry.
  private func wraps(_ counter: Counter, with unit: [[UInt8]], after history: [Action], changing: [[UInt8]?: Set<Int>])
    throws(TesseraError) -> Bool
  {
    func result(from value: Int) throws(TesseraError) -> Image? {
      let runner = try fork(after: history + [.repeating(1, unit)])
      let card = runner.reader.card
      let index = card.read { [aid] in $0.registry.index(of: aid) ?? 0 }
      card.overwrite(counter.bytes(of: value), at: counter.range.lowerBound, ofRecord: counter.record, of: index)
      guard try runner.run(Script.Step(.repeating(1, unit))).isAccepted else { return nil }
      let after = image(on: runner)
      return counter.value(in: after) == counter.wrapped(value + counter.step) ? after : nil
    }
    let edge = counter.step > 0 ? -1 : 0
    guard let atMiddle = try result(from: counter.modulus / 2 + edge),
      let atEnd = try result(from: counter.wrapped(edge))
    else { return false }
    // Java Card keeps a byte field in two bytes, of which the first only repeats the sign.
    let sign = counter.range.lowerBound - 1
    let isByteField =
      isJava && counter.range.count == 1
      && [atMiddle, atEnd].allSatisfy { image in
        image[nil].map { sign >= 0 && $0[sign] == ($0[sign + 1] < 0x80 ? 0 : 0xFF) } == true
      }
    let own = (isByteField ? sign : counter.range.lowerBound)..<counter.range.upperBound
    let near = counter.range.lowerBound - Self.carryDistance..<counter.range.upperBound + Self.carryDistance
    // A log may hold the number's top byte, from before or after the step, at a place that the samples never reached.
    let copies: [[UInt8?]] = [[0x7F, 0xFF], [0x80, 0x00]]
    return Self.changes(in: [atMiddle, atEnd]).allSatisfy { record, places in
      places.allSatisfy { place in
        if record == counter.record, near.contains(place) { return own.contains(place) }
        return changing[record]?.contains(place) == true
          || copies.contains([atMiddle, atEnd].map { $0[record]?.dropFirst(place).first })
      }
    }
  }

  private static func counters(in images: [Image], changing: [[UInt8]?: Set<Int>]) -> [Counter] {
    let widths = [1, 2, 3, 4]
    var counters: [Counter] = []
    for (record, places) in changing.sorted(by: { ($0.key ?? []).lexicographicallyPrecedes($1.key ?? []) }) {
      for (width, lowest) in widths.flatMap({ width in places.sorted().map { (width, $0) } }) {
        for (start, isBigEndian) in [(lowest + 1 - width, true), (lowest, false)].prefix(width == 1 ? 1 : 2)
        where start >= 0 {
          var counter = Counter(record: record, range: start..<start + width, isBigEndian: isBigEndian)
          let values = images.compactMap(counter.value)
          let steps = Set(zip(values.dropFirst(), values).map { counter.wrapped($0 - $1) })
          guard values.count == images.count, steps.count == 1, let step = steps.first, step != counter.modulus / 2
          else { continue }
          counter.step = step < counter.modulus / 2 ? step : step - counter.modulus
          counters.append(counter)
        }
      }
    }
    // A single byte that counts along with another may be a checksum, which is meant to wrap.
    return counters.count { $0.range.count == 1 } == 1 ? counters : counters.filter { $0.range.count > 1 }
  }

  /// The places at which the images are not all alike.
  private static func changes(in images: [Image]) -> [[UInt8]?: Set<Int>] {
    var changes: [[UInt8]?: Set<Int>] = [:]
    for (one, other) in zip(images, images.dropFirst()) {
      for (record, new) in other where one[record] != new {
        let old = one[record] ?? []
        changes[record, default: []].formUnion(new.indices.filter { $0 >= old.count || old[$0] != new[$0] })
      }
    }
    return changes
  }

  private func image(on runner: ScriptRunner) -> Image {
    let card = runner.reader.card.read { $0 }
    if isJava { return [nil: card.cardMemory.all] }
    return Dictionary(uniqueKeysWithValues: card.records(of: aid).all.map { ($0.key, $0.value) })
  }
}
