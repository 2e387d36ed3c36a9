package tessera;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;

/** Bytes as hex. Java has its own class for that only from version 17 on. */
public final class Hex {
  private static final String DIGITS = "0123456789ABCDEF";

  private Hex() {}

  /**
   * Takes either letter case. White space and colons may stand between the bytes.
   *
   * @throws IllegalArgumentException if the text is not whole bytes in hex
   */
  public static byte[] parse(String text) {
    byte[] bytes = new byte[requireNonNull(text, "the hex is null").length() / 2];
    int count = 0;
    for (int index = 0; index < text.length(); index++) {
      char first = text.charAt(index);
      if (first == ':' || Character.isWhitespace(first) || Character.isSpaceChar(first)) continue;
      int high = digit(first);
      int low = index + 1 < text.length() ? digit(text.charAt(index + 1)) : -1;
      if (high < 0 || low < 0) {
        String rest = text.substring(index, Math.min(text.length(), index + 16));
        throw new IllegalArgumentException("expected a byte in hex at character " + (index + 1) + ", not \"" + rest +
                                           "\"");
      }
      bytes[count++] = (byte)(high << 4 | low);
      index++;
    }
    return Arrays.copyOf(bytes, count);
  }

  /** In capitals, with nothing between the bytes. */
  public static String format(byte[] bytes) {
    StringBuilder text = new StringBuilder(2 * requireNonNull(bytes, "the bytes are null").length);
    for (byte value : bytes)
      text.append(DIGITS.charAt(value >> 4 & 0x0F)).append(DIGITS.charAt(value & 0x0F));
    return text.toString();
  }

  private static int digit(char character) {
    return character <= 'f' ? Character.digit(character, 16) : -1;
  }
}
