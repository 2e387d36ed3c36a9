package tessera;

import java.util.Iterator;
import java.util.NoSuchElementException;

/** The cards that a scenario leaves, one for each place at which the power can fail. */
final class Tears implements Iterator<Card> {
  private final Handle handle;
  private final Scenario scenario;
  /** What the latest run of the scenario has thrown. */
  private Throwable thrown;
  private Card next;

  Tears(Handle card, Scenario scenario) {
    handle = Handle.owning(Handle.Kind.TEARS, Native.newTears(card));
    this.scenario = scenario;
  }

  @Override
  public boolean hasNext() {
    if (next != null || handle.isClosed()) return next != null;
    long[] torn = new long[1];
    byte[] description;
    try {
      description = Native.nextTear(handle, this::run, torn);
    } catch (TesseraException error) {
      throw error.code().equals("scenarioFailed") ? unchecked(thrown) : error;
    }
    if (description == null) handle.close();
    next = description == null ? null : new Card(torn[0], Text.decode(description));
    return next != null;
  }

  @Override
  public Card next() {
    if (!hasNext()) throw new NoSuchElementException("there are no more tears");
    Card torn = next;
    next = null;
    return torn;
  }

  /** The library excuses a failure that comes after the power has failed. */
  private boolean run(long number) {
    try (Card lent = new Card(Handle.borrowing(Handle.Kind.CARD, number))) {
      scenario.run(lent);
      return true;
    } catch (Exception | AssertionError failure) {
      thrown = failure;
      return false;
    }
  }

  /** What a scenario has thrown, as a method with no checked exceptions can pass it on. */
  static RuntimeException unchecked(Throwable failure) {
    if (failure instanceof Error) throw(Error) failure;
    if (failure instanceof RuntimeException) return (RuntimeException)failure;
    return new TesseraException("scenarioFailed", "the scenario threw " + failure, failure);
  }
}
