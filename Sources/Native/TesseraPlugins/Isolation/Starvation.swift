import Glibc

/// How long a worker and this thread have been ready to run with no processor free. That is no hang of the plugin's.
struct Starvation {
  /// Asking the kernel costs as much as a callback, so this much of the past may be counted too.
  private static let precision: Duration = .milliseconds(100)

  private let files: [String]
  private var total: Duration = .zero
  private var lastLook: ContinuousClock.Instant = .now

  init(of worker: pid_t) {
    files = ["/proc/\(worker)/schedstat", "/proc/thread-self/schedstat"]
    _ = take()
  }

  /// The time since this was last asked. It is zero on a kernel that does not count it.
  mutating func take() -> Duration {
    let before = total
    (total, lastLook) = (files.map(Self.timeInRunQueue).reduce(.zero, +), .now)
    return total - before
  }

  mutating func forgetThePast() {
    if .now - lastLook > Self.precision { _ = take() }
  }

  /// The second number of such a file, in nanoseconds.
  private static func timeInRunQueue(from path: String) -> Duration {
    let file = open(path, O_RDONLY | O_CLOEXEC)
    guard file >= 0 else { return .zero }
    defer { close(file) }
    var text = [UInt8](repeating: 0, count: 64)
    let length = read(file, &text, text.count)
    let numbers = String(decoding: text.prefix(max(0, length)), as: UTF8.self)
    return .nanoseconds(numbers.split(separator: " ").dropFirst().first.flatMap { Int($0) } ?? 0)
  }
}
