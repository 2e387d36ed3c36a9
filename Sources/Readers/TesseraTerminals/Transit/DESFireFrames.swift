import TesseraISO7816
import TesseraReaders

package enum DESFireCommand: UInt8, Sendable {
  case credit = 0x0C
  case writeRecord = 0x3B
  case writeData = 0x3D
  case getKeySettings = 0x45
  case selectApplication = 0x5A
  case getVersion = 0x60
  case getValue = 0x6C
  case getFreeMemory = 0x6E
  case getFileIDs = 0x6F
  case abortTransaction = 0xA7
  case authenticateAES = 0xAA
  case nextFrame = 0xAF
  case readRecords = 0xBB
  case readData = 0xBD
  case changeKey = 0xC4
  case commitTransaction = 0xC7
  case createStdDataFile = 0xCD
  case deleteApplication = 0xDA
  case debit = 0xDC
  case deleteFile = 0xDF
  case getFileSettings = 0xF5
  case formatPICC = 0xFC
}

extension StatusWord {
  static let operationOK: StatusWord = 0x9100
  static let additionalFrame: StatusWord = 0x91AF
  static let boundaryError: StatusWord = 0x91BE
}

extension CardConnection {
  func sendFrame(_ code: DESFireCommand, _ data: [UInt8]) async throws -> ResponseAPDU {
    let wrappedClass: UInt8 = 0x90
    return try await exchange(
      CommandAPDU(cla: wrappedClass, ins: Instruction(rawValue: code.rawValue), data: data, ne: 256))
  }

  /// Sends a command in as many frames as it needs, and returns its whole reply if it succeeds.
  @discardableResult
  package func sendFrames(_ code: DESFireCommand, _ data: [UInt8] = []) async throws -> [UInt8] {
    let (frameLength, frameLimit): (Int, Int) = (54, 1024)
    var rest: ArraySlice<UInt8> = data[...]
    var reply: [UInt8] = []
    for number in 0..<frameLimit {
      let response: ResponseAPDU = try await sendFrame(number == 0 ? code : .nextFrame, Array(rest.prefix(frameLength)))
      rest = rest.dropFirst(frameLength)
      reply += response.data
      if response.status == .operationOK { return reply }
      guard response.status == .additionalFrame else { throw TesseraError(refusalOf: code, response.status) }
    }
    throw TesseraError(.protocolViolation, "the reply to \(code) does not end")
  }
}

extension TesseraError {
  init(refusalOf code: DESFireCommand, _ status: StatusWord) { self.init(refusalOf: "\(code)", status) }
}

extension FixedWidthInteger {
  var littleEndianBytes: [UInt8] { byteSwapped.bigEndianBytes }
}
