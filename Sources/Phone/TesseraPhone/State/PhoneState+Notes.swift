import FoundationEssentials
import TesseraISO7816
import TesseraRuntime
import TesseraSupport

/// What a phone keeps in its card besides the installed credentials. The properties' names are part of the image format.
struct PhoneNotes: Codable, Equatable {
  /// Nil is a question that was never asked.
  struct Consents: Codable, Equatable {
    let secureElement: Bool?
    let cardSession: Bool?
  }

  /// A credential that is not installed.
  struct Installation: Codable, Equatable {
    let identifier: UUID
    let configuration: UUID?
    let name: String
    let owner: String
    let guests: [String]
  }

  /// By the app's identity.
  var consents: [String: Consents] = [:]
  /// One with no configuration has failed.
  var installations: [Installation] = []
}

extension PhoneState {
  /// Takes up where an earlier phone left off. A pending installation starts its time again.
  mutating func readNotes() {
    notes = (try? JSONDecoder().decode(PhoneNotes.self, from: Data(card.read(\.deviceNotes)))) ?? PhoneNotes()
    for saved in notes.installations where !credentials.contains(where: { $0.identifier == saved.identifier }) {
      credentials.append(
        Phone.StoredCredential(
          identifier: saved.identifier, name: saved.name,
          status: saved.configuration.map { .pending($0, nil) } ?? .failed(isRevealed: false),
          owner: saved.owner, guests: Set(saved.guests)))
      if saved.configuration != nil { start(.installation(saved.identifier), after: settings.installationTime) }
    }
  }

  /// Saves them if they have changed. The consents of apps that this phone has not added are kept.
  mutating func saveNotes() {
    var new = PhoneNotes(consents: notes.consents)
    for app in apps {
      let consents = PhoneNotes.Consents(
        secureElement: app.secureElementConsent.answer, cardSession: app.cardSessionConsent.answer)
      new.consents[app.identity] = (consents.secureElement ?? consents.cardSession) == nil ? nil : consents
    }
    for credential in credentials where credential.contents == nil {
      let configuration: UUID? =
        if case .pending(let configuration, _) = credential.status { configuration } else { nil }
      new.installations.append(
        PhoneNotes.Installation(
          identifier: credential.identifier, configuration: configuration, name: credential.name,
          owner: credential.owner,
          guests: credential.guests.sorted()))
    }
    guard new != notes else { return }
    do throws(TesseraError) {
      try card.setDeviceNotes(new.json())
      notes = new
    } catch {
      note(nil, "its consents and installations could not be saved: \(error.reason)")
    }
  }
}

extension Phone.App.Consent {
  init(answer: Bool?) { self = answer.map { $0 ? .granted : .refused } ?? .notAsked }

  fileprivate var answer: Bool? { self == .notAsked ? nil : self == .granted }
}
