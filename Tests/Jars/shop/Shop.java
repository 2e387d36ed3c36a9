package shop;

import bank.Account;
import javacard.framework.APDU;
import javacard.framework.Applet;
import javacard.framework.ISO7816;
import javacard.framework.JCSystem;
import javacard.framework.Util;

/** Charges P1 to the bank, and answers its balance. With a P1 of 0, it reads an array that is the bank's. */
public class Shop extends Applet {
  private static final byte[] BANK = {(byte)0xF0, 0, 0, 0, 0x0B, 1};

  public static void install(byte[] parameters, short offset, byte length) {
    new Shop().register();
  }

  @Override
  public void process(APDU apdu) {
    if (selectingApplet()) return;
    byte[] buffer = apdu.getBuffer();
    Account account = (Account)JCSystem.getAppletShareableInterfaceObject(
        JCSystem.lookupAID(BANK, (short)0, (byte)BANK.length), (byte)0);
    short answer =
        buffer[ISO7816.OFFSET_P1] == 0 ? account.statement()[0] : account.withdraw(buffer[ISO7816.OFFSET_P1]);
    apdu.setOutgoingAndSend((short)0, Util.setShort(buffer, (short)0, answer));
  }
}
