package tessera;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.JarURLConnection;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.UnaryOperator;

/**
 * An applet's class, converted for a card together with its package and the packages that it uses.
 *
 * <p>The files are for tests: their AIDs are made up, and they have names and source lines. They are kept in Tessera's
 * cache, and converted again only when a class has changed.
 */
public final class CapFile {
  /** It starts the AID of each package. */
  static final String MADE_UP_RID = "F054455353";

  private static final ClassValue<AtomicReference<CapFile>> KNOWN = new ClassValue<AtomicReference<CapFile>>() {
    @Override
    protected AtomicReference<CapFile> computeValue(Class<?> applet) {
      return new AtomicReference<>();
    }
  };

  private final String moduleAid;
  private final Set<String> classNames;
  /** In the order of loading, so the applet's own is last. */
  private final List<Path> files = new ArrayList<>();

  private CapFile(Class<?> applet) {
    Path cache = NativeLibraries.load();
    ClassLoader loader = applet.getClassLoader() == null ? ClassLoader.getSystemClassLoader() : applet.getClassLoader();
    UnaryOperator<byte[]> locator = name -> Text.optional(String.join("\n", locate(Text.decode(name), loader)));
    List<String> lines = Text.lines(
        LargeStack.run(() -> Native.convertClass(Text.optional(applet.getName()), locator, Text.optional(cache))));
    moduleAid = valuesOf("module ", lines).get(0);
    classNames = Collections.unmodifiableSet(new LinkedHashSet<>(valuesOf("class ", lines)));
    for (String file : valuesOf("file ", lines))
      files.add(cache.resolve(file));
    try {
      Cache.markUsed(path().getParent());
    } catch (IOException error) {
      throw new UncheckedIOException(error);
    }
  }

  /**
   * Converts the class as its loader has it on disk. None of its code runs in this JVM.
   *
   * @throws TesseraException with the code "conversionFailed", and a line for each thing that Java Card lacks
   */
  public static CapFile of(Class<?> applet) {
    AtomicReference<CapFile> known = KNOWN.get(requireNonNull(applet, "the applet's class is null"));
    synchronized (known) {
      // A clean-up may have emptied the cache meanwhile.
      if (known.get() == null || !known.get().path().toFile().exists()) known.set(new CapFile(applet));
      return known.get();
    }
  }

  /** The file that has the applet. */
  public Path path() {
    return files.get(files.size() - 1);
  }

  /** The files of the packages that it uses, in the order of loading. */
  public List<Path> libraries() {
    return Collections.unmodifiableList(files.subList(0, files.size() - 1));
  }

  /** The applet's AID in its file, from which GlobalPlatform's INSTALL makes instances. */
  public String moduleAid() {
    return moduleAid;
  }

  /** The classes that are in the files. */
  public Set<String> classNames() {
    return classNames;
  }

  /** What loads the files, and makes one instance. */
  String instance(String aid, byte[] parameters) {
    StringBuilder name = new StringBuilder(path().toString());
    for (Path library : libraries())
      name.append(",library=").append(library.getFileName());
    name.append(",module=")
        .append(moduleAid)
        .append(",aid=")
        .append(Hex.format(Hex.parse(requireNonNull(aid, "aid is null"))));
    return name.append(",params=").append(Hex.format(requireNonNull(parameters, "the parameters are null"))).toString();
  }

  /**
   * The folders and jars that have a class or its package. A jar need not list its folders, so the class counts too.
   */
  private static Set<String> locate(String className, ClassLoader loader) {
    String folder = className.substring(0, className.lastIndexOf('/') + 1);
    Set<String> homes = new LinkedHashSet<>();
    try {
      for (String resource : new String[] {folder, className + ".class"}) {
        for (URL url : Collections.list(loader.getResources(resource))) {
          Path home = home(url, resource);
          if (home != null) homes.add(home.toString());
        }
      }
    } catch (IOException | URISyntaxException error) {
      throw new TesseraException("unreadableFile", "cannot find " + className + " on the class path: " + error, error);
    }
    return homes;
  }

  private static List<String> valuesOf(String start, List<String> lines) {
    return lines.stream()
        .filter(line -> line.startsWith(start))
        .map(line -> line.substring(start.length()))
        .collect(toList());
  }

  /** Null if the resource is in no file of its own, and in no jar that is one. */
  private static Path home(URL url, String resource) throws IOException, URISyntaxException {
    if (url.getProtocol().equals("jar")) {
      URL jar = ((JarURLConnection)url.openConnection()).getJarFileURL();
      return jar.getProtocol().equals("file") && Files.isRegularFile(Paths.get(jar.toURI())) ? Paths.get(jar.toURI())
                                                                                             : null;
    }
    if (!url.getProtocol().equals("file")) return null;
    Path home = Paths.get(url.toURI());
    for (int depth = resource.isEmpty() ? 0 : resource.split("/").length; depth > 0; depth--)
      home = home.getParent();
    return home;
  }
}
