package applet;

import javacard.framework.APDU;
import javacard.framework.Applet;
import javacard.framework.ISO7816;
import javacard.framework.ISOException;
import javacard.framework.JCSystem;
import javacard.framework.OwnerPIN;
import javacard.framework.Util;

/** An applet with a PIN and a counter. Its fields outlast the power, and every object is made in install. */
public class MyApplet extends Applet {
  // Each of these is a class byte and an instruction.
  private static final short VERIFY = 0x0020;
  private static final short ADD = (short)0x8001;
  private static final short GET_DATA = (short)0x80CA;

  private static final short SW_TRIES_LEFT = 0x63C0;
  private static final short SW_BLOCKED = 0x6983;
  private static final byte PIN_TRIES = 3;
  private static final byte PIN_MAX = 8;

  private final OwnerPIN pin = new OwnerPIN(PIN_TRIES, PIN_MAX);
  private short count;
  private short total;

  /** The parameters are the instance's AID, its privileges and the PIN, each after its length. */
  public static void install(byte[] parameters, short offset, byte length) {
    short privileges = (short)(offset + 1 + parameters[offset]);
    short data = (short)(privileges + 1 + parameters[privileges]);
    MyApplet applet = new MyApplet();
    applet.pin.update(parameters, (short)(data + 1), parameters[data]);
    applet.register(parameters, (short)(offset + 1), parameters[offset]);
  }

  @Override
  public void deselect() {
    pin.reset();
  }

  @Override
  public void process(APDU apdu) {
    if (selectingApplet()) return;
    byte[] buffer = apdu.getBuffer();
    // The low two bits of the class byte name a logical channel.
    byte plainClass = (byte)(buffer[ISO7816.OFFSET_CLA] & 0xFC);
    switch (Util.makeShort(plainClass, buffer[ISO7816.OFFSET_INS])) {
    case VERIFY: verify(apdu); break;
    case ADD: add(apdu); break;
    case GET_DATA: sendData(apdu); break;
    default: ISOException.throwIt(ISO7816.SW_INS_NOT_SUPPORTED);
    }
  }

  /** OwnerPIN spends the try before it compares, so cutting the power gains nothing. */
  private void verify(APDU apdu) {
    if (pin.getTriesRemaining() == 0) ISOException.throwIt(SW_BLOCKED);
    short length = apdu.setIncomingAndReceive();
    if (length > PIN_MAX) ISOException.throwIt(ISO7816.SW_WRONG_LENGTH);
    if (!pin.check(apdu.getBuffer(), ISO7816.OFFSET_CDATA, (byte)length)) {
      ISOException.throwIt((short)(SW_TRIES_LEFT | pin.getTriesRemaining()));
    }
  }

  /** The two fields change together or not at all. */
  private void add(APDU apdu) {
    if (!pin.isValidated()) ISOException.throwIt(ISO7816.SW_SECURITY_STATUS_NOT_SATISFIED);
    if (apdu.setIncomingAndReceive() != 1) ISOException.throwIt(ISO7816.SW_WRONG_LENGTH);
    byte[] buffer = apdu.getBuffer();
    short newCount = (short)(count + 1);
    short newTotal = (short)(total + (buffer[ISO7816.OFFSET_CDATA] & 0xFF));
    // A short turns negative after 32,767.
    if (newCount < 0 || newTotal < 0) ISOException.throwIt(ISO7816.SW_CONDITIONS_NOT_SATISFIED);

    JCSystem.beginTransaction();
    count = newCount;
    total = newTotal;
    JCSystem.commitTransaction();
    apdu.setOutgoingAndSend((short)0, Util.setShort(buffer, (short)0, total));
  }

  private void sendData(APDU apdu) {
    byte[] buffer = apdu.getBuffer();
    short length = Util.setShort(buffer, (short)0, count);
    length = Util.setShort(buffer, length, total);
    apdu.setOutgoingAndSend((short)0, length);
  }
}
