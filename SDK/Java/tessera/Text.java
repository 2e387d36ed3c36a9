package tessera;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;

/** Arguments and results as libtessera has them. */
final class Text {
  private Text() {}

  /** Null stays null. Anything else is taken as its text, such as a path. */
  static byte[] optional(Object value) {
    if (value == null) return null;
    String text = value.toString();
    if (text.indexOf('\0') >= 0) throw new IllegalArgumentException("a text has a zero character");
    return text.getBytes(UTF_8);
  }

  static byte[] required(Object value, String name) {
    if (value == null) throw new NullPointerException(name + " is null");
    return optional(value);
  }

  static byte[][] list(Collection<?> values) {
    byte[][] texts = new byte[values.size()][];
    int index = 0;
    for (Object value : values)
      texts[index++] = optional(value);
    return texts;
  }

  static String decode(byte[] text) {
    return new String(text, UTF_8);
  }

  /** Each ends in a newline. */
  static List<String> lines(byte[] text) {
    if (text.length == 0) return Collections.emptyList();
    List<String> parts = Arrays.asList(decode(text).split("\n", -1));
    return Collections.unmodifiableList(parts.subList(0, parts.size() - 1));
  }

  static long microseconds(Duration duration) {
    if (requireNonNull(duration, "the duration is null").isNegative()) {
      throw new IllegalArgumentException("the duration is negative: " + duration);
    }
    return Math.addExact(Math.multiplyExact(duration.getSeconds(), 1_000_000L), duration.getNano() / 1000);
  }
}
