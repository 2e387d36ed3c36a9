package tessera;

import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** One of libtessera's objects. It is freed by {@link #close}, or some time after nothing refers to it. */
final class Handle {
  /** The native code knows their order. */
  enum Kind { CARD, SNAPSHOT, TEARS, STOPWATCH, COVERAGE, CHECK }

  /** How many may be open before the first request for a collection. */
  private static final int USUAL_COUNT = 256;
  private static final ReferenceQueue<Handle> UNREACHABLE = new ReferenceQueue<>();
  private static final Set<Cleanup> OPEN = ConcurrentHashMap.newKeySet();
  private static volatile int collectionCount = USUAL_COUNT;

  private final Kind kind;
  /** The native code reads this. It is never used again, so the library refuses it once it is freed. */
  private final long number;
  /** Null for one that is only lent. */
  private final Cleanup cleanup;
  private volatile boolean isClosed;

  private Handle(Kind kind, long number, boolean isOwned) {
    this.kind = kind;
    this.number = number;
    cleanup = isOwned ? new Cleanup(this) : null;
  }

  static Handle owning(Kind kind, long number) {
    Handle handle = new Handle(kind, number, true);
    OPEN.add(handle.cleanup);
    freeUnreachable();
    return handle;
  }

  static Handle borrowing(Kind kind, long number) {
    return new Handle(kind, number, false);
  }

  /** Itself, unless it is closed. */
  Handle open() {
    if (isClosed) throw new IllegalStateException("the " + kind.name().toLowerCase(Locale.ROOT) + " is closed");
    return this;
  }

  boolean isClosed() {
    return isClosed;
  }

  void close() {
    isClosed = true;
    if (cleanup != null) cleanup.free();
  }

  /**
   * The collector does not see a card's memory or its workers, and suites that were written for jCardSim close nothing.
   * So, as for direct buffers, a collection is asked for when many are open.
   */
  private static void freeUnreachable() {
    boolean collects = OPEN.size() > collectionCount;
    if (collects) System.gc();
    try {
      for (Reference<?> next; (next = collects ? UNREACHABLE.remove(1) : UNREACHABLE.poll()) != null;)
        ((Cleanup)next).free();
    } catch (InterruptedException interruption) {
      Thread.currentThread().interrupt();
    }
    if (collects) collectionCount = USUAL_COUNT + 2 * OPEN.size();
  }

  private static final class Cleanup extends PhantomReference<Handle> {
    private final Kind kind;
    private final long number;

    Cleanup(Handle handle) {
      super(handle, UNREACHABLE);
      kind = handle.kind;
      number = handle.number;
    }

    void free() {
      if (OPEN.remove(this)) Native.free(kind.ordinal(), number);
    }
  }
}
