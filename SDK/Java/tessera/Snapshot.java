package tessera;

/** A card's whole state at one moment. It can be restored any number of times. */
public final class Snapshot {
  final Handle handle;

  Snapshot(long number) {
    handle = Handle.owning(Handle.Kind.SNAPSHOT, number);
  }
}
