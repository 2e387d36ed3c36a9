/// How a terminal shows text. The raw values are ANSI's.
package enum TextStyle: Int, Sendable {
  case bold = 1
  case faint = 2
  case red = 31
  case green, yellow
  case magenta = 35
  case cyan
}
