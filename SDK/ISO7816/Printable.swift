extension StringProtocol {
  /// The text with control and formatting characters spelled out, so that it can neither steer a terminal nor fake a line.
  package var printable: String {
    var result: String = ""
    for scalar in unicodeScalars {
      if " "..."~" ~= scalar {
        result.unicodeScalars.append(scalar)
        continue
      }
      switch scalar.properties.generalCategory {
      case .control, .format, .lineSeparator, .paragraphSeparator: result += scalar.escaped(asASCII: true)
      default: result.unicodeScalars.append(scalar)
      }
    }
    return result
  }
}
