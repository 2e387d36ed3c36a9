import Foundation
import Tessera
import TestSupport
import Testing

@Suite struct HookTests {
  private static let path = Result { try Fixtures.shared("hooked") }
  private let aid: AID = "F00000000B01"

  private func card(_ isolation: Isolation? = .fromEnvironment) throws -> SecureElement {
    let card = SecureElement(seed: 1)
    try card.install(Plugin(path: Self.path.get(), isolation: isolation))
    return card
  }

  @Test func everyIntegerGoesInAndOutWholeAndOnePastItsRangeIsRefused() throws {
    let card = try card()
    func check<Number: FixedWidthInteger>(_ type: Number.Type) throws {
      let name = "not_" + (Number.isSigned ? "i" : "u") + "\(Number.bitWidth)"
      for number: Number in [.min, .max, 0, 1, .max / 3] {
        #expect(try card.call(name, on: aid, HookValue(number)) == HookValue(~number))
      }
      for number in [Int128(Number.min) - 1, Int128(Number.max) + 1] {
        let reason = try failure { try card.call(name, on: aid, HookValue(number)) }.reason
        #expect(reason.hasSuffix("argument 1: expected a number from \(Number.min) to \(Number.max), found \(number)"))
      }
    }
    let types: [any FixedWidthInteger.Type] = [
      UInt8.self, UInt16.self, UInt32.self, UInt64.self, Int8.self, Int16.self, Int32.self, Int64.self,
    ]
    for type in types { try check(type) }
  }

  @Test func buffersBooleansAndOutParametersPassInAnyOrder() throws {
    let card = try card()
    #expect(try card.call("not_bool", on: aid, false) == true && card.call("not_bool", on: aid, true) == false)
    #expect(try card.call("mix", on: aid, -3, [1, 2], 60_000, true, [9], -300, 70_000) == [9, 0, 1, 0xFA, 0xA2, 1, 2])
    #expect(try card.call("mix", on: aid, 0, [], 0, false, [], 0, 0) == [0, 0, 0, 0])
    #expect(try card.call("halve", on: aid, -600) == -300)
    #expect(try card.call("keep", on: aid, [7]) == .nothing && card.records(of: aid) == ["kept": "07"])
  }

  @Test func aWrongCallOrAHookThatFailsIsAnErrorAndChangesNothing() throws {
    let card = try card(Isolation())
    let calls: [(String, [HookValue], TesseraError.Code, String)] = [
      ("nope", [], .invalidInput, "has no hook \"nope\"; it has not_u8(u8) -> u8, "),
      ("keep", [], .invalidInput, "keep(bytes) takes 1 argument, not 0"),
      ("keep", [1], .invalidInput, "expected up to 65536 bytes, found 1"),
      ("keep", [HookValue([UInt8](repeating: 0, count: 65_537))], .invalidInput, "found 65537 bytes"),
      ("not_bool", [1], .invalidInput, "expected true or false"), ("halve", [[1]], .invalidInput, "expected a number"),
      ("keep", [[]], .hookFailed, "6A80: nothing to keep"), ("leave_open", [], .hookFailed, "a transaction open"),
      ("crash", [], .hookFailed, "aborted, in hook crash"),
    ]
    for (name, arguments, code, text) in calls {
      let error = try failure { try card.call(name, on: aid, arguments: arguments) }
      #expect(error.code == code && error.reason.contains(text), "\(error)")
    }
    #expect(try card.records(of: aid).isEmpty && card.call("halve", on: aid, 2) == 1)
    #expect(try failure { try card.call("keep", on: "F00000000B02") }.code == .noSuchInstance)
  }

  @Test(arguments: [
    ("u8", "a signature is RESULT"), ("u8 )u8(", "a signature is RESULT"), ("int (u8)", "\"int\" is no result"),
    ("bytes ()", "is no result"), ("void (float x)", "\"float x\" is no parameter"), ("void (u8,)", "is no parameter"),
    ("u8 (out u8)", "at most one value"), ("void (u8\(String(repeating: ",u8", count: 16)))", "at most 16 parameters"),
  ])
  func aBadSignatureRefusesTheLoad(signature: String, cause: String) throws {
    let scratch = try Scratch()
    let path = try Fixtures.compile(
      "hooked", to: scratch.path + "/bad.so", flags: ["-DEXTRA=TESSERA_HOOK(process, \"\(signature)\")"])
    let error = try failure { try Plugin(path: path) }
    #expect(
      error.code == .invalidDescriptor && error.reason.contains("hooks[14] (process): ") && error.reason.contains(cause)
    )
  }

  @Test func inAScriptAHookThatCrashesDoesNotPassForOneThatRefuses() throws {
    let script = try Script(text: "call \(aid) keep \"\" -> none\ncall \(aid) crash -> none", name: "s")
    #expect(try ScriptRunner(card(Isolation()), interface: .contact).run(script).map(\.step.line) == [2])
  }

  @Test func theSamplesHooksReachWhatNoCommandDoes() async throws {
    let card = try SecureElement.holding(.payment, .transit)
    try card.call("set_counter", on: "A0000000031010", 65_534)
    #expect(try await PaymentTerminal().pay(cents: 1, with: Reader(card)).transactionCounter == 65_535)
    #expect(try card.call("counter", on: "A0000000031010") == 65_535)
    #expect(try await failure { try await PaymentTerminal().pay(cents: 1, with: Reader(card)) }.status == 0x6283)

    try card.call("set_balance", on: "D2760000850100", 0x7E55E7, 1, 300)
    try await FareGate().admit(Reader(card), fare: 275)
    #expect(try card.call("balance", on: "D2760000850100", 0x7E55E7, 1) == 25)
    #expect(try failure { try card.call("balance", on: "D2760000850100", 0x7E55E7, 2) }.status == .notFound)
  }

  @Test(arguments: [[], ["--in-process"]]) func theCommandLineCallsHooks(mode: [String]) throws {
    func call(_ words: String...) throws -> ProcessResult {
      try run([Paths.tessera, "call", "--load", Self.path.get(), "F00000000B01"] + words + mode)
    }
    #expect(try call("mix", "-3", "01:02", "0xEA60", "TRUE", "", "-0x12C", "70000").lines == ["0001FAA20102"])
    #expect(try call("keep", "00").output.isEmpty)
    let wrong = try call("halve", "ten")
    #expect(wrong.status == 2 && wrong.errors.contains("halve(i16 whole) -> i16: argument 1: expected a number"))
  }
}
