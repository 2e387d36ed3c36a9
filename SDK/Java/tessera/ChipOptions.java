package tessera;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The options that a card and a check share. Each method changes this object, and returns it.
 *
 * @param <Self> the subclass
 */
public abstract class ChipOptions<Self extends ChipOptions<Self>> {
  Long seed;
  String atr;
  String uid;
  private String profile;
  private Coverage coverage;
  private boolean isContactless;
  private boolean isSandboxed = true;
  private final Map<String, String> variables = new LinkedHashMap<>();

  ChipOptions() {}

  ChipOptions(ChipOptions<Self> other) {
    seed = other.seed;
    atr = other.atr;
    uid = other.uid;
    profile = other.profile;
    coverage = other.coverage;
    isContactless = other.isContactless;
    isSandboxed = other.isSandboxed;
    variables.putAll(other.variables);
  }

  /** The same seed gives the same random bytes. It is unsigned. With none, a card draws one from {@link Seeds}. */
  public Self seed(long seed) {
    this.seed = seed;
    return self();
  }

  /**
   * "standard", "t0", "strict", one of {@link Tessera#chips}, or the path of a profile or of a JCAlgTest result. The
   * default is the property {@code tessera.profile}, or else "standard".
   */
  public Self profile(String profile) {
    this.profile = requireNonNull(profile, "profile is null");
    return self();
  }

  /** In hex, in place of the profile's. */
  public Self atr(String atr) {
    this.atr = requireNonNull(atr, "atr is null");
    return self();
  }

  /** In hex: 4, 7 or 10 bytes. */
  public Self uid(String uid) {
    this.uid = requireNonNull(uid, "uid is null");
    return self();
  }

  /** Sets a variable of a product. */
  public Self variable(String name, String value) {
    variables.put(requireNonNull(name, "name is null"), requireNonNull(value, "value is null"));
    return self();
  }

  /** Whether to start on the contactless interface. */
  public Self contactless(boolean isContactless) {
    this.isContactless = isContactless;
    return self();
  }

  /** Turn it off on a system that cannot set up the sandbox of the plugins' workers. */
  public Self sandboxed(boolean isSandboxed) {
    this.isSandboxed = isSandboxed;
    return self();
  }

  /**
   * What counts the Java Card code from the first install on, in forks and tears too. The default is the one that the
   * property {@code tessera.coverage} starts.
   */
  public Self coverage(Coverage coverage) {
    this.coverage = requireNonNull(coverage, "coverage is null");
    return self();
  }

  abstract Self self();

  int flags() {
    return (isContactless ? Native.CONTACTLESS : 0) | (isSandboxed ? 0 : Native.NO_SANDBOX);
  }

  String chosenProfile() {
    return profile != null ? profile : Settings.get("tessera.profile");
  }

  Handle chosenCoverage() {
    Coverage chosen = coverage != null ? coverage : Settings.coverage();
    return chosen == null ? null : chosen.handle();
  }

  byte[][] variables() {
    return settings(variables);
  }

  /** Each as NAME=VALUE. */
  static byte[][] settings(Map<String, String> variables) {
    List<String> settings = new ArrayList<>();
    variables.forEach((name, value) -> {
      if (name.contains("=")) throw new IllegalArgumentException("a variable's name has no =, and this is " + name);
      settings.add(name + "=" + requireNonNull(value, "a variable's value is null"));
    });
    return Text.list(settings);
  }
}
