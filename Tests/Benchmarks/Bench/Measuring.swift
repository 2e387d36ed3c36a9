import Glibc

/// Does some work that many times, and checks each result.
typealias Work = (Int) async throws -> Void

struct Figure {
  let key: String
  var target: Double?
  /// The number, and the times behind it in words.
  let measure: () async throws -> (value: Double, detail: String)

  /// The median, over rounds in which the two take turns, of the one's time over the other's.
  static func ratio(
    _ key: String, atMost target: Double? = nil, _ prepare: @escaping () async throws -> (Work, over: Work)
  ) -> Figure {
    comparing(key, atMost: target, by: /, prepare)
  }

  /// The same for the nanoseconds by which the one takes longer.
  static func difference(
    _ key: String, atMost target: Double, _ prepare: @escaping () async throws -> (Work, over: Work)
  )
    -> Figure
  {
    comparing(key, atMost: target, by: -, prepare)
  }

  private static func comparing(
    _ key: String, atMost target: Double?, by compare: @escaping (Double, Double) -> Double,
    _ prepare: @escaping () async throws -> (Work, over: Work)
  ) -> Figure {
    Figure(key: key, target: target) {
      let (work, baseline) = try await prepare()
      let counts = try await (batch(of: work), batch(of: baseline))
      var rounds: [(Double, Double)] = []
      for _ in 1...31 { rounds.append(try await (time(work, counts.0), time(baseline, counts.1))) }
      return (
        median(rounds.map(compare)), "\(duration(median(rounds.map(\.0)))) over \(duration(median(rounds.map(\.1))))"
      )
    }
  }

  /// `prepare` also says how many things one run of the work does.
  static func rate(_ key: String, _ prepare: @escaping () async throws -> (Work, each: Int)) -> Figure {
    Figure(key: key) {
      let (work, each) = try await prepare()
      let count = try await batch(of: work)
      var times: [Double] = []
      for _ in 1...15 { times.append(try await time(work, count) / Double(each)) }
      return ((1e9 / median(times)).rounded(), "\(duration(median(times))) each")
    }
  }
}

/// How many runs take about 20 ms. Finding out warms the work up.
private func batch(of work: Work) async throws -> Int {
  var count = 1
  _ = try await time(work, 1)
  while try await time(work, count) * Double(count) < 15e6 { count *= 2 }
  return count
}

/// Nanoseconds for each run.
private func time(_ work: Work, _ count: Int) async throws -> Double {
  let start = ContinuousClock.now
  try await work(count)
  return (.now - start) / .nanoseconds(1) / Double(count)
}

private func median(_ values: [Double]) -> Double { values.sorted()[values.count / 2] }

func rounded(_ value: Double) -> String {
  value >= 100 ? "\(Int(value.rounded()))" : "\((value * (value < 10 ? 100 : 10)).rounded() / (value < 10 ? 100 : 10))"
}

private func duration(_ nanoseconds: Double) -> String {
  nanoseconds < 1e3
    ? "\(rounded(nanoseconds)) ns"
    : (nanoseconds < 1e6 ? "\(rounded(nanoseconds / 1e3)) µs" : "\(rounded(nanoseconds / 1e6)) ms")
}

struct WrongReply: Error {
  let line: Int
}

@inline(__always) func check(_ holds: Bool, line: Int = #line) throws { if !holds { throw WrongReply(line: line) } }

/// Whether the bytes are the same. `==` goes byte by byte, and would cost more than the command.
@inline(__always) func isSame(_ one: [UInt8], _ other: [UInt8]) -> Bool {
  one.count == other.count && memcmp(one, other, one.count) == 0
}
