package tessera;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The system properties that apply to every card which does not say otherwise. */
final class Settings {
  /** By the value of the property. */
  private static final Map<String, Coverage> COVERAGES = new ConcurrentHashMap<>();

  private Settings() {}

  /** Null if it is not set. Build tools pass an empty one for that. */
  static String get(String property) {
    String value = System.getProperty(property, "");
    return value.isEmpty() ? null : value;
  }

  /** Null unless {@code tessera.coverage} is set. It is written when the JVM ends. */
  static Coverage coverage() {
    String pattern = get("tessera.coverage");
    return pattern == null ? null : COVERAGES.computeIfAbsent(pattern, Settings::startCoverage);
  }

  private static Coverage startCoverage(String pattern) {
    Path file;
    Path sources = get("tessera.sources") == null ? null : Paths.get(get("tessera.sources"));
    Coverage coverage = new Coverage(sources);
    try {
      // Java 8 has no other quick way to its own ID.
      String process = Files.readSymbolicLink(Paths.get("/proc/self")).toString();
      file = Paths.get(pattern.replace("%p", process)).toAbsolutePath();
      if (!Files.isDirectory(file.getParent())) Files.createDirectories(file.getParent());
    } catch (IOException error) {
      throw new UncheckedIOException("tessera.coverage names a folder that cannot be made", error);
    }
    // A file that cannot be written is told of now, since nobody hears of it at the end.
    coverage.write(file);
    Runtime.getRuntime().addShutdownHook(new Thread(() -> coverage.write(file)));
    return coverage;
  }
}
