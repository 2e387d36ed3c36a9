import TesseraISO7816
import TesseraReaders

/// Finding a payment application: EMV Book B for a tap, and Book 1, section 12, for a contact card.
extension CardConnection {
  /// The lowest priority wins. An entry with none comes last, and the directory's order breaks a tie.
  func preferredPaymentApplication(isContact: Bool) async throws -> AID {
    func rank(_ entry: TLV) -> UInt8 { ((entry.find(.applicationPriority)?.value.first ?? 0) & 0x0F) &- 1 }
    guard
      let entry = try await directoryEntries(isContact: isContact).filter({ $0.tag == .applicationTemplate }).min(by: {
        rank($0) < rank($1)
      }),
      let aid = try? AID(bytes: entry.find(.aid)?.value ?? [])
    else { throw TesseraError(.protocolViolation, "the PPSE lists no application") }
    return aid
  }

  private func directoryEntries(isContact: Bool) async throws -> [TLV] {
    do {
      let fci = try await requireObject(.select(AID(bytes: Array("2PAY.SYS.DDF01".utf8))), "SELECT of the PPSE", .fci)
        .object
      return (try? fci.find(.fciProprietary, .fciDiscretionary)?.sentChildren.map(\.object)) ?? []
    } catch let refusal as TesseraError where isContact && refusal.code == .cardRefused {
      let response = try await exchange(.select(AID(bytes: Array("1PAY.SYS.DDF01".utf8))))
      guard response.status == .success,
        let file = try SentObject.parse(response.data, in: "the directory's FCI").first?.object.find(
          .fciProprietary, .directoryFile)?.value.first
      else { throw refusal }
      return try await contactEntries(in: file)
    }
  }

  private func contactEntries(in file: UInt8) async throws -> [TLV] {
    var entries: [TLV] = []
    for number in UInt8(1)...254 {
      do {
        entries += try await requireObject(.readRecord(number, in: file), "READ RECORD", .recordTemplate).object
          .sentChildren.map(\.object)
      } catch let refusal as TesseraError where refusal.status == .recordNotFound {
        break
      }
    }
    return entries
  }
}

extension CommandAPDU {
  static func readRecord(_ number: UInt8, in file: UInt8) throws -> CommandAPDU {
    let p1IsRecordNumber: UInt8 = 0b100
    return try CommandAPDU(ins: .readRecord, p1: number, p2: file << 3 | p1IsRecordNumber, ne: 256)
  }
}
