package com.licel.jcardsim.io;

import java.util.Properties;

/** Makes a simulator from properties. */
public class CAD {
  /** These three are the values of {@code com.licel.jcardsim.terminal.type}. */
  public static final byte INTERNAL = 0;
  public static final byte RMI = 1;
  public static final byte JAVAX_SMARTCARDIO = 2;

  private final CardInterface cardInterface;

  /** Both local types give a {@link JavaxSmartCardInterface}. */
  public CAD(Properties properties) {
    String type = properties.getProperty("com.licel.jcardsim.terminal.type", "0").trim();
    if (!type.equals("" + INTERNAL) && !type.equals("" + JAVAX_SMARTCARDIO)) {
      throw new IllegalArgumentException("the terminal type is 0 or 2, not " + type +
                                         "; for a card in another process, use tessera pcsc");
    }
    cardInterface = new JavaxSmartCardInterface(properties);
  }

  /** It is the same each time. */
  public CardInterface getCardInterface() {
    return cardInterface;
  }
}
