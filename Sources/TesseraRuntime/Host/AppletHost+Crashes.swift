import TesseraISO7816

/// How an isolated plugin died. The command got `6F00`, and the instance was left as after a power loss at that point.
public struct PluginCrash: Hashable, Sendable, CustomStringConvertible {
  /// The path of the plugin's library.
  public let plugin: String
  /// The instance that was running.
  public let instance: AID
  /// The callback, or the command in hex.
  public let activity: String
  /// What happened, such as "aborted".
  public let cause: String
  /// The last lines that the plugin printed, and a backtrace if there is one.
  public let output: [String]

  /// How the cause of a hang starts.
  package static var overdue: String { "did not finish within its deadline" }

  package var isHang: Bool { cause.hasPrefix(Self.overdue) }

  /// One sentence, without the output.
  public var description: String { "\(plugin) \(cause), in \(activity) of \(instance)" }
}

/// What a process that runs applets' code belongs to.
package enum ProcessKey: Hashable, Sendable {
  /// It holds no state, and lasts as long as the card.
  case library(String)
  /// Its globals are an instance's RAM, so it ends with the power.
  case ram(AID)
}

extension AppletHost {
  /// How many crashes a card remembers.
  private static var crashLimit: Int { 100 }
  /// Room for a backtrace and what came just before it.
  private static var crashLineLimit: Int { 40 }

  /// Whether some of the card's state is in a process, where no snapshot can reach it.
  var hasRAMInProcesses: Bool { processes.keys.contains { if case .ram = $0 { true } else { false } } }

  /// The running instance's code has died. Other instances keep their selections and their memory.
  package mutating func crash(in plugin: String, during activity: String, cause: String, output: [String]) {
    let crash: PluginCrash = PluginCrash(
      plugin: plugin, instance: aid, activity: activity, cause: cause, output: output.suffix(Self.crashLineLimit))
    if transaction.isOpen { rollBack() }
    card.channels.drop(current)
    card.memories[current].clearOnDeselect.clear()
    card.memories[current].clearOnReset.clear()
    crashes = crashes.suffix(Self.crashLimit - 1) + [crash]
    lastCrashedCall = callCount
    explanation = crash.description
    trace(current, .crashed(crash))
    onCrash?(crash)
  }

  package mutating func notePrinted(_ line: String) { trace(current, .printed(line)) }

  /// Ends every plugin's process, so that what it kept in globals is gone. The next callback starts another.
  package mutating func restartProcesses() { processes = [:] }

  /// Ends the processes whose globals are RAM.
  mutating func forgetRAM() {
    if !processes.isEmpty { processes = processes.filter { if case .ram = $0.key { false } else { true } } }
  }
}
