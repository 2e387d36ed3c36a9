import Foundation
internal import TesseraLinks

// swift-format-ignore: AlwaysUseLowerCamelCase
/// The domain of ``NFCReaderError`` as an `NSError`.
public let NFCErrorDomain: String = "NFCError"

/// Why a reader session ended, or one of its calls failed. The phone's trace has the exact cause.
public struct NFCReaderError: CustomNSError, LocalizedError, Hashable {
  /// Apple's codes. Each one's sentence is its `errorDescription`.
  public enum Code: Int, Sendable {
    case readerErrorUnsupportedFeature = 1
    case readerErrorSecurityViolation = 2
    case readerErrorInvalidParameter = 3
    case readerErrorInvalidParameterLength = 4
    case readerErrorParameterOutOfBound = 5
    case readerErrorRadioDisabled = 6
    case readerErrorIneligible = 7
    case readerErrorAccessNotAccepted = 8
    case readerTransceiveErrorTagConnectionLost = 100
    case readerTransceiveErrorRetryExceeded = 101
    case readerTransceiveErrorTagResponseError = 102
    case readerTransceiveErrorSessionInvalidated = 103
    case readerTransceiveErrorTagNotConnected = 104
    case readerTransceiveErrorPacketTooLong = 105
    case readerSessionInvalidationErrorUserCanceled = 200
    case readerSessionInvalidationErrorSessionTimeout = 201
    case readerSessionInvalidationErrorSessionTerminatedUnexpectedly = 202
    case readerSessionInvalidationErrorSystemIsBusy = 203
    case readerSessionInvalidationErrorFirstNDEFTagRead = 204
    case tagCommandConfigurationErrorInvalidParameters = 300
    case ndefReaderSessionErrorTagNotWritable = 400
    case ndefReaderSessionErrorTagUpdateFailure = 401
    case ndefReaderSessionErrorTagSizeTooSmall = 402
    case ndefReaderSessionErrorZeroLengthMessage = 403

    /// Lets a `switch` or a `catch` match an error by its code.
    public static func ~= (code: Code, error: any Error) -> Bool { (error as? NFCReaderError)?.code == code }
  }

  /// `NFCErrorDomain`.
  public static var errorDomain: String { NFCErrorDomain }

  /// Which error it is.
  public let code: Code

  /// An error with that code. The dictionary is not kept.
  public init(_ code: Code, userInfo: [String: Any] = [:]) { self.code = code }

  init(_ failure: any Error) {
    code = (failure as? ReaderFailure).flatMap { Code(rawValue: $0.rawValue) } ?? .readerTransceiveErrorTagResponseError
  }

  /// The code's number.
  public var errorCode: Int { code.rawValue }

  /// It has the description.
  public var userInfo: [String: Any] { errorUserInfo }

  /// It has the description.
  public var errorUserInfo: [String: Any] { [NSLocalizedDescriptionKey: errorDescription ?? ""] }

  /// In our own words, and not those of iOS.
  public var errorDescription: String? {
    switch code {
    case .readerErrorUnsupportedFeature: "The phone or the tag cannot do that"
    case .readerErrorSecurityViolation: "An entitlement, or an entry of the Info.plist, is missing"
    case .readerErrorInvalidParameter: "An argument is not valid"
    case .readerErrorInvalidParameterLength: "An argument has the wrong length"
    case .readerErrorParameterOutOfBound: "An argument is out of range"
    case .readerErrorRadioDisabled: "The radio is off"
    case .readerErrorIneligible: "The phone or its user does not qualify"
    case .readerErrorAccessNotAccepted: "The user has not allowed it"
    case .readerTransceiveErrorTagConnectionLost: "The connection to the tag was lost"
    case .readerTransceiveErrorRetryExceeded: "Sending failed too often"
    case .readerTransceiveErrorTagResponseError: "The tag's answer is not valid"
    case .readerTransceiveErrorSessionInvalidated: "The session has ended"
    case .readerTransceiveErrorTagNotConnected: "The tag is not connected"
    case .readerTransceiveErrorPacketTooLong: "The command is too long"
    case .readerSessionInvalidationErrorUserCanceled: "The user or the app ended the session"
    case .readerSessionInvalidationErrorSessionTimeout: "The session ran out of time"
    case .readerSessionInvalidationErrorSessionTerminatedUnexpectedly: "The system ended the session"
    case .readerSessionInvalidationErrorSystemIsBusy: "Something else is using NFC"
    case .readerSessionInvalidationErrorFirstNDEFTagRead: "The session has read its one message"
    case .tagCommandConfigurationErrorInvalidParameters: "A command's configuration is not valid"
    case .ndefReaderSessionErrorTagNotWritable: "The tag cannot be written"
    case .ndefReaderSessionErrorTagUpdateFailure: "The tag refused the update"
    case .ndefReaderSessionErrorTagSizeTooSmall: "The message does not fit the tag"
    case .ndefReaderSessionErrorZeroLengthMessage: "The tag has no message"
    }
  }
}

