package tessera;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The seeds of the cards that are built with none. All follow from the run's one seed.
 *
 * <p>The JUnit extension gives each test a series of its own, so that its cards are the same whatever else runs.
 */
public final class Seeds {
  private static final long DRAWN = ThreadLocalRandom.current().nextLong() >>> 1;
  private static final Series OUTERMOST = new Series("", null);
  private static final ThreadLocal<Series> CURRENT = ThreadLocal.withInitial(() -> OUTERMOST);

  private Seeds() {}

  /**
   * The property {@code tessera.seed}, or else the variable {@code TESSERA_SEED}, or else one that is drawn for this
   * JVM. It is unsigned.
   */
  public static long runSeed() {
    return runSeed(DRAWN);
  }

  /** The same, with that one in place of a drawn one. */
  public static long runSeed(long otherwise) {
    String text = Settings.get("tessera.seed") != null ? Settings.get("tessera.seed") : System.getenv("TESSERA_SEED");
    if (text == null || text.isEmpty()) return otherwise;
    try {
      return Long.parseUnsignedLong(text.trim());
    } catch (NumberFormatException error) {
      throw new IllegalArgumentException("tessera.seed and TESSERA_SEED are a whole number below 2^64, not \"" + text +
                                         "\"");
    }
  }

  /**
   * Until it is closed, this thread's cards draw from a new series. With an empty name, the first gets the run's seed.
   */
  public static Series series(String name) {
    Series series = new Series(requireNonNull(name, "name is null"), CURRENT.get());
    CURRENT.set(series);
    return series;
  }

  static long next() {
    Series series = CURRENT.get();
    long number = series.count.getAndIncrement();
    if (series.name.isEmpty() && number == 0) return runSeed();
    return UUID.nameUUIDFromBytes((runSeed() + " " + number + " " + series.name).getBytes(UTF_8))
        .getMostSignificantBits();
  }

  /** Seeds that depend only on its name and on the run's seed. */
  public static final class Series implements AutoCloseable {
    private final String name;
    private final Series outer;
    private final AtomicLong count = new AtomicLong();

    private Series(String name, Series outer) {
      this.name = name;
      this.outer = outer;
    }

    /** Goes back to the series that the thread had before. */
    @Override
    public void close() {
      if (CURRENT.get() == this) CURRENT.set(outer);
    }
  }
}
