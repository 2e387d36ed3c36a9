import TesseraISO7816

extension TesseraError.Code {
  /// The file is not a card image.
  public static let notAnImage: Self = Self("notAnImage")
  /// Another card or process has the image open.
  public static let cardInUse: Self = Self("cardInUse")
  /// A new image's path is taken.
  public static let fileExists: Self = Self("fileExists")
  /// The image could not be written. The command has no reply, and the card is as it was before it.
  public static let saveFailed: Self = Self("saveFailed")
  /// An image has instances of a plugin that was not supplied, and cannot be found or may not be loaded unasked.
  public static let missingPlugin: Self = Self("missingPlugin")
}

extension TesseraError {
  static var openElsewhere: TesseraError {
    TesseraError(.cardInUse, "the card is in use: another command or program has its image open")
  }

  static var locked: TesseraError {
    TesseraError(.cardInUse, "the card is in use: another program has locked its image")
  }

  static func cannotSave(_ cause: String) -> TesseraError {
    TesseraError(.saveFailed, "cannot save the card: \(cause)")
  }
}
