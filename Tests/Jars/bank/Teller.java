package bank;

import javacard.framework.APDU;
import javacard.framework.Applet;
import javacard.framework.Util;
import javacard.security.RandomData;

/**
 * A second applet of the package, which the first does not use. It answers the count of installs, and four random
 * bytes.
 */
public class Teller extends Applet {
  private final RandomData random = RandomData.getInstance(RandomData.ALG_SECURE_RANDOM);

  public static void install(byte[] parameters, short offset, byte length) {
    Bank.installs++;
    new Teller().register();
  }

  @Override
  public void process(APDU apdu) {
    if (selectingApplet()) return;
    random.generateData(apdu.getBuffer(), Util.setShort(apdu.getBuffer(), (short)0, Bank.installs), (short)4);
    apdu.setOutgoingAndSend((short)0, (short)6);
  }
}
