/// A card's hazards. Code may repeat one on every turn of a loop, so its words are made only the first time.
struct HazardLog: Sendable {
  /// A kind of hazard at one instruction.
  fileprivate struct Site: Hashable, Sendable {
    let kind: Hazard.Kind
    let number: Int
  }

  private static var limit: Int { 100 }

  /// One for each kind and place, oldest first.
  private(set) var all: [Hazard] = []
  var listener: (@Sendable (Hazard) -> Void)?
  fileprivate var sites: [Site: Hazard] = [:]
  /// The sites at which the user has been told of a punishment.
  fileprivate var punished: Set<Site> = []
  /// The code that the sites are in. Other code may have the same numbers.
  fileprivate var code: (any LinkedCode)?

  /// What a fork starts with, if there is anything. It has none of the card's warnings, so it gives its own.
  var inherited: HazardLog? {
    guard !all.isEmpty || listener != nil else { return nil }
    var log = self
    log.punished = []
    return log
  }

  fileprivate mutating func keep(_ hazard: Hazard) {
    if all.count < Self.limit, all.appendIfNew(hazard) { listener?(hazard) }
  }
}

extension CardEngine {
  /// Keeps a hazard, and returns whether the card's profile punishes it. The caller then fails as such a chip does.
  ///
  /// - Parameter number: Tells its place from the others in the card's linked code.
  mutating func notice(
    _ kind: Hazard.Kind, site number: Int, by rule: Hazard.Rule, words: () -> (place: SourcePlace, reason: String)
  ) -> Bool {
    let verdicts = card.profile.verdicts(on: kind, by: rule)
    let isPunished = verdicts.contains(where: \.isRefused)
    guard !power.hasFailed else { return isPunished }

    let site = HazardLog.Site(kind: kind, number: number)
    if incidents.hazards.code !== card.registry.loadFiles.linkedCode {
      incidents.hazards.code = card.registry.loadFiles.linkedCode
      (incidents.hazards.sites, incidents.hazards.punished) = ([:], [])
    }
    let hazard: Hazard
    if let known = incidents.hazards.sites[site] {
      hazard = known
    } else {
      let (place, reason) = words()
      hazard = Hazard(kind, at: place, reason)
      incidents.hazards.sites[site] = hazard
      incidents.hazards.keep(hazard)
    }

    for (subject, isRefused, isMeasured) in verdicts where isRefused == isPunished {
      let shortfall = Shortfall(subject, isRefused: isRefused, isMeasured: isMeasured, at: hazard.place, hazard.reason)
      if !incidents.shortfalls.suffix(verdicts.count).contains(shortfall) { note(shortfall) }
    }
    if isPunished, incidents.hazards.punished.insert(site).inserted {
      let warning = CardWarning.other("the card's profile punishes a hazard at \(hazard)")
      if !incidents.warnings.contains(warning) { warn(warning) }
    }
    return isPunished
  }
}

extension CardProfile {
  /// Each part of the profile that punishes a hazard, or allows it only by assumption.
  fileprivate func verdicts(on kind: Hazard.Kind, by rule: Hazard.Rule) -> [(
    subject: Shortfall.Subject, isRefused: Bool, isMeasured: Bool
  )] {
    var verdicts: [(subject: Shortfall.Subject, isRefused: Bool, isMeasured: Bool)] = []
    func add(_ subject: Shortfall.Subject, named name: @autoclosure () -> String, isRefused: Bool) {
      let isMeasured = unknown.isEmpty || !unknown.contains(name())
      if isRefused || !isMeasured { verdicts.append((subject, isRefused, isMeasured)) }
    }
    switch rule {
    case .list:
      add(.hazard(kind), named: kind.rawValue, isRefused: punishes.contains(kind))
    case .listOrSetting(let name, let isRefused):
      add(.hazard(kind), named: kind.rawValue, isRefused: punishes.contains(kind))
      add(.setting(name), named: name, isRefused: isRefused)
    case .setting(let name, let isRefused):
      add(.setting(name), named: name, isRefused: isRefused)
    }
    return verdicts
  }
}

extension MachineServices {
  /// Keeps a hazard, and returns whether the card's profile punishes it. The caller then fails as such a chip does.
  ///
  /// - Parameters:
  ///   - site: Tells its place from the others in the card's linked code, as an instruction's address does.
  ///   - words: Called only the first time at that site.
  package func notice(
    _ kind: Hazard.Kind, site: Int, by rule: Hazard.Rule, words: () -> (place: SourcePlace, reason: String)
  ) -> Bool {
    engine.notice(kind, site: site, by: rule, words: words)
  }

  /// The same for a hazard that is met once, such as at a load.
  @discardableResult package func notice(_ hazard: Hazard) -> Bool {
    notice(hazard.kind, site: hazard.place.hashValue, by: .list) { (hazard.source, hazard.reason) }
  }
}
