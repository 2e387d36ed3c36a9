package tessera;

import java.util.function.LongPredicate;
import java.util.function.UnaryOperator;

/**
 * The functions of libtessera, which {@code libtessera.h} describes. Call {@link NativeLibraries#load} first.
 *
 * <p>Text is bytes in UTF-8, and a {@code long} result is a new handle. A function with several results returns its
 * texts, and puts its numbers in {@code result}, both in the order of their struct.
 */
final class Native {
  static final int SEEDED = 0x01;
  static final int CONTACTLESS = 0x02;
  static final int ISOLATED = 0x04;
  static final int NO_SANDBOX = 0x08;
  static final int TRACED = 0x10;
  static final int TIMED = 0x20;
  static final int CRASH_FAILS = 0x40;

  /** These three are in the order of their numbers. */
  enum CardText { TRACE, LOGS, CRASHES, WARNINGS, CAVEATS, SCRIPT, REFUSAL }
  enum CoverageText { SUMMARY, LCOV, USAGE }
  enum CheckText { REPORT, JSON }

  private Native() {}

  static native byte[] version();
  /** The settings are the profile, the ATR, the UID and the image. */
  static native long newCard(int flags, long seed, byte[][] settings, byte[][] load, byte[][] variables,
                             Handle coverage);
  static native void load(Handle card, byte[][] load, byte[][] variables);
  static native long fork(Handle card, boolean isSeeded, long seed);
  static native void createImage(Handle card, byte[] path);
  static native void delete(Handle card, byte[] aid);
  static native void free(int kind, long number);
  static native CardInfo describe(Handle card);

  static native byte[] transmit(Handle card, byte[] command);
  static native void expect(Handle card, byte[] script);
  static native void reset(Handle card);
  static native void setContactless(Handle card, boolean isContactless);
  static native void setPresent(Handle card, boolean isPresent);
  static native void advanceTime(Handle card, long microseconds);
  static native void cutPower(Handle card, int write, boolean isAfter);
  static native void inject(Handle card, byte[] fault, byte[] pattern);

  static native long snapshot(Handle card);
  static native void restore(Handle card, Handle snapshot);
  static native long newTears(Handle card);
  /** Returns the cut's description, or null after the last. The result is the torn card. */
  static native byte[] nextTear(Handle tears, LongPredicate scenario, long[] result);

  /** {@link Values} has the arguments and the results of these four. */
  static native byte[] call(Handle card, byte[] aid, byte[] hook, long[] numbers, byte[][] buffers, long[] result);
  static native byte[] record(Handle card, byte[] aid, byte[] key, long[] result);
  static native byte[] field(Handle card, byte[] aid, byte[] name, long[] result);
  static native void setField(Handle card, byte[] aid, byte[] name, long[] numbers, byte[][] buffers);
  static native void startTrace(Handle card, boolean showsLines);
  static native void writeTrace(Handle card, byte[] path, boolean showsSecrets);
  static native byte[] cardText(Handle card, int which);

  static native byte[] convertClass(byte[] name, UnaryOperator<byte[]> locator, byte[] cache);

  static native byte[] chipNames();
  /** Null after the last. */
  static native byte[][] hazard(Handle card, int index);
  static native void startTiming(Handle card);
  static native byte[][] lastEstimate(Handle card, long[] result);
  static native long newStopwatch(Handle card);
  static native byte[][] readStopwatch(Handle stopwatch, long[] result);
  /** Returns the caveat, or null. */
  static native byte[] expectWithin(Handle stopwatch, long microseconds);

  static native long newCoverage();
  static native byte[] coverageText(Handle coverage, int which, byte[] sources);
  static native void writeCoverage(Handle coverage, byte[] path, byte[] sources);
  static native void mergeCoverage(Handle coverage, byte[] lcov);

  /** The settings and the limits are the options' single texts and their numbers, in the struct's order. */
  static native long newCheck(int flags, long seed, byte[][] settings, long[] limits, byte[][] scripts,
                              byte[][] variables, byte[][] ignore, Handle coverage);
  static native long checkScenario(Handle check);
  static native int runCheck(Handle check);
  /** Null after the last. */
  static native byte[][] finding(Handle check, int index, long[] result);
  static native byte[] checkText(Handle check, int which);

  /** The native code calls this, with an error's code, detail and message. */
  static void throwError(byte[][] parts, int status) {
    String code = Text.decode(parts[0]);
    String message = NativeLibraries.withoutCachePaths(Text.decode(parts[2]));
    if (message.contains("another load file with the AID " + CapFile.MADE_UP_RID)) {
      message +=
          ". That package is one applet's home and another's library, or has two versions. "
          +
          "A package with applets can share only its shareable interfaces, so move the other classes to a package of their own";
    }
    if (code.equals("expectationFailed")) throw new AssertionError(message);
    // Another thread has closed it during the call.
    if (code.equals("staleHandle")) throw new IllegalStateException(message);
    throw new TesseraException(code, Text.decode(parts[1]), status, message);
  }
}
