import CoreNFC
import Foundation

/// Shows a ticket to one reader through host card emulation, and returns whether a reader came.
///
/// - Parameter answer: Gives the response to each of the reader's commands.
public func presentTicket(answering answer: (Data) throws -> Data) async throws -> Bool {
  guard NFCReaderSession.readingAvailable, CardSession.isSupported, await CardSession.isEligible else { return false }
  let session: CardSession = try await CardSession()
  defer { session.invalidate() }
  session.alertMessage = String(localized: "Hold near the gate")
  try await session.startEmulation()
  for try await event in session.eventStream {
    switch event {
    case .received(let apdu): try await respond(to: apdu, with: answer(apdu.payload))
    case .readerDeselected:
      await session.stopEmulation(status: .success)
      return true
    default: continue
    }
  }
  return false
}

/// A transmission error allows a retry, but it may never clear.
private func respond(to apdu: CardSession.APDU, with response: Data, retries: Int = 3) async throws {
  do {
    try await apdu.respond(response: response)
  } catch CardSession.Error.transmissionError where retries > 0 {
    try await respond(to: apdu, with: response, retries: retries - 1)
  }
}
