package odd;

import javacard.framework.APDU;
import javacard.framework.Applet;

/** It runs on jCardSim, and on no chip. */
public class Chatty extends Applet {
  public static void install(byte[] parameters, short offset, byte length) {
    new Chatty().register();
  }

  @Override
  public void process(APDU apdu) {
    System.out.println("a command");
  }
}
