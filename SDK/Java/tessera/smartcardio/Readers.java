package tessera.smartcardio;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import javax.smartcardio.CardException;
import javax.smartcardio.CardTerminal;
import javax.smartcardio.CardTerminals;

/** A fixed set of readers. */
public final class Readers extends CardTerminals {
  private final List<Reader> readers;
  /** Each reader's count of changes, at the start and at the end of the last wait. Null before the first. */
  private long[] before;
  private long[] after;

  /** They are listed in this order. */
  public Readers(List<Reader> readers) {
    this.readers = new ArrayList<>(readers);
  }

  @Override
  public synchronized List<CardTerminal> list(State state) {
    requireNonNull(state, "state is null");
    List<CardTerminal> found = new ArrayList<>();
    for (int index = 0; index < readers.size(); index++) {
      if (isIn(state, index)) found.add(readers.get(index));
    }
    return Collections.unmodifiableList(found);
  }

  @Override
  public boolean waitForChange(long timeout) throws CardException {
    if (readers.isEmpty()) throw new IllegalStateException("there is no terminal to wait for");
    long[] start;
    synchronized (this) {
      start = after == null ? changeCounts() : after;
    }
    boolean hasChanged = Reader.await(() -> !Arrays.equals(start, changeCounts()), timeout);
    synchronized (this) {
      before = start;
      after = hasChanged ? changeCounts() : start;
    }
    return hasChanged;
  }

  private boolean isIn(State state, int index) {
    if (state == State.ALL) return true;
    boolean wantsCard = state == State.CARD_PRESENT || state == State.CARD_INSERTION;
    boolean wantsChange = state == State.CARD_INSERTION || state == State.CARD_REMOVAL;
    if (!wantsChange || before == null) return readers.get(index).isCardPresent() == wantsCard;
    long changes = after[index] - before[index];
    return changes > 1 || (changes == 1 && (after[index] % 2 == 1) == wantsCard);
  }

  private long[] changeCounts() {
    return readers.stream().mapToLong(Reader::changeCount).toArray();
  }
}
