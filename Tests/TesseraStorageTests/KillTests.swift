import Foundation
import Synchronization
import Tessera
import TestSupport
import Testing

/// `tessera apdu --card`, as a terminal's connection. It throws once the process is dead.
private final class CardProcess: CardConnection {
  struct Killed: Error {}

  private let process = Process()
  private let (input, output) = (Pipe(), Pipe())
  /// How many GET PROCESSING OPTIONS were answered. Each takes a counter.
  let startedPayments = Mutex(0)

  init(image: String) throws {
    process.executableURL = URL(filePath: Paths.tessera)
    process.arguments = ["apdu", "--contactless", "--card", image]
    (process.standardInput, process.standardOutput) = (input, output)
    try process.run()
  }

  func transmit(_ command: [UInt8]) throws -> ResponseAPDU {
    try? input.fileHandleForWriting.write(contentsOf: Data((command.hex + "\n").utf8))
    var line = Data()
    while line.last != 0x0A {
      let piece = output.fileHandleForReading.availableData
      guard !piece.isEmpty else { throw Killed() }
      line += piece
    }
    if command.starts(with: [0x80, 0xA8]) { startedPayments.withLock { $0 += 1 } }
    return try ResponseAPDU(bytes: bytes(String(decoding: line, as: UTF8.self)))
  }

  func kill(afterMicroseconds delay: UInt32) {
    Thread.detachNewThread { [identifier = process.processIdentifier] in
      usleep(delay)
      Glibc.kill(identifier, SIGKILL)
    }
  }

  func expectKilled() async throws {
    while process.isRunning { try await Task.sleep(for: .milliseconds(1)) }
    #expect(process.terminationReason == .uncaughtSignal && process.terminationStatus == SIGKILL)
    try input.fileHandleForWriting.close()
    try output.fileHandleForReading.close()
  }
}

@Suite struct KillTests {
  private static let kills = ProcessInfo.processInfo.environment["TESSERA_KILLS"].flatMap(Int.init) ?? 20

  /// Each kill is checked on a copy, so that it is the next process that recovers the image itself.
  @Test func aKillLosesNoAcknowledgedWriteTearsNoFareAndRepeatsNoCounter() async throws {
    signal(SIGPIPE) { _ in }
    var random = SeededGenerator(seed: 1)
    let (gate, fresh) = (FareGate(), try SecureElement.holding(.payment, .transit))
    var (image, balance, counter) = (try Image(of: fresh), 2000 as Int32, 0)
    var (fares, payments, insideCommits) = (0, 0, 0)
    for round in 1...Self.kills {
      if balance < 1000 { (image, balance, counter) = (try Image(of: fresh), 2000, 0) }
      let (process, counterBefore) = (try CardProcess(image: image.path), counter)
      // One in five may fall while the image is being opened, or recovered.
      if !round.isMultiple(of: 5) { _ = try process.transmit([0]) }
      process.kill(afterMicroseconds: .random(in: 0..<60_000, using: &random))
      do {
        while true {
          let next = try await PaymentTerminal().pay(cents: 1, with: process).transactionCounter
          try #require(next == counter + 1)
          (counter, payments) = (next, payments + 1)
          (balance, fares) = (try await gate.admit(process, fare: 1).balance, fares + 1)
        }
      } catch is CardProcess.Killed {}
      try await process.expectKilled()
      if try image.files.count > 1 { insideCommits += 1 }

      let copy = try Image()
      try require(["cp", "-r", image.scratch.path + "/.", copy.scratch.path])
      let card = Reader(try SecureElement(image: copy.path).fork())
      let (saved, last) = (try await gate.balance(of: card), try await gate.journeys(of: card).last)
      try #require([balance, balance - 1].contains(saved) && saved == last?.balance ?? 2000)
      let savedCounter = try await PaymentTerminal().pay(cents: 1, with: card).transactionCounter - 1
      try #require([0, 1].contains(savedCounter - counterBefore - process.startedPayments.withLock { $0 }))
      (balance, counter) = (saved, savedCounter)
    }
    print("\(Self.kills) kills, \(insideCommits) inside a commit; \(payments) payments and \(fares) fares acknowledged")
  }
}
