package tessera;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.stream.Stream;

/**
 * The folders that hold the jar's native libraries, and converted applets. Each is named for a hash of its contents.
 */
final class Cache {
  private static final Duration LIFETIME = Duration.ofDays(30);
  private static final String HASH = "\\p{XDigit}{32}";

  private Cache() {}

  /** The folder of one build of Tessera, which can be written. */
  static Path open(String hash) throws IOException {
    String chosen = Settings.get("tessera.cache");
    if (chosen != null) return open(Paths.get(chosen).toAbsolutePath(), hash);
    String usual = System.getenv("XDG_CACHE_HOME");
    Path parent =
        usual == null || usual.isEmpty() ? Paths.get(System.getProperty("user.home"), ".cache") : Paths.get(usual);
    try {
      if (parent.isAbsolute()) return open(parent.resolve("tessera"), hash);
    } catch (IOException unwritable) {
      // A container's user often has no home. A fixed name in a shared folder would let others plant a library.
    }
    Path own = Files.createTempDirectory("tessera");
    Runtime.getRuntime().addShutdownHook(new Thread(() -> delete(own)));
    return own;
  }

  private static Path open(Path root, String hash) throws IOException {
    Path folder = root.resolve("runtime-" + hash);
    if (!Files.isDirectory(folder)) {
      Files.createDirectories(folder,
                              PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    }
    markUsed(folder);
    if (!Files.isWritable(folder)) throw new IOException(folder + " cannot be written");
    deleteUnused(root, "runtime-" + HASH);
    deleteUnused(folder, HASH);
    return folder;
  }

  static void markUsed(Path folder) throws IOException {
    Files.setLastModifiedTime(folder, FileTime.from(Instant.now()));
  }

  private static void deleteUnused(Path parent, String namePattern) {
    Instant limit = Instant.now().minus(LIFETIME);
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(parent)) {
      for (Path entry : entries) {
        if (!entry.getFileName().toString().matches(namePattern)) continue;
        if (Files.getLastModifiedTime(entry, LinkOption.NOFOLLOW_LINKS).toInstant().isBefore(limit)) delete(entry);
      }
    } catch (IOException raced) {
      // Another JVM is doing the same.
    }
  }

  private static void delete(Path folder) {
    try (Stream<Path> all = Files.walk(folder)) {
      all.sorted(Comparator.reverseOrder()).forEach(path -> path.toFile().delete());
    } catch (IOException | UncheckedIOException raced) {
      // Another JVM is doing the same.
    }
  }
}
