import TesseraISO7816

/// Tells the tasks of an app that has quit from those of its next launch, and from the test's own.
///
/// A test often quits its app from inside `run`, and then goes on as the relaunched app. So that binding carries over, for the
/// task that quit and for tasks that are started later.
struct Quit: Sendable {
  /// The binding under which `quit()` was called, if any.
  private let binding: Int?
  private let task: UInt64?
  private let firstLaterTask: UInt64

  init(under binding: Int?) {
    self.binding = binding
    task = Self.currentTask
    firstLaterTask = Self.number(of: Task.detached {})
  }

  /// Whether the running code, which was bound before this quit, lives on after it.
  func spares(binding: Int?) -> Bool {
    let current = Self.currentTask
    return binding == self.binding && (current == task || current ?? 0 > firstLaterTask)
  }

  private static var currentTask: UInt64? { withUnsafeCurrentTask { $0.map(number) } }

  /// Tasks are numbered as they are made. Swift shows that number only in the description of a job, and a task is one.
  private static func number(of task: some Any) -> UInt64 {
    UInt64(unsafeBitCast(task, to: UnownedJob.self).description.filter(\.isNumber)) ?? 0
  }
}

extension TesseraError.Code {
  /// Code that an app started before it quit has called one of Apple's entry points. On iOS it would have ended with the app.
  public static let appHasQuit: Self = Self("appHasQuit")
}
