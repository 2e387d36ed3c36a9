package odd;

import javacard.framework.APDU;
import javacard.framework.Applet;
import javacard.security.KeyBuilder;
import javacard.security.KoreanSEEDKey;
import javacardx.crypto.Cipher;

/** Encrypts its data with SEED. */
public class Seed extends Applet {
  private static final byte[] KEY = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};

  private final Cipher cipher = Cipher.getInstance(Cipher.ALG_KOREAN_SEED_ECB_NOPAD, false);
  private final KoreanSEEDKey key =
      (KoreanSEEDKey)KeyBuilder.buildKey(KeyBuilder.TYPE_KOREAN_SEED, KeyBuilder.LENGTH_KOREAN_SEED_128, false);

  public static void install(byte[] parameters, short offset, byte length) {
    new Seed().register();
  }

  @Override
  public void process(APDU apdu) {
    if (selectingApplet()) return;
    byte[] buffer = apdu.getBuffer();
    short length = apdu.setIncomingAndReceive();
    key.setKey(KEY, (short)0);
    cipher.init(key, Cipher.MODE_ENCRYPT);
    short start = apdu.getOffsetCdata();
    apdu.setOutgoingAndSend(start, cipher.doFinal(buffer, start, length, buffer, start));
  }
}
