package tessera;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;

/** How to make a card. It reads no file until {@link #build}, which may be called any number of times. */
public final class CardBuilder extends ChipOptions<CardBuilder> {
  private final List<Supplier<String>> loads = new ArrayList<>();
  private Path image;
  private boolean isIsolated = true;
  private boolean isTraced;
  private boolean isTimed;

  CardBuilder() {}

  private CardBuilder(CardBuilder other) {
    super(other);
    loads.addAll(other.loads);
    image = other.image;
    isIsolated = other.isIsolated;
    isTraced = other.isTraced;
    isTimed = other.isTimed;
  }

  /** Installs a sample such as "badge", or the plugin, CAP file or product at that path. */
  public CardBuilder load(String name) {
    requireNonNull(name, "what to load is null");
    loads.add(() -> name);
    return this;
  }

  /** Installs a plugin, a CAP file or a product. */
  public CardBuilder load(Path file) {
    return load(requireNonNull(file, "what to load is null").toAbsolutePath().toString());
  }

  /** Converts an applet's class as {@link CapFile} does, and installs an instance with no parameters. */
  public CardBuilder install(Class<?> applet, String aid) {
    return install(applet, aid, new byte[0]);
  }

  /** The same with the applet's own parameters. Its {@code install} gets them after the AID and the privileges. */
  public CardBuilder install(Class<?> applet, String aid, byte[] parameters) {
    requireNonNull(applet, "the applet's class is null");
    requireNonNull(aid, "aid is null");
    byte[] copy = requireNonNull(parameters, "the parameters are null").clone();
    loads.add(() -> CapFile.of(applet).instance(aid, copy));
    return this;
  }

  /** Opens a card image, which then gets every change. Of what is to be installed, only what it lacks is. */
  public CardBuilder image(Path image) {
    this.image = requireNonNull(image, "image is null");
    return this;
  }

  /** Whether shared libraries run in workers, as they do by default. Without those, a plugin's crash ends the JVM. */
  public CardBuilder isolated(boolean isIsolated) {
    this.isIsolated = isIsolated;
    return this;
  }

  /** Whether to start a trace before anything is installed. */
  public CardBuilder traced(boolean isTraced) {
    this.isTraced = isTraced;
    return this;
  }

  /** Whether to estimate each command's time on the profile's chip, in the card's forks and tears too. */
  public CardBuilder timed(boolean isTimed) {
    this.isTimed = isTimed;
    return this;
  }

  /** Another builder with the same options. */
  public CardBuilder copy() {
    return new CardBuilder(this);
  }

  /** Makes the card, with all that is to be installed. */
  public Card build() {
    NativeLibraries.load();
    List<String> names = new ArrayList<>();
    for (Supplier<String> load : loads)
      names.add(load.get());
    boolean isSeeded = seed != null || image == null;
    int flags = flags() | (isSeeded ? Native.SEEDED : 0) | (isIsolated ? Native.ISOLATED | Native.CRASH_FAILS : 0) |
                (isTraced ? Native.TRACED : 0) | (isTimed ? Native.TIMED : 0);
    long chosenSeed = seed != null ? seed : isSeeded ? Seeds.next() : 0;
    byte[][] settings = Text.list(Arrays.asList(chosenProfile(), atr, uid, image));
    return new Card(Native.newCard(flags, chosenSeed, settings, Text.list(names), variables(), chosenCoverage()), null);
  }

  @Override
  CardBuilder self() {
    return this;
  }
}
