package tessera;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.function.Function;

/** How long the chip of a card's profile would take. */
public final class Estimate {
  /** In microseconds, in the order of the methods. */
  private final long[] times = new long[5];
  private final List<String> unmeasured;
  private final String description;

  Estimate(Function<long[], byte[][]> read) {
    byte[][] texts = read.apply(times);
    unmeasured = Text.lines(texts[0]);
    description = Text.decode(texts[1]);
  }

  static Duration microseconds(long count) {
    return Duration.of(count, ChronoUnit.MICROS);
  }

  /** The sum of the four parts. */
  public Duration total() {
    return microseconds(times[0]);
  }

  /** The applet's own instructions. */
  public Duration bytecodes() {
    return microseconds(times[1]);
  }

  /** The API's methods. */
  public Duration api() {
    return microseconds(times[2]);
  }

  /** Writes to persistent memory. */
  public Duration writes() {
    return microseconds(times[3]);
  }

  /** Carrying commands and replies. */
  public Duration link() {
    return microseconds(times[4]);
  }

  /** The operations that nobody has timed on this chip. */
  public List<String> unmeasured() {
    return unmeasured;
  }

  @Override
  public String toString() {
    return description;
  }
}
