package tessera;

/** A {@code tessera_card_info}. The native code makes it. */
final class CardInfo {
  final int protocols;
  final long seed;
  final long writeCount;
  final byte[] atr;
  final byte[] uid;
  final boolean isContactless;
  final boolean isPresent;
  final long uptime;

  CardInfo(int protocols, long seed, long writeCount, byte[] atr, byte[] uid, boolean isContactless, boolean isPresent,
           long uptime) {
    this.protocols = protocols;
    this.seed = seed;
    this.writeCount = writeCount;
    this.atr = atr;
    this.uid = uid;
    this.isContactless = isContactless;
    this.isPresent = isPresent;
    this.uptime = uptime;
  }
}
