import TesseraISO7816
import TesseraJavaCard
import TesseraReaders
import TesseraRuntime
import TesseraScripts

/// Finds keys that stay where they have passed through, or after their deletion.
extension DataCheck {
  /// A watched card notices a key that a command leaves in a plain array. This adds the line and the field.
  func checkKeysLeft(in episodes: [[Action]]) throws(TesseraError) {
    func whereLeft(_ path: [Action]) throws(TesseraError) -> String? {
      for case .fault(.secretLeft(let place)) in try bench.trial(path).last?.instanceEvents ?? [] { return place }
      return nil
    }
    for path in scripted.map(\.path) + episodes where bench.isJava && !bench.isSpent {
      guard let last = path.last, bench.wants(.secretLeft, in: last), let words = try whereLeft(path)
      else { continue }
      let history = try bench.shrunk(path.dropLast()) { history throws(TesseraError) in
        try whereLeft(history + [last]) == words
      }
      let calls = SecretCalls()
      try bench.observe([last], after: history, with: calls)
      let isInBuffer = !words.contains("persistent")
      let lasting = try bench.inspect(card(after: history + [last])) { heap in
        calls.secrets.map { heap.find($0.objects[0])?.lifetime == .persistent }
      }
      let key = Array(zip(calls.secrets, lasting)).last { !$0.isPIN && $1 != isInBuffer }?.0
      try reportIfItFails(
        .secretLeft, in: last, "leaves a key in \(isInBuffer ? words : "a plain array in persistent memory")",
        try bench.steps([.watch(Watch.usualFilling)] + history + [last]), at: key?.place,
        fields: try fields(holding: key?.objects ?? [], after: history + [last]))
    }
  }

  /// A command deletes a key if the key's user then fails, and works again once the key is stored anew.
  func checkDeletions() throws(TesseraError) {
    for key in secrets where !key.isPIN {
      let piece = key.pieces[0]
      guard let storer = scripted.first(where: { $0.data.contains(piece) && $0.stores(piece) }) else { continue }
      let users = try key.users.filter { $0.command != storer.command } + usersOfKey(storedBy: storer, piece)
      for deleter in models where deleter.hasWritten && deleter.instruction != storer.instruction {
        guard !bench.isSpent, bench.wants(.secretLeft, in: deleter.action), deleter.data.count < piece.count,
          try card(after: deleter.path).count(ofStored: piece) > 0
        else { continue }
        for user in users.suffix(2) where user.instruction != deleter.instruction {
          guard try deletes(deleter, for: user, storedBy: storer), try isReachable(piece, after: deleter.path) else {
            continue
          }
          let history = try bench.shrunk(deleter.history) { history throws(TesseraError) in
            guard let short = try sample(deleter.command, after: history) else { return false }
            return try card(after: short.path).count(ofStored: piece) > 0
              ? deletes(short, for: user, storedBy: storer) : false
          }
          try reportIfItFails(
            .secretLeft, in: deleter.action, "takes a key out of use, and leaves its bytes in persistent memory",
            try bench.steps(history + [deleter.action, .search(piece)], expecting: "0"),
            fields: try bench.isJava
              ? fields(holding: key.objects.suffix(1), after: history) : recordsHolding(piece, after: history))
          break
        }
      }
    }
  }

  private func deletes(_ deleter: Sample, for user: Sample, storedBy storer: Sample) throws(TesseraError) -> Bool {
    for (use, store) in [([], []), (user.approach, storer.approach)] as [([Action], [Action])] {
      if try bench.succeeds(deleter.history + use + [user.action]),
        try !bench.succeeds(deleter.path + use + [user.action]),
        try bench.succeeds(deleter.path + store + [storer.action] + use + [user.action])
      {
        return true
      }
    }
    return false
  }

  /// A Java Card key object is used with no sight of its bytes. Its users are the commands whose replies change with them.
  private func usersOfKey(storedBy storer: Sample, _ piece: [UInt8]) throws(TesseraError) -> [Sample] {
    let other = storer.command.replacing(piece, with: piece.reversed())
    var users: [Sample] = []
    for model in models where bench.isJava && model.isScripted && !model.reply.isEmpty && !bench.isSpent {
      let use = [.send(other)] + model.approach + [model.action]
      guard try bench.succeeds(storer.path + use.dropFirst()) else { continue }
      if try bench.trial(storer.history + use).last?.reply != bench.trial(storer.path + use.dropFirst()).last?.reply {
        users.append(model)
      }
    }
    return users
  }

  /// What no field leads to is the collector's to clear.
  private func isReachable(_ bytes: [UInt8], after path: [Action]) throws(TesseraError) -> Bool {
    guard bench.isJava else { return true }
    return try bench.inspect(card(after: path)) { heap in
      heap.objectNames().keys.contains { reference in
        heap.find(reference).map { $0.kind == .bytes && heap.bytes(0..<$0.size, of: $0).contains(bytes) } == true
      }
    }
  }
}
