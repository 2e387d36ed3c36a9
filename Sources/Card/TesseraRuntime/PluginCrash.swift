import TesseraISO7816

/// How an isolated plugin died. The command got `6F00`, and the instance was left as after a power loss at that point.
public struct PluginCrash: Hashable, Sendable, CustomStringConvertible {
  package enum Kind: Sendable {
    /// It was stopped at its deadline.
    case hang
    case outOfBounds
    case outOfMemory
    case sanitizer
    case other
  }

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

  package let kind: Kind
  /// The innermost place in the plugin's own code, if there is a backtrace.
  package let source: SourcePlace?

  /// Room for a backtrace and what came just before it.
  private static var lineLimit: Int { 40 }

  package init(
    plugin: String, instance: AID, activity: String, cause: String, kind: Kind, output: [String], source: SourcePlace?
  ) {
    self.plugin = plugin
    self.instance = instance
    self.activity = activity
    self.cause = cause
    self.kind = kind
    self.source = source
    // A sanitizer says first what matters most.
    self.output = Array(kind == .sanitizer ? output.prefix(Self.lineLimit) : output.suffix(Self.lineLimit))
  }

  /// One sentence, without the output.
  public var description: String {
    "\(plugin) \(cause), in \(activity) of \(instance)" + (source?.pathAndLine.map { ", at " + $0 } ?? "")
  }
}
