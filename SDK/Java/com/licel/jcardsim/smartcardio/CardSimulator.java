package com.licel.jcardsim.smartcardio;

import com.licel.jcardsim.base.SimulatorRuntime;
import com.licel.jcardsim.io.JavaxSmartCardInterface;
import javax.smartcardio.CardTerminal;
import tessera.smartcardio.Reader;

/** A simulator that can be put in a terminal of {@link CardTerminalSimulator}. */
public class CardSimulator extends JavaxSmartCardInterface {
  private Reader reader;

  /** A card of its own. */
  public CardSimulator() {}

  /** It empties the runtime's card. */
  public CardSimulator(SimulatorRuntime runtime) {
    super(runtime);
  }

  /** Takes the card out of its terminal, and puts it in that one unless that is null. */
  public synchronized void assignToTerminal(CardTerminal terminal) {
    if (terminal != null && !(terminal instanceof Reader))
      throw new IllegalArgumentException(terminal + " is not one of CardTerminalSimulator's");
    if (terminal == getAssignedCardTerminal()) return;
    if (getAssignedCardTerminal() != null) reader.remove();
    reader = (Reader)terminal;
    if (reader != null) reader.insert(card(), this::transmitCommand);
  }

  /** Null if it is in none. */
  public synchronized CardTerminal getAssignedCardTerminal() {
    return reader != null && reader.holds(card()) ? reader : null;
  }
}
