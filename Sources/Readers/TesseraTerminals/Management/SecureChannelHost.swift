import TesseraCrypto
import TesseraGlobalPlatform
import TesseraISO7816
import TesseraReaders
import TesseraRuntime

/// An issuer's side of an SCP03 session with a security domain, or with an applet that borrows its domain's.
public struct SecureChannelHost: Sendable {
  /// The three AES keys of one key version.
  public struct Keys: Sendable {
    fileprivate let set: KeySet

    /// Keys of one length: 16, 24 or 32 bytes.
    public init(encryption: [UInt8], mac: [UInt8], dataEncryption: [UInt8]) {
      set = KeySet(encryption: encryption, mac: mac, dataEncryption: dataEncryption)
    }

    /// The keys that every domain starts with: all three are `404142434445464748494A4B4C4D4E4F`.
    public static let initial: Keys = Keys(
      encryption: KeySet.initial.encryption, mac: KeySet.initial.mac, dataEncryption: KeySet.initial.dataEncryption)
  }

  /// What a session protects. The raw value is P1 of EXTERNAL AUTHENTICATE.
  public enum Level: UInt8, CaseIterable, Sendable {
    /// Nothing: the reader is only authenticated.
    case authenticated = 0x00
    /// Commands have MACs.
    case commandMAC = 0x01
    /// Commands have MACs and are encrypted.
    case commandEncryption = 0x03
    /// Commands and responses have MACs.
    case bothMACs = 0x11
    /// Commands and responses have MACs, and commands are encrypted.
    case bothMACsAndCommandEncryption = 0x13
    /// Commands and responses have MACs and are encrypted.
    case full = 0x33
  }

  /// An application as GET STATUS lists it.
  public struct Application: Hashable, Sendable {
    /// Its AID.
    public let aid: AID
    /// Its state, in GlobalPlatform's coding.
    public let lifeCycleState: UInt8
  }

  /// Leaves room for padding and a MAC in a short command.
  private static let blockLength: Int = 239

  private let card: any CardConnection
  private var channel: SCP03

  /// Selects a domain or an applet, and opens a session with it.
  ///
  /// - Parameters:
  ///   - card: The card, or a phone's wired mode.
  ///   - aid: What to select. The default is the card manager.
  ///   - keys: The domain's keys.
  ///   - version: Their version, or 0 for the domain's first.
  ///   - level: What to protect.
  ///   - seed: The seed of the host's challenge.
  public init(
    _ card: some CardConnection, selecting aid: AID = "A000000151000000", keys: Keys = .initial, version: UInt8 = 0,
    level: Level = .full, seed: UInt64? = nil
  ) async throws {
    let status: StatusWord = try await card.exchange(.select(aid)).status
    guard !status.isError else { throw TesseraError(refusalOf: "SELECT", status) }
    let challenge: [UInt8] = TerminalRandom(seed: seed, name: "secure channel").next(SCP03.length)
    try await self.init(card, keys: keys, version: version, level: level, challenge: challenge)
  }

  package init(_ card: some CardConnection, keys: Keys, version: UInt8, level: Level, challenge: [UInt8]) async throws {
    let start: CommandAPDU = try CommandAPDU(
      cla: globalPlatformClass, ins: .initializeUpdate, p1: version, data: challenge, ne: 256)
    let answer: [UInt8] = try await card.require(start, "INITIALIZE UPDATE")
    // Diversification data, key version, protocol and options come first.
    guard answer.count >= 29, answer[11] == 3 else {
      throw TesseraError(.protocolViolation, "the card does not speak SCP03")
    }
    channel = try SCP03(keys: keys.set, hostChallenge: challenge, cardChallenge: Array(answer[13..<21]))
    guard constantTimeEqual(Array(answer[21..<29]), channel.cardCryptogram) else {
      throw TesseraError(.protocolViolation, "the card's cryptogram is wrong: it has other keys")
    }
    let proof: CommandAPDU = try CommandAPDU(
      cla: globalPlatformClass, ins: .externalAuthenticate, p1: level.rawValue, data: channel.hostCryptogram)
    _ = try await card.require(channel.wrap(proof), "EXTERNAL AUTHENTICATE")
    channel.open(at: SCP03.Level(rawValue: level.rawValue))
    self.card = card
  }

  /// Protects and sends a command, and returns its response in the clear.
  @discardableResult public mutating func send(_ command: CommandAPDU) async throws -> ResponseAPDU {
    let protected: ResponseAPDU = try await card.exchange(channel.wrap(command))
    guard let response = try channel.unwrap(protected) else {
      throw TesseraError(.protocolViolation, "the response's MAC is wrong or missing")
    }
    return response
  }

