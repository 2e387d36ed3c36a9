package tessera;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Properties;
import java.util.regex.Pattern;

/** Unpacks the jar's native libraries, and loads them. Any number of JVMs may do that at once. */
final class NativeLibraries {
  private static final String BRIDGE = "libtessera-jni.so";

  private static volatile Path folder;

  private NativeLibraries() {}

  /** Returns their folder. It is no static initializer, since one that has failed cannot say why a second time. */
  static Path load() {
    if (isUnpacked()) return folder;
    synchronized (NativeLibraries.class) {
      if (!isUnpacked()) folder = unpackAndLoad();
      return folder;
    }
  }

  /** A converted file is named for its package, and its folder would tell the user nothing. */
  static String withoutCachePaths(String message) {
    return message.replaceAll(Pattern.quote(folder + "/") + "\\p{XDigit}{32}/", "");
  }

  /** The worker and the samples are read later, and a clean-up may have emptied the cache meanwhile. */
  private static boolean isUnpacked() {
    return folder != null && folder.resolve("tessera-worker").toFile().exists();
  }

  private static Path unpackAndLoad() {
    Path target;
    Properties contents = new Properties();
    try {
      try (InputStream index = open("contents.properties")) {
        contents.load(index);
      }
      String system = System.getProperty("os.name") + " on " + System.getProperty("os.arch");
      if (!system.equals(contents.getProperty("system"))) throw unsupported(contents, "and this is " + system, null);
      target = folder != null ? Files.createDirectories(folder) : Cache.open(contents.getProperty("hash"));
      for (String key : contents.stringPropertyNames()) {
        if (key.startsWith("size."))
          unpack(key.substring("size.".length()), Long.parseLong(contents.getProperty(key)), target);
      }
      if (folder != null) return target;
      // A JVM gives a library to only one class loader, and a build tool's daemon may have several that need it.
      Path own = copy(BRIDGE, target);
      try {
        System.load(own.toString());
      } finally {
        Files.delete(own);
      }
    } catch (IOException error) {
      throw new TesseraException("unsupportedSystem",
                                 "Tessera cannot unpack its libraries (" + error +
                                     "), so name another folder with -Dtessera.cache=FOLDER",
                                 error);
    } catch (UnsatisfiedLinkError error) {
      String cause = String.valueOf(error.getMessage());
      if (cause.contains("failed to map segment")) {
        throw new TesseraException(
            "unsupportedSystem",
            "Tessera's cache is in a folder from which no code may run, so name another with -Dtessera.cache=FOLDER",
            error);
      }
      throw unsupported(contents, "and this system's loader says: " + cause, error);
    }
    return target;
  }

  private static TesseraException unsupported(Properties contents, String clause, Throwable cause) {
    String needs = contents.getProperty("system") + " with glibc " + contents.getProperty("glibc") + " or later";
    return new TesseraException("unsupportedSystem", "this build of Tessera needs " + needs + ", " + clause, cause);
  }

  /** A file gets its name only once it is whole. If two JVMs write it, they write the same bytes. */
  private static void unpack(String name, long size, Path target) throws IOException {
    Path file = target.resolve(name);
    if (file.toFile().length() != size) Files.move(copy(name, target), file, ATOMIC_MOVE);
  }

  /** Gives it a name that no other file has. */
  private static Path copy(String name, Path target) throws IOException {
    Path copy = Files.createTempFile(
        target, name, ".part", PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    try (InputStream input = open(name); FileChannel output = FileChannel.open(copy, StandardOpenOption.WRITE)) {
      output.transferFrom(Channels.newChannel(input), 0, Long.MAX_VALUE);
      // After a crash of the system, a file of the right size must have the right bytes.
      if (!name.equals(BRIDGE)) output.force(false);
    } catch (IOException error) {
      Files.delete(copy);
      throw error;
    }
    return copy;
  }

  private static InputStream open(String name) throws IOException {
    InputStream input = NativeLibraries.class.getResourceAsStream("/tessera/native/" + name);
    if (input == null) throw new IOException("the jar lacks tessera/native/" + name);
    return input;
  }
}
