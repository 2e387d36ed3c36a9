import TesseraISO7816
import TesseraReaders

/// A parser that only counts its fields takes a second copy of one for another that it needs.
extension DataCheck {
  /// How many fields of one command are tried.
  private static let fieldLimit: Int = 8

  func checkRequiredFields(of model: Sample) throws(TesseraError) {
    guard model.isScripted, let layout = Layout.all(of: model.data).first else { return }
    func isAccepted(_ data: [UInt8], after history: [Action] = model.history) throws(TesseraError) -> Bool {
      try bench.succeeds(history + [.send(model.command.with(data: data))])
    }
    /// Its tag, or its key in a map.
    func name(_ index: Int) -> [UInt8] {
      layout.fields[index].form == .cborEntry ? layout.bytes(ofField: index + 1) : layout.tag(ofField: index)
    }
    let named = layout.fields.indices.filter { !name($0).isEmpty }.prefix(Self.fieldLimit)
    for index in named where bench.wants(.missingField, in: model.action) {
      let siblings = named.filter { layout.fields[$0].parent == layout.fields[index].parent }
      // A list may have a tag many times, and an applet that takes any tag here goes by position.
      let unknown = layout.bytes(ofField: index).overwritten(
        at: name(index).count - 1, with: [name(index).last.map { $0 ^ 0x0F } ?? 0])
      guard siblings.count > 1, Set(siblings.map(name)).count == siblings.count,
        try !isAccepted(layout.replacing(field: index, with: [])),
        try !isAccepted(layout.replacing(field: index, with: [unknown]))
      else { continue }
      for twin in siblings where twin != index {
        let data = layout.replacing(field: index, with: [layout.bytes(ofField: twin)])
        guard try isAccepted(data) else { continue }
        let history = try bench.shrunk(model.history) { history throws(TesseraError) in
          try isAccepted(data, after: history)
        }
        let last = Action.send(model.command.with(data: data))
        return try reportIfItFails(
          .missingField, in: last,
          "needs the field \(name(index).hex), but takes a second \(name(twin).hex) in its place",
          try bench.steps(history + [last], expecting: Bench.anyRefusal))
      }
    }
  }
}
