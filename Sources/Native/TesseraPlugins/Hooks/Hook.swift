internal import CTesseraLoader
import TesseraISO7816
import TesseraRuntime

/// A module's test hook, with its signature checked.
package struct Hook: Sendable, CustomStringConvertible {
  package struct Parameter: Sendable {
    package let type: HookType
    /// Its type, and its name if it has one.
    let label: String
  }

  package let name: String
  /// Those that a caller gives.
  package private(set) var parameters: [Parameter] = []
  package private(set) var value: HookType?
  /// Its place among its module's.
  let index: Int
  /// The signature as `tessera_call_hook` takes it.
  private(set) var kinds: [UInt8] = []

  init(index: Int, name: String, signature: String) throws(TesseraError) {
    (self.index, self.name) = (index, name)
    guard name.allSatisfy({ $0.isLetter || $0.isNumber || $0 == "_" }) else {
      throw Self.invalid("a name has only letters, digits and underscores")
    }
    let parts: [Substring] = signature.split(omittingEmptySubsequences: false) { $0 == "(" || $0 == ")" }
    guard parts.count == 3, parts[2].allSatisfy(\.isWhitespace), signature.first(where: "()".contains) == "(" else {
      throw Self.invalid("a signature is RESULT (PARAMETER, ...)")
    }
    try setResult(parts[0].filter { $0 != " " })
    guard !["", "void"].contains(parts[1].filter { $0 != " " }) else { return }
    for parameter in parts[1].split(separator: ",", omittingEmptySubsequences: false) {
      try add(parameter.split(separator: " ")[...])
    }
    guard kinds.count <= TESSERA_HOOK_PARAMETER_LIMIT + 1 else {
      throw Self.invalid("a hook has at most \(TESSERA_HOOK_PARAMETER_LIMIT) parameters")
    }
  }

  /// As its caller sees it.
  package var description: String {
    "\(name)(\(parameters.map(\.label).joined(separator: ", ")))" + (value.map { " -> \($0)" } ?? "")
  }

  /// Converts each of a caller's arguments for its parameter. An error names the hook and the argument.
  package func convert<Given, Converted>(
    _ arguments: [Given], _ convert: (HookType, Given) throws(TesseraError) -> Converted
  ) throws(TesseraError) -> [Converted] {
    guard arguments.count == parameters.count else {
      let wanted: String = parameters.count == 1 ? "1 argument" : "\(parameters.count) arguments"
      throw .invalid(.wrongArguments, "\(self) takes \(wanted), not \(arguments.count)")
    }
    return try arguments.indices.map { index throws(TesseraError) in
      do throws(TesseraError) { return try convert(parameters[index].type, arguments[index]) } catch {
        throw error.at("\(self): argument \(index + 1)")
      }
    }
  }

  private mutating func setResult(_ word: String) throws(TesseraError) {
    value = HookType(name: word[...])
    guard let kind = ["void": tessera_kind_void, "status": tessera_kind_status][word] ?? value?.kind, value != .bytes
    else {
      throw Self.invalid("\"\(word)\" is no result: write void, status, bool, or an integer such as u16")
    }
    kinds = [UInt8(kind)]
  }

  private mutating func add(_ words: ArraySlice<Substring>) throws(TesseraError) {
    guard words != ["self"] else { return kinds.append(UInt8(tessera_kind_self)) }
    let isOut: Bool = words.first == "out"
    let rest: ArraySlice<Substring> = words.dropFirst(isOut ? 1 : 0)
    guard let type = rest.first.flatMap(HookType.init), rest.count <= 2 else {
      let known: String = HookType.all.map(\.description).joined(separator: ", ")
      throw Self.invalid("\"\(words.joined(separator: " "))\" is no parameter: the types are self, \(known)")
    }
    guard !isOut || value == nil else { throw Self.invalid("a hook gives at most one value") }
    if isOut { value = type } else { parameters.append(Parameter(type: type, label: rest.joined(separator: " "))) }
    kinds.append(UInt8(type.kind + (isOut ? tessera_kind_out : 0)))
  }

  private static func invalid(_ cause: String) -> TesseraError { TesseraError(.invalidDescriptor, cause) }
}

/// A plugin's applet. The dispatcher knows it only as an `Applet`, so no command can lead to a hook.
protocol AppletWithHooks: Applet {
  var hooks: [Hook] { get }

  func call(_ hook: Hook, packed arguments: [UInt8], value: inout ReplyBuffer, services: borrowing AppletServices)
    -> StatusWord
}

extension Module {
  package var hooks: [Hook] { (applet as? any AppletWithHooks)?.hooks ?? [] }
}
