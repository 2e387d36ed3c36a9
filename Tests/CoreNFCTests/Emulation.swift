import CoreNFC
import Foundation
import Tessera
import TestSupport
import Testing

/// A phone whose app has a card session, with the app's side in the test's hands.
@MainActor final class Emulation {
  nonisolated static let select = "00A4040007D276000085010000"

  let phone = Phone()
  let session: CardSession

  init(starting: Bool = true, _ configure: (inout Phone.Settings) -> Void = { _ in }) async throws {
    configure(&phone.settings)
    session = try await phone.run { try await CardSession() }
    if starting { try await session.startEmulation() }
  }

  /// Sends a command from a task of its own. Returns the app's side of it, and the reader's.
  func send(_ hex: String = select, from reader: Phone.FieldReader) async throws -> (
    CardSession.APDU, Task<ResponseAPDU, any Error>
  ) {
    let answer = Task { try await reader.transmit(bytes(hex)) }
    for try await case .received(let apdu) in session.eventStream { return (apdu, answer) }
    throw TestFailure("the session ended")
  }

  /// Returns the events that came before the app got the command.
  @discardableResult func exchange(_ hex: String = select, from reader: Phone.FieldReader) async throws -> [String] {
    async let answer = reader.transmit(bytes(hex))
    var before: [String] = []
    for try await event in session.eventStream {
      guard case .received(let apdu) = event else {
        before.append("\(event)")
        continue
      }
      #expect(apdu.payload.hex == hex)
      try await apdu.respond(response: Data([0x90, 0]))
      break
    }
    #expect(try await answer == .success)
    return before
  }

  /// Ends the session, and returns every event that has not been read.
  func remainingEvents() async throws -> [String] {
    session.invalidate()
    var events: [String] = []
    for try await event in session.eventStream {
      if case .sessionInvalidated(let reason) = event { events.append("\(reason)") } else { events.append("\(event)") }
    }
    return events
  }

  func acquire() async throws -> NFCPresentmentIntentAssertion { try await phone.run { try await .acquire() } }
}

let ok = Data([0x90, 0x00])