// swift-format-ignore: AllPublicDeclarationsHaveDocumentation
/// Each code, as in `catch NFCReaderError.readerErrorRadioDisabled`.
extension NFCReaderError {
  public static let readerErrorUnsupportedFeature: Code = .readerErrorUnsupportedFeature
  public static let readerErrorSecurityViolation: Code = .readerErrorSecurityViolation
  public static let readerErrorInvalidParameter: Code = .readerErrorInvalidParameter
  public static let readerErrorInvalidParameterLength: Code = .readerErrorInvalidParameterLength
  public static let readerErrorParameterOutOfBound: Code = .readerErrorParameterOutOfBound
  public static let readerErrorRadioDisabled: Code = .readerErrorRadioDisabled
  public static let readerErrorIneligible: Code = .readerErrorIneligible
  public static let readerErrorAccessNotAccepted: Code = .readerErrorAccessNotAccepted
  public static let readerTransceiveErrorTagConnectionLost: Code = .readerTransceiveErrorTagConnectionLost
  public static let readerTransceiveErrorRetryExceeded: Code = .readerTransceiveErrorRetryExceeded
  public static let readerTransceiveErrorTagResponseError: Code = .readerTransceiveErrorTagResponseError
  public static let readerTransceiveErrorSessionInvalidated: Code = .readerTransceiveErrorSessionInvalidated
  public static let readerTransceiveErrorTagNotConnected: Code = .readerTransceiveErrorTagNotConnected
  public static let readerTransceiveErrorPacketTooLong: Code = .readerTransceiveErrorPacketTooLong
  public static let readerSessionInvalidationErrorUserCanceled: Code = .readerSessionInvalidationErrorUserCanceled
  public static let readerSessionInvalidationErrorSessionTimeout: Code = .readerSessionInvalidationErrorSessionTimeout
  public static let readerSessionInvalidationErrorSessionTerminatedUnexpectedly: Code =
    .readerSessionInvalidationErrorSessionTerminatedUnexpectedly
  public static let readerSessionInvalidationErrorSystemIsBusy: Code = .readerSessionInvalidationErrorSystemIsBusy
  public static let readerSessionInvalidationErrorFirstNDEFTagRead: Code =
    .readerSessionInvalidationErrorFirstNDEFTagRead
  public static let tagCommandConfigurationErrorInvalidParameters: Code = .tagCommandConfigurationErrorInvalidParameters
  public static let ndefReaderSessionErrorTagNotWritable: Code = .ndefReaderSessionErrorTagNotWritable
  public static let ndefReaderSessionErrorTagUpdateFailure: Code = .ndefReaderSessionErrorTagUpdateFailure
  public static let ndefReaderSessionErrorTagSizeTooSmall: Code = .ndefReaderSessionErrorTagSizeTooSmall
  public static let ndefReaderSessionErrorZeroLengthMessage: Code = .ndefReaderSessionErrorZeroLengthMessage
}
