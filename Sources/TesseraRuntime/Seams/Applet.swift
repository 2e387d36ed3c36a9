import TesseraISO7816

/// The code of a module. It holds no state: all that an instance remembers is in the card, behind `host`.
///
/// Plugins and built-in applets both implement it, and the dispatcher knows no other face of either.
package protocol Applet: Sendable {
  func install(_ installation: Installation, host: inout AppletHost) -> StatusWord
  func uninstall(host: inout AppletHost)
  func select(_ selection: Selection, host: inout AppletHost) -> StatusWord
  func deselect(_ selection: Selection, reason: DeselectReason, host: inout AppletHost)
  func process(_ command: AppletCommand, reply: inout ReplyBuffer, host: inout AppletHost) -> StatusWord
  func personalize(_ command: AppletCommand, reply: inout ReplyBuffer, host: inout AppletHost) -> StatusWord
  func upgrade(from dataVersion: UInt32, host: inout AppletHost) -> StatusWord
}

/// An applet that is part of Tessera, and needs only to answer commands.
package protocol BuiltInApplet: Applet {
  func respond(to command: AppletCommand, host: inout AppletHost) throws(StatusWord) -> ResponseAPDU
}

extension BuiltInApplet {
  package func install(_ installation: Installation, host: inout AppletHost) -> StatusWord { .success }
  package func uninstall(host: inout AppletHost) {}
  package func select(_ selection: Selection, host: inout AppletHost) -> StatusWord { .success }
  package func deselect(_ selection: Selection, reason: DeselectReason, host: inout AppletHost) {}
  package func upgrade(from dataVersion: UInt32, host: inout AppletHost) -> StatusWord { .functionNotSupported }

  package func personalize(_ command: AppletCommand, reply: inout ReplyBuffer, host: inout AppletHost) -> StatusWord {
    .functionNotSupported
  }

  package func process(_ command: AppletCommand, reply: inout ReplyBuffer, host: inout AppletHost) -> StatusWord {
    do {
      let response: ResponseAPDU = try respond(to: command, host: &host)
      reply.replace(with: response.data.span)
      return response.status
    } catch {
      return error
    }
  }
}

/// A command on its way to an applet. It borrows the reader's bytes.
package struct AppletCommand: ~Escapable {
  package let bytes: Span<UInt8>
  package let header: CommandHeader
  package let channel: Channel
  /// Whether this is the SELECT that has just selected the instance.
  package var isSelecting: Bool = false

  @_lifetime(copy bytes)
  package init(bytes: Span<UInt8>, header: CommandHeader, channel: Channel) {
    self.bytes = bytes
    self.header = header
    self.channel = channel
  }

  package var data: Span<UInt8> {
    @inline(__always) @_lifetime(copy self) get { bytes.extracting(header.dataRange) }
  }
}

/// Where an instance is being selected or deselected.
package struct Selection: Sendable {
  package let channel: Channel
  package let isInstanceActiveElsewhere: Bool
  package let isModuleActiveElsewhere: Bool
}

/// The raw values are the ABI's.
package enum DeselectReason: UInt32, Sendable {
  case reselect = 1
  case otherSelection
  case channelClosed
  case fieldLost
}
