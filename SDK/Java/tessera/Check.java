package tessera;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Looks for faults in an applet, as {@code tessera check} does, and has that command's options.
 *
 * <pre>{@code
 * Check.of(Purse.class, "F00000003001").scenario(card -> pay(card)).run().expectNoFindings();
 * }</pre>
 *
 * <p>With no seed, it takes the first script's, or else 1.
 */
public final class Check extends ChipOptions<Check> {
  /** To the library, 0 is a limit's default, and this is none. */
  private static final long NONE = -1;

  private final String load;
  private final List<Path> scripts = new ArrayList<>();
  private final List<Scenario> scenarios = new ArrayList<>();
  private final List<String> ignored = new ArrayList<>();
  private long commands;
  private long time;
  private long deadline;
  private long memoryLimit;
  private Path accept;
  private Path save;
  private Path junit;
  private Path sarif;
  private Path sources;

  private Check(String load) {
    this.load = requireNonNull(load, "what to load is null");
  }

  /** For a sample, or the plugin, CAP file or product at that path. */
  public static Check of(String load) {
    return new Check(load);
  }

  /** For an instance of an applet's class, with no parameters. */
  public static Check of(Class<?> applet, String aid) {
    return of(applet, aid, new byte[0]);
  }

  /** The same, with the applet's own install parameters. */
  public static Check of(Class<?> applet, String aid, byte[] parameters) {
    return new Check(CapFile.of(applet).instance(aid, parameters));
  }

  /** Adds a script that logs in and uses the applet. */
  public Check script(Path path) {
    scripts.add(requireNonNull(path, "path is null"));
    return this;
  }

  /** The same as code. It runs once on a new card, and what it sends is a script. */
  public Check scenario(Scenario scenario) {
    scenarios.add(requireNonNull(scenario, "scenario is null"));
    return this;
  }

  /** How many random commands each instance gets. */
  public Check commands(long count) {
    commands = limit(count, "the number of commands");
    return this;
  }

  /** How long the check may take. */
  public Check time(Duration limit) {
    if (Text.microseconds(limit) == 0) throw new IllegalArgumentException("a time limit is above 0");
    time = Text.microseconds(limit);
    return this;
  }

  /** How long a plugin may take over one callback. Zero is no limit. */
  public Check deadline(Duration limit) {
    deadline = limit(Text.microseconds(limit), "the deadline");
    return this;
  }

  /** Of a plugin's worker. Zero is no limit. */
  public Check memoryLimit(int mebibytes) {
    memoryLimit = limit((long)mebibytes << 20, "the memory limit");
    return this;
  }

  /** Leaves out these kinds of finding. */
  public Check ignore(String... kinds) {
    for (String kind : kinds)
      ignored.add(requireNonNull(kind, "a kind is null"));
    return this;
  }

  /** A file of accepted findings. */
  public Check accept(Path path) {
    accept = requireNonNull(path, "path is null");
    return this;
  }

  /** A folder in which to write each finding's script. */
  public Check save(Path path) {
    save = requireNonNull(path, "path is null");
    return this;
  }

  /** A JUnit report to write. */
  public Check junit(Path path) {
    junit = requireNonNull(path, "path is null");
    return this;
  }

  /** A SARIF report to write. */
  public Check sarif(Path path) {
    sarif = requireNonNull(path, "path is null");
    return this;
  }

  /** The root of the Java sources, for the paths in the SARIF report. */
  public Check sources(Path path) {
    sources = requireNonNull(path, "path is null");
    return this;
  }

  /** Searches, which may take a minute for each instance. A finding throws nothing. */
  public CheckReport run() {
    NativeLibraries.load();
    byte[][] settings = Text.list(Arrays.asList(load, chosenProfile(), atr, uid, accept, save, junit, sarif, sources));
    long[] limits = {commands, time, deadline, memoryLimit};
    int flags = flags() | (seed == null ? 0 : Native.SEEDED);
    Handle check = Handle.owning(Handle.Kind.CHECK,
                                 Native.newCheck(flags, seed == null ? 0 : seed, settings, limits, Text.list(scripts),
                                                 variables(), Text.list(ignored), chosenCoverage()));
    try {
      for (Scenario scenario : scenarios) {
        try (Card card = new Card(Native.checkScenario(check), null)) {
          scenario.run(card);
        }
      }
      return new CheckReport(check);
    } catch (Exception failure) {
      throw Tears.unchecked(failure);
    } finally {
      check.close();
    }
  }

  private static long limit(long value, String name) {
    if (value < 0) throw new IllegalArgumentException(name + " is negative");
    return value == 0 ? NONE : value;
  }

  @Override
  Check self() {
    return this;
  }
}
