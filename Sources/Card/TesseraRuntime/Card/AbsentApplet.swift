import TesseraISO7816

/// Stands in for the code of a saved module until that is found. Its instances can be listed and deleted.
private struct AbsentApplet: Applet {
  func install(_ installation: Installation, services: borrowing AppletServices) -> StatusWord { refuse(services) }

  func select(_ selection: Selection, services: borrowing AppletServices) -> StatusWord { refuse(services) }

  func process(_ command: AppletCommand, reply: inout ReplyBuffer, services: borrowing AppletServices) -> StatusWord {
    refuse(services)
  }

  private func refuse(_ services: borrowing AppletServices) -> StatusWord {
    services.refusal(.conditionsNotSatisfied, "its plugin is missing")
  }
}

extension Module {
  /// A module that has a name and no code.
  package convenience init(absent name: String, aid: AID, in file: LoadFile, dataVersion: UInt32 = 0) {
    self.init(
      name: name, aid: aid, packageAID: file.aid, origin: file.origin, dataVersion: dataVersion, applet: AbsentApplet())
  }

  package var isAbsent: Bool { applet is AbsentApplet }
}
