package bank;

import javacard.framework.Shareable;

public interface Account extends Shareable {
  short withdraw(byte amount);

  byte[] statement();
}
