package tessera.smartcardio;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;
import javax.smartcardio.CardException;
import javax.smartcardio.CardNotPresentException;
import javax.smartcardio.CardTerminal;
import tessera.Card;

/** A reader, into which a test puts a card. */
public final class Reader extends CardTerminal {
  /** A card does not tell its reader that it has left, so whoever waits must look. */
  private static final long POLLING_MILLISECONDS = 2;

  private final String name;
  private final boolean completesReplies;
  private Card card;
  private UnaryOperator<byte[]> link;
  private Connection connection;
  /** Whether a connection has turned the card to its contactless interface. */
  private boolean hasTurnedCard;
  private boolean wasPresent;
  /** How often a card has come or gone. */
  private long changeCount;

  /** An empty one. Like the JDK's, its channels answer 61xx with GET RESPONSE, and repeat a command after 6Cxx. */
  public Reader(String name) {
    this(name, true);
  }

  /** The same, but unless {@code completesReplies} is true, its channels pass those status words on. */
  public Reader(String name, boolean completesReplies) {
    this.name = requireNonNull(name, "name is null");
    this.completesReplies = completesReplies;
  }

  /** Puts a card in, in place of any other. The card is not reset. */
  public void insert(Card card) {
    insert(requireNonNull(card, "card is null"), card::transmit);
  }

  /** The same, with a function that carries each command to the card, and its reply back. */
  public synchronized void insert(Card card, UnaryOperator<byte[]> link) {
    requireNonNull(card, "card is null");
    this.link = requireNonNull(link, "link is null");
    remove();
    card.setPresent(true);
    this.card = card;
    isCardPresent();
  }

  /** Takes the card out, if there is one. It loses its power. */
  public synchronized void remove() {
    if (isCardPresent()) {
      card.setPresent(false);
      card.setPresent(true);
    }
    card = null;
    hasTurnedCard = false;
    isCardPresent();
  }

  /** Whether that card was put in last, and has not been taken out. */
  public synchronized boolean holds(Card card) {
    return this.card == card;
  }

  @Override
  public String getName() {
    return name;
  }

  /** "T=CL" also turns the card to its contactless interface, for that connection. That resets it. */
  @Override
  public synchronized javax.smartcardio.Card connect(String protocol) throws CardException {
    String wanted = requireNonNull(protocol, "protocol is null").toUpperCase(Locale.ROOT);
    if (!wanted.matches("\\*|T=0|T=1|T=CL")) throw new IllegalArgumentException("there is no protocol " + protocol);
    if (!isCardPresent()) throw new CardNotPresentException("there is no card in " + name);
    boolean isNew = connection == null || !connection.isOpen();
    if (isNew && (wanted.equals("T=CL") ? !card.isContactless() : hasTurnedCard)) {
      hasTurnedCard = wanted.equals("T=CL");
      card.setContactless(hasTurnedCard);
      card.reset();
    }
    if (wanted.equals("T=CL") && !card.isContactless())
      throw new CardException("the card is connected already, by its contacts");
    List<String> offered = card.protocols();
    String chosen = wanted.matches("T=[01]") ? wanted : offered.contains("T=1") ? "T=1" : "T=0";
    if (!offered.contains(chosen))
      throw new CardException("the card's ATR offers " + String.join(" and ", offered) + ", and not " + chosen);
    if (isNew) connection = new Connection(this, card, link, chosen, completesReplies);
    if (wanted.matches("T=[01]") && !wanted.equals(connection.getProtocol())) {
      throw new CardException("the card is connected already, with " + connection.getProtocol());
    }
    return connection;
  }

  @Override
  public synchronized boolean isCardPresent() {
    boolean isPresent = card != null && card.isOpen() && card.isPresent();
    if (isPresent != wasPresent) changeCount++;
    wasPresent = isPresent;
    if (!isPresent && connection != null) connection.noteRemoval();
    return isPresent;
  }

  @Override
  public boolean waitForCardPresent(long timeout) throws CardException {
    return await(this::isCardPresent, timeout);
  }

  @Override
  public boolean waitForCardAbsent(long timeout) throws CardException {
    return await(() -> !isCardPresent(), timeout);
  }

  @Override
  public String toString() {
    return "terminal " + name;
  }

  /** It is odd while a card is present. */
  synchronized long changeCount() {
    isCardPresent();
    return changeCount;
  }

  /** The timeout is in milliseconds, and 0 is none. */
  static boolean await(BooleanSupplier condition, long timeout) throws CardException {
    if (timeout < 0) throw new IllegalArgumentException("the timeout is negative");
    long start = System.nanoTime();
    while (!condition.getAsBoolean()) {
      if (timeout > 0 && TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start) >= timeout) return false;
      try {
        Thread.sleep(POLLING_MILLISECONDS);
      } catch (InterruptedException interruption) {
        Thread.currentThread().interrupt();
        throw new CardException("the wait was interrupted", interruption);
      }
    }
    return true;
  }
}
