package tessera;

/** Java Card code that works only on a chip that is lenient. */
public final class Hazard {
  private final String kind;
  private final String place;
  private final String reason;
  private final String description;

  Hazard(byte[][] parts) {
    kind = Text.decode(parts[0]);
    place = Text.decode(parts[1]);
    reason = Text.decode(parts[2]);
    description = Text.decode(parts[3]);
  }

  /** For programs to compare, such as "singleReceive". Later releases add some. */
  public String kind() {
    return kind;
  }

  /** The method, with its source line if the CAP file has that. */
  public String place() {
    return place;
  }

  /** What the code did, and what a chip may do then. */
  public String reason() {
    return reason;
  }

  @Override
  public String toString() {
    return description;
  }
}
