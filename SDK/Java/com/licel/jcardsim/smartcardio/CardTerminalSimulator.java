package com.licel.jcardsim.smartcardio;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import javax.smartcardio.CardTerminal;
import javax.smartcardio.CardTerminals;
import tessera.smartcardio.Reader;
import tessera.smartcardio.Readers;
import tessera.smartcardio.TesseraProvider;

/** Terminals for {@link CardSimulator}s. As on jCardSim, their channels never send GET RESPONSE. */
public final class CardTerminalSimulator {
  private static final String USUAL_NAME = "jCardSim.Terminal";

  private CardTerminalSimulator() {}

  /** A new terminal that holds the card. */
  public static CardTerminal terminal(CardSimulator cardSimulator) {
    return terminal(cardSimulator, USUAL_NAME);
  }

  /** The same, with that name. */
  public static CardTerminal terminal(CardSimulator cardSimulator, String name) {
    CardTerminal terminal = readers(name).get(0);
    cardSimulator.assignToTerminal(terminal);
    return terminal;
  }

  /** An empty terminal for each name. */
  public static CardTerminals terminals(String... names) {
    return new Readers(readers(names));
  }

  private static List<Reader> readers(String... names) {
    if (new HashSet<>(Arrays.asList(names)).size() < names.length)
      throw new IllegalArgumentException("two terminals have one name");
    List<Reader> readers = new ArrayList<>();
    for (String name : names)
      readers.add(new Reader(name, false));
    return readers;
  }

  /** Provides the factory "CardTerminalSimulator". Its parameter is a terminal's name, an array of them, or null. */
  public static final class SecurityProvider extends TesseraProvider {
    private static final long serialVersionUID = 1L;

    /** It need not be registered, if {@code getInstance} is given it. */
    public SecurityProvider() {
      super("CardTerminalSimulator",
            names
            -> names instanceof String[] ? readers((String[])names)
                                         : readers(names == null ? USUAL_NAME : names.toString()));
    }
  }
}
