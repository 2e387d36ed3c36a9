import TesseraISO7816
import TesseraProducts
import TesseraReaders
import TesseraRuntime
import TesseraSupport

/// The control socket's protocol: a line of JSON in, and one out. `docs/faults.md` has it.
package enum Control {
  private struct Answer: Encodable {
    struct Failure: Encodable {
      let code: String
      let detail: String?
      let message: String
    }

    let version: Int = Control.version
    var ok: Bool = true
    var error: Failure?
    var value: JSONAny?
    var isPresent: Bool?
    var pendingFaults: [String]?
    var hazards: [Hazard.Fields]?
    var estimate: TimeEstimate.Figures?
  }

  /// Room for a hook's longest argument, with spaces in its hex.
  package static let lineLimit: Int = 256 << 10
  private static let version: Int = 1

  /// A request that is wrong in any way gets an error, and changes nothing.
  package static func answer(_ line: [UInt8], with reader: FaultyReader) -> [UInt8] {
    var answer: Answer = Answer()
    do throws(TesseraError) {
      let request = try request(from: line)
      let action = try action(of: request)
      switch (action, try action?.attempt(on: reader)) {
      case (nil, _):
        (answer.isPresent, answer.pendingFaults) = (reader.isPresent, reader.pendingFaults.map(\.description))
      case (.countHazards, _):
        answer.hazards = reader.card.hazards.map(\.fields)
      case (.total, _):
        let (within, total) = try (request.optional("within")?.unlessNull?.string(), reader.total)
        if let within, let caveat = try Budget(typed: within).check(total) { reader.card.warn(caveat) }
        answer.estimate = try total.estimate.figures
      case (_, .value(let value)) where value != .nothing:
        answer.value = JSONAny(value.integer ?? value.bool ?? value.description as any Encodable)
      default: break
      }
    } catch {
      answer.ok = false
      answer.error = Answer.Failure(
        code: error.code.description, detail: error.detail?.description, message: error.reason)
    }
    return (try? answer.json()) ?? []
  }

  private static func request(from line: [UInt8]) throws(TesseraError) -> JSONField {
    guard line.count <= lineLimit else { throw .invalid(.overLimit, "a request has at most \(lineLimit) bytes") }
    let text: TextFile
    do { text = try TextFile(bytes: line) } catch { throw error.at("request:1") }
    let request = try JSONField(parsing: text, name: "request", failingWith: .invalidInput)
    let given: JSONField = try request.required("version")
    guard try given.integer(in: 1 ... .max) == version else {
      throw given.error("this Tessera speaks version \(version)")
    }
    return request
  }

  /// Nil asks for the status.
  private static func action(of request: JSONField) throws(TesseraError) -> Action? {
    let verbs: [(name: String, keys: [String])] = [
      ("status", []), ("remove", []), ("present", []), ("reset", []), ("clear", []), ("snapshot", ["name"]),
      ("restore", ["name"]), ("call", ["aid", "hook", "arguments"]), ("record", ["aid", "key"]),
      ("field", ["aid", "name"]), ("inject", ["fault", "on"]), ("advance", ["microseconds"]), ("hazards", []),
      ("start timing", []), ("total", ["within"]), ("set field", ["aid", "name", "value"]),
    ]
    let verb: (name: String, keys: [String]) = verbs[try request.required("verb").choice(among: verbs.map(\.name))]
    try request.allowKeys(["version", "verb"] + verb.keys)
    switch verb.name {
    case "remove": return .remove
    case "present": return .present
    case "reset": return .reset
    case "clear": return .clearFaults
    case "hazards": return .countHazards
    case "start timing": return .startTiming
    case "total": return .total
    case "snapshot": return .snapshot(try request.optional("name")?.unlessNull?.string() ?? "")
    case "restore": return .restore(try request.optional("name")?.unlessNull?.string() ?? "")
    case "advance": return .advance(.microseconds(try request.required("microseconds").integer(in: 0 ... .max)))
    case "record":
      return try .readRecord(request.required("aid").aid(), key: Array(request.required("key").string().utf8))
    case "field": return try .readField(request.required("aid").aid(), path: request.required("name").string())
    case "set field":
      return try .setField(
        request.required("aid").aid(), path: request.required("name").string(), value: request.required("value").word())
    case "call":
      let arguments: [JSONField] = try request.optional("arguments")?.unlessNull?.elements() ?? []
      return try .call(
        request.required("aid").aid(), hook: request.required("hook").string(),
        arguments: arguments.map { argument throws(TesseraError) in try argument.word() })
    case "inject":
      let pattern: String? = try request.optional("on")?.unlessNull?.string()
      return try .inject(
        Fault(typed: request.required("fault").string()),
        on: pattern.map { text throws(TesseraError) in try BytePattern(text) })
    default: return nil
    }
  }
}
