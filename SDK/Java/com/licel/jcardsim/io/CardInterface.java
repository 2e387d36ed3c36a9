package com.licel.jcardsim.io;

/** What a reader can do with a card. */
public interface CardInterface {
  /** Resets the card. */
  void reset();

  /** That of the interface in use. */
  byte[] getATR();

  /** Sends a command exactly as given, and returns the data and the status word. */
  byte[] transmitCommand(byte[] command);
}
