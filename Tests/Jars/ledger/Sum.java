package ledger;

/** A library. */
public final class Sum {
  private Sum() {}

  public static short of(short one, short other) {
    return (short)(one + other);
  }
}
