import TesseraISO7816
import TesseraPCSC
import TesseraReaders

extension Phone {
  /// How a program ended, and what it printed.
  public struct ProgramResult: Hashable, Sendable {
    /// Its exit status, or 128 and the number of the signal that ended it.
    public let status: Int32
    /// Its standard output, up to 16 MiB.
    public let output: String
    /// Its standard error, likewise.
    public let errors: String
  }

  /// Runs a program with the phone held to a private PC/SC reader, and takes the phone away when the program ends.
  ///
  /// The reader has a card while the phone emulates one. The program finds the control socket in `TESSERA_CONTROL`. This needs
  /// pcscd, and a test target must depend on the product `TesseraReaderDriver`.
  ///
  /// - Parameters:
  ///   - command: The program, which is looked for on the PATH, and its arguments.
  ///   - waitsForCard: Whether the program starts only once the phone emulates. Turn it off for one that waits for a card itself.
  ///   - timeout: In real time, for the emulation to begin and again for the program to end. Then the code is `timedOut`.
  @discardableResult
  public func tap(running command: [String], waitsForCard: Bool = true, timeout: Duration = defaultTimeout) async throws
    -> ProgramResult
  {
    let field = await enterField()
    defer { field.leave() }
    if waitsForCard { try await field.waitForCard(timeout: timeout) }
    let ending = try await HostedReader.run(command, with: FaultyReader(field), timeout: timeout)
    guard let status = ending.status else {
      let said = String((ending.output + ending.errors).suffix(500))
      throw engine.timeout(
        after: timeout,
        waitingFor: "\(command[0]) to end" + (said.isEmpty ? "" : ", which printed \"\(said.printable)\""))
    }
    return ProgramResult(status: status, output: ending.output, errors: ending.errors)
  }

  /// Keeps the phone held to a private PC/SC reader until the process ends. Clients connect at `socket`.
  func stayInReader(at socket: String) throws(TesseraError) {
    let visit = engine.update { $0.enterField() }
    try HostedReader.keep(FaultyReader(FieldReader(engine: engine, visit: visit)), at: socket)
  }
}
