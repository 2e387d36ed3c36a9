package tessera.smartcardio;

import java.security.InvalidParameterException;
import java.security.Provider;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import javax.smartcardio.CardTerminals;
import javax.smartcardio.TerminalFactorySpi;
import tessera.Card;

/**
 * Provides the terminal factory "Tessera". Its parameter is a {@link Card}, or an array of them with a reader for each.
 *
 * <pre>{@code
 * TerminalFactory.getInstance("Tessera", card, new TesseraProvider())
 * }</pre>
 */
public class TesseraProvider extends Provider {
  private static final long serialVersionUID = 1L;

  /** It need not be registered, if {@code getInstance} is given it. */
  public TesseraProvider() {
    this("Tessera", TesseraProvider::readersOf);
  }

  /** A provider and a factory of another name, whose readers the function makes from the factory's parameter. */
  @SuppressWarnings("deprecation") // Java 8 has only this constructor.
  protected TesseraProvider(String name, Function<Object, List<Reader>> makeReaders) {
    super(name, 1.0, "Simulated cards, in readers of their own");
    putService(new Service(this, "TerminalFactory", name, TerminalFactorySpi.class.getName(), null, null) {
      @Override
      public Object newInstance(Object parameter) {
        List<Reader> readers = makeReaders.apply(parameter);
        return new TerminalFactorySpi() {
          @Override
          protected CardTerminals engineTerminals() {
            return new Readers(readers);
          }
        };
      }
    });
  }

  private static List<Reader> readersOf(Object parameter) {
    if (!(parameter instanceof Card || parameter instanceof Card[])) {
      throw new InvalidParameterException("the factory's parameter is a tessera.Card or an array of them, not " +
                                          parameter);
    }
    List<Reader> readers = new ArrayList<>();
    for (Card card : parameter instanceof Card ? new Card[] {(Card)parameter} : (Card[])parameter) {
      Reader reader = new Reader("Tessera " + readers.size());
      reader.insert(card);
      readers.add(reader);
    }
    return readers;
  }
}
