package tessera.junit;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import javax.smartcardio.CardChannel;
import javax.smartcardio.CardException;
import javax.smartcardio.CardTerminal;
import javax.smartcardio.TerminalFactory;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.opentest4j.TestAbortedException;
import tessera.Card;
import tessera.Seeds;

/**
 * The card of one run of a test: a simulated one, or the chip in a PC/SC reader. It is made when it is first asked
 * for.
 */
final class TestCard {
  /** There is only one chip, so tests that run in parallel take turns. */
  private static final Semaphore CHIP = new Semaphore(1);

  private final String testId;
  private final Supplier<Card> fork;
  private final Seeds.Series series;
  private Card card;
  private CardTerminal terminal;
  private boolean hasChip;

  TestCard(String testId, Supplier<Card> fork) {
    this.testId = testId;
    this.fork = fork;
    series = Seeds.series(testId);
  }

  /** Null unless the tests are to run on a chip. */
  static String readerName() {
    String name = System.getProperty("tessera.reader", "");
    return name.isEmpty() ? null : name;
  }

  static Card skip() {
    throw new TestAbortedException("it needs a simulated card, and tessera.reader names a chip");
  }

  static boolean isView(Class<?> type) {
    return type == Card.class || type == CardTerminal.class || type == CardChannel.class;
  }

  /** A card that is no test's own, as that type. */
  static Object view(Card card, Class<?> type) throws CardException {
    return type == Card.class ? card : view(card.terminal(), type);
  }

  /** In place of a fork. */
  void use(Card card) {
    this.card = card;
  }

  Object view(Class<?> type) {
    if (readerName() == null && card == null) card = fork.get();
    if (type == Card.class) return card;
    try {
      if (terminal == null) terminal = card != null ? card.terminal() : takeChip(readerName());
      return view(terminal, type);
    } catch (CardException error) {
      throw new ExtensionConfigurationException("cannot connect to the card: " + error.getMessage(), error);
    }
  }

  /** The name is that of the test's method, with its class. */
  void finish(Optional<Throwable> failure, String name) throws CardException, IOException {
    series.close();
    try {
      if (hasChip && terminal != null) terminal.connect("*").disconnect(true);
      if (card != null && card.isOpen()) {
        failure.ifPresent(card::explain);
        saveScript(name);
      }
    } finally {
      if (hasChip) CHIP.release();
      if (card != null) card.close();
    }
  }

  private static Object view(CardTerminal terminal, Class<?> type) throws CardException {
    return type == CardTerminal.class ? terminal : terminal.connect("*").getBasicChannel();
  }

  private CardTerminal takeChip(String name) throws CardException {
    if (!hasChip) CHIP.acquireUninterruptibly();
    hasChip = true;
    List<String> names = new ArrayList<>();
    for (CardTerminal reader : TerminalFactory.getDefault().terminals().list()) {
      if (reader.getName().contains(name)) return reader;
      names.add(reader.getName());
    }
    throw new CardException("no PC/SC reader has \"" + name + "\" in its name, and the readers are " + names);
  }

  /** A torn card has none, since it only repeats a scenario. */
  private void saveScript(String name) throws IOException {
    String folder = System.getProperty("tessera.scripts", "");
    if (folder.isEmpty() || card.tear().isPresent()) return;
    Path parent = Paths.get(folder);
    if (!Files.isDirectory(parent)) Files.createDirectories(parent);
    // One method may run several times.
    card.writeTrace(parent.resolve(String.format("%s-%08x.apdu", name.replaceAll("[^\\w.]", "_"), testId.hashCode())));
  }
}
