/// A card's recorders, and what it knows of its past while it has none.
struct Recording: Sendable {
  /// Whether the card has been used since `earlier`. Each command sets it, which costs less than asking for recorders.
  var hasMovedOn: Bool = false
  /// Nil for a card that has only had installs.
  private var earlier: CardHistory?
  private var recorders: [any Recorder] = []

  var isOn: Bool { !recorders.isEmpty }

  /// What a fork starts with.
  func forFork(isReseeded: Bool) -> Recording {
    var fork = Recording()
    fork.earlier = recorders.lazy.compactMap(\.history).first
    if fork.earlier == nil { (fork.earlier, fork.hasMovedOn) = (earlier, hasMovedOn) }
    if isReseeded {
      let reason = "the card is a fork with another seed"
      fork.earlier?.append(.unrepeatable(reason))
      fork.earlier = fork.earlier ?? CardHistory([.missingStart(reason)])
    }
    return fork
  }

  mutating func add(_ recorder: any Recorder, isFromImage: Bool) {
    let past = forFork(isReseeded: false)
    let gap: String? =
      isFromImage
      ? "the card came from an image" : (past.hasMovedOn ? "the card had been used before its trace began" : nil)
    let unknown = CardHistory(gap.map { [.missingStart($0)] } ?? [])
    recorder.start(after: past.hasMovedOn ? unknown : past.earlier ?? unknown)
    recorders.append(recorder)
  }

  mutating func remove(_ observer: any CardObserver) {
    guard let index = recorders.firstIndex(where: { $0 === observer }) else { return }
    if let history = recorders.remove(at: index).history { (earlier, hasMovedOn) = (history, false) }
  }

  mutating func note(_ entry: CardHistory.Entry) {
    switch entry {
    // A recorder that comes later hears of the cut that waits then.
    case .cut, .snapshot: break
    case .install(let aliases) where earlier == nil && aliases.isEmpty: break
    default: hasMovedOn = true
    }
    for recorder in recorders { recorder.note(entry) }
  }
}
