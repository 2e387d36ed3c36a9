import TesseraISO7816
import TesseraRuntime

/// Stands in for the code of a saved module until its plugin is found. Its instances can be listed and deleted.
struct AbsentApplet: BuiltInApplet {
  func install(_ installation: Installation, host: inout AppletHost) -> StatusWord { refuse(&host) }
  func select(_ selection: Selection, host: inout AppletHost) -> StatusWord { refuse(&host) }
  func respond(to command: AppletCommand, host: inout AppletHost) throws(StatusWord) -> ResponseAPDU {
    throw refuse(&host)
  }

  private func refuse(_ host: inout AppletHost) -> StatusWord {
    host.explain("its plugin is missing")
    return .conditionsNotSatisfied
  }
}

extension Module {
  package var isAbsent: Bool { applet is AbsentApplet }

  /// Instances of one module can have different data versions. A module that has code is returned as it is.
  func absent(withDataVersion dataVersion: UInt32) -> Module {
    guard isAbsent else { return self }
    return Module(
      name: name, aid: aid, packageAID: packageAID, origin: origin, dataVersion: dataVersion, applet: applet)
  }
}