  /// The applications that the domain governs.
  public mutating func applications() async throws -> [Application] {
    var (list, p2): ([TLV], UInt8) = ([], 0x02)
    while true {
      let response: ResponseAPDU = try await send(
        CommandAPDU(
          cla: globalPlatformClass, ins: .getStatus, p1: Subject.applications.rawValue, p2: p2,
          data: TLV(.aid, []).bytes, ne: 256))
      guard [.success, .moreData, .referencedDataNotFound].contains(response.status) else {
        throw TesseraError(refusalOf: "GET STATUS", response.status)
      }
      guard let page = try? TLV.parse(response.data), list.count < 1 << 20,
        response.status != .moreData || !page.isEmpty
      else {
        throw TesseraError(.protocolViolation, "the answer to GET STATUS is malformed")
      }
      (list, p2) = (list + page, 0x03)
      guard response.status == .moreData else { break }
    }
    return try list.map {
      try Application(aid: AID(bytes: $0[.aid]?.value ?? []), lifeCycleState: $0[.lifeCycleState]?.value.first ?? 0)
    }
  }

  /// Makes a selectable instance of a module that the card has loaded.
  public mutating func install(package: AID, module: AID, as aid: AID, parameters: [UInt8] = []) async throws {
    let field: [UInt8] = Array(TLV(.appletParameters, TLV(.appletParameters, parameters).bytes).bytes.dropFirst())
    let noPrivileges: [UInt8] = [1, 0]
    let data: [UInt8] = [package, module, aid].flatMap(\.lengthPrefixed) + noPrivileges + field + [0]
    try await require(.install, "INSTALL", p1: InstallPurpose.installAndMakeSelectable.rawValue, data: data)
  }

  /// Deletes an application.
  public mutating func delete(_ aid: AID) async throws {
    try await require(.delete, "DELETE", data: TLV(.aid, aid.bytes).bytes)
  }

  /// Locks or unlocks an application.
  public mutating func setLocked(_ isLocked: Bool, _ aid: AID) async throws {
    try await require(
      .setStatus, "SET STATUS", p1: Subject.applications.rawValue, p2: isLocked ? 0x80 : 0, data: aid.bytes)
  }

  /// Sends data groups to an application, in as many STORE DATA commands as they need.
  public mutating func personalize(_ aid: AID, with groups: [DataGroup]) async throws {
    let bytes: [UInt8] = groups.flatMap(\.bytes)
    guard !bytes.isEmpty else { return }
    try await require(
      .install, "INSTALL", p1: InstallPurpose.personalize.rawValue, data: [0, 0] + aid.lengthPrefixed + [0, 0, 0])
    for (number, start) in stride(from: 0, to: bytes.count, by: Self.blockLength).enumerated() {
      let p1: UInt8 = StoreDataBits.dataGroups | (start + Self.blockLength >= bytes.count ? StoreDataBits.last : 0)
      let block: [UInt8] = Array(bytes[start...].prefix(Self.blockLength))
      try await require(.storeData, "STORE DATA", p1: p1, p2: UInt8(truncatingIfNeeded: number), data: block)
    }
  }

  /// Gives the domain a new key version, in place of `replacing` if that is not 0. This session keeps its keys.
  public mutating func putKeys(_ keys: Keys, version: UInt8, replacing: UInt8 = 0) async throws {
    let cipher: BlockCipher = channel.dataEncryptionKey
    var data: [UInt8] = [version]
    for key in keys.set.all {
      let checkValue: [UInt8] = try KeySet.checkValue(of: key)
      let blocks: [UInt8] = try cipher.encrypt(key + repeatElement(0, count: key.count % 16), iv: cipher.zeroBlock)
      data += [aesKeyType, UInt8(blocks.count + 1), UInt8(key.count)] + blocks + [UInt8(checkValue.count)] + checkValue
    }
    try await require(.putKey, "PUT KEY", p1: replacing, p2: 0x81, data: data)
  }

  private mutating func require(_ ins: Instruction, _ name: String, p1: UInt8 = 0, p2: UInt8 = 0, data: [UInt8])
    async throws
  {
    let status: StatusWord = try await send(
      CommandAPDU(cla: globalPlatformClass, ins: ins, p1: p1, p2: p2, data: data, ne: 256)
    ).status
    guard status == .success else { throw TesseraError(refusalOf: name, status) }
  }
}
