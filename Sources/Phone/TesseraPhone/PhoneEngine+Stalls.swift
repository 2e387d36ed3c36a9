import TesseraISO7816
import TesseraSupport

/// Saying why nothing happens.
extension PhoneEngine {
  func timeout(after duration: Duration, waitingFor what: String) -> TesseraError {
    TesseraError(.timedOut, (["waited \(duration) of real time for \(what)"] + situation).joined(separator: ". "))
  }

  /// The task reports, once each time, that an app is waiting and the phone has not changed for long.
  func watchForStalls(every interval: Duration) -> Task<Void, Never> {
    Task.detached { [weak self] in
      var (seen, reported) = (-1, -1)
      while (try? await Task.sleep(for: interval)) != nil, let self {
        let changes = update { $0.activity.changeCount.withLock { $0 } }
        if changes == seen, changes != reported, waits.contains(where: { $0.app != nil }) || clock.sleeperCount > 0 {
          reported = changes
          reportStall()
        }
        seen = changes
      }
    }
  }

  private func reportStall() {
    let testWaits = waits.filter { $0.app == nil }.map(\.what).joined(separator: ", and for ")
    let test =
      "The test is waiting for " + (testWaits.isEmpty ? "nothing on the phone, so perhaps for the app" : testWaits)
    let text = (["nothing is happening on the phone"] + situation + [test]).joined(separator: ". ")
    try? OutputFile.standardError.write(Array("Tessera: \(text.printable).\n".utf8))
  }

  /// Sentences on what each app is waiting for, and what last went wrong for it.
  private var situation: [String] {
    let (apps, mode, sheet) = update { state in (state.apps, state.mode, state.sheets.last { $0.outcome == nil }) }
    let sleepers = clock.sleeperCount
    var sentences = ["The phone's mode is \(mode)" + (sheet.map { ", and it shows the \($0.kind) sheet" } ?? "")]
    for (id, app) in apps.enumerated() {
      let awaited = Set(waits.filter { $0.app == id }.map(\.what)).sorted()
      if !awaited.isEmpty { sentences.append("\(app.name) is waiting for " + awaited.joined(separator: ", and for ")) }
      if let cause = app.sessionEnd { sentences.append("The credential session of \(app.name) has ended: \(cause)") }
      if let error = app.lastError { sentences.append("The last error of \(app.name): \(error)") }
    }
    return sentences
      + (sleepers == 0
        ? []
        : ["\(sleepers == 1 ? "A task is" : "\(sleepers) tasks are") asleep on the clock, which only the test advances"])
  }
}
