import TesseraCAP
import TesseraISO7816
import TesseraJavaCard
import TesseraPlugins
import TesseraReaders
import TesseraRuntime
import TesseraScripts

/// The place and the fields of a finding whose check does not know them.
extension Bench {
  /// A step that takes more work is not run again to see its methods.
  private static let slowStep: Int = Meter.second / 50

  /// Where a path's last step first writes, or else where it ends; and the fields that it writes, or else reads there.
  ///
  /// A line of a helper says little, so the place is in a method that no other instruction of the scripts runs.
  func locate(_ path: [Action]) throws(TesseraError) -> (place: SourcePlace?, fields: [String]) {
    guard let outcome = try trial(path).last else { return (nil, []) }
    let written = try fields(writtenBy: path)
    guard isJava else {
      let read = try serviceCalls(of: path).compactMap { $0.record?.printable }.distinct
      let place = if let source = outcome.crash?.source { source } else { try placeInPlugin(of: path) }
      return (place, written.isEmpty ? read : written)
    }
    let footprint = try footprint(of: path)
    let shared = try sharedMethods(besides: outcome.step.action)
    func isOwn(_ site: Site) -> Bool { !shared.contains(Footprint.Method(of: site)) }
    let writer = footprint.writeStacks.lazy.compactMap { $0.last(where: isOwn) }.first
    let site =
      writer ?? footprint.calls.last { isOwn($0.site) }?.site ?? footprint.sites.last(where: isOwn)
      ?? footprint.writeStacks.first?.first ?? footprint.calls.last?.site ?? footprint.sites.last
    guard let site else { return (nil, written) }
    return (footprint.place(of: site), written.isEmpty ? footprint.fields(readNear: site) : written)
  }

  /// The names of the fields and records that a path's last step writes, in order.
  func fields(writtenBy path: [Action]) throws(TesseraError) -> [String] {
    guard let outcome = try trial(path).last else { return [] }
    let names = try objectNames(after: path)
    return outcome.instanceEvents.compactMap { $0.nameOfWritten(among: names) }.distinct
  }

  /// The methods that the scripts run for other instructions than the action's.
  private func sharedMethods(besides action: Action) throws(TesseraError) -> Set<Footprint.Method> {
    var seen: Set<UInt8?> = [action.instructionByte, nil]
    var methods: Set<Footprint.Method> = []
    for scenario in scenarios {
      let work = try trials.work(of: scenario.actions)
      for (index, other) in scenario.actions.enumerated()
      where work[index] < Self.slowStep && seen.insert(other.instructionByte).inserted {
        methods.formUnion(try footprint(of: scenario.path(through: index)).sites.map(Footprint.Method.init))
      }
    }
    return methods
  }
}
