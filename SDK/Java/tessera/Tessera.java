package tessera;

import java.util.List;

/** What this build of Tessera has. */
public final class Tessera {
  private Tessera() {}

  /** Such as "1.1.0". */
  public static String version() {
    NativeLibraries.load();
    return Text.decode(Native.version());
  }

  /** The built-in real chips. Each is a name for {@link CardBuilder#profile}. */
  public static List<String> chips() {
    NativeLibraries.load();
    return Text.lines(Native.chipNames());
  }

  /** The path of the sample CAP file, a purse, for {@link CardBuilder#load}. */
  public static String purseCap() {
    return NativeLibraries.load().resolve("purse.cap").toString();
  }
}
