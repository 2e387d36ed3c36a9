package tessera;

import java.time.Duration;
import java.util.logging.Logger;

/** Adds up the estimates of a card's commands. Close it, since it keeps the card's workers and image while it lives. */
public final class Stopwatch implements AutoCloseable {
  private final Handle handle;

  Stopwatch(long number) {
    handle = Handle.owning(Handle.Kind.STOPWATCH, number);
  }

  /** The sum so far. The exception's code is "noEstimate" if there was no command, or if one has no estimate. */
  public Estimate estimate() {
    return new Estimate(result -> Native.readStopwatch(handle.open(), result));
  }

  /**
   * Checks the sum against a budget. If that is kept with operations that nobody has timed, it logs a warning.
   *
   * @throws AssertionError if the sum is above it. The message says where the time goes.
   */
  public void expectWithin(Duration budget) {
    byte[] caveat = Native.expectWithin(handle.open(), Text.microseconds(budget));
    if (caveat != null) Logger.getLogger("tessera").warning(Text.decode(caveat));
  }

  @Override
  public void close() {
    handle.close();
  }
}
