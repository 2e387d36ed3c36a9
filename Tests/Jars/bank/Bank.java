package bank;

import javacard.framework.AID;
import javacard.framework.APDU;
import javacard.framework.Applet;
import javacard.framework.ISO7816;
import javacard.framework.ISOException;
import javacard.framework.JCSystem;
import javacard.framework.Shareable;
import javacard.framework.Util;
import javacardx.apdu.ExtendedLength;
import ledger.Sum;

/** Each instruction but the last two answers the balance and the number of payments. The parameters are the balance. */
public class Bank extends Applet implements Account, ExtendedLength {
  public static final byte READ = 0x00;
  public static final byte PAY = 0x02;
  public static final byte PAY_UNSAFELY = 0x04;
  public static final byte ABORT = 0x06;
  public static final byte DIVIDE = 0x08;
  public static final byte REFUSE = 0x0A;
  public static final byte RECURSE = 0x0C;
  public static final byte SHOW = 0x0E;
  public static final byte FILL = 0x10;

  /** Both applets of the package count here. */
  public static short installs;
  /** It is not final, but nothing on the card assigns it. */
  public static byte proprietaryClass = (byte)0x80;

  private short balance = 100;
  private short payments;
  private byte level;
  private boolean isFrozen;
  private final byte[] name = new byte[3];
  private final Clerk clerk = new Clerk();

  /** From Java 11 on, javac gives it no accessors. */
  private final class Clerk {
    private byte mood;

    private void pay(byte amount) {
      balance = Sum.of(balance, (short)-amount);
      count();
    }
  }

  public static void install(byte[] parameters, short offset, byte length) {
    short control = (short)(offset + 1 + parameters[offset]);
    short data = (short)(control + 1 + parameters[control]);
    Bank bank = new Bank();
    if (parameters[data] == 1) ISOException.throwIt(ISO7816.SW_WRONG_DATA);
    if (parameters[data] == 2) bank.balance = Util.getShort(parameters, (short)(data + 1));
    installs++;
    bank.register(parameters, (short)(offset + 1), parameters[offset]);
  }

  @Override
  public void process(APDU apdu) {
    if (selectingApplet()) return;
    byte[] buffer = apdu.getBuffer();
    byte amount = buffer[ISO7816.OFFSET_P1];
    switch (buffer[ISO7816.OFFSET_INS]) {
    case READ: break;
    case PAY: withdraw(amount); break;
    case PAY_UNSAFELY: clerk.pay(amount); break;
    case ABORT:
      JCSystem.beginTransaction();
      clerk.pay(amount);
      JCSystem.abortTransaction();
      break;
    case DIVIDE: balance = (short)(balance / amount); break;
    case REFUSE: ISOException.throwIt(ISO7816.SW_CONDITIONS_NOT_SATISFIED); break;
    case RECURSE: recurse(); break;
    case SHOW: show(apdu); return;
    case FILL: fill(apdu); return;
    default: ISOException.throwIt(ISO7816.SW_INS_NOT_SUPPORTED);
    }
    Util.setShort(buffer, (short)0, balance);
    apdu.setOutgoingAndSend((short)0, Util.setShort(buffer, (short)2, payments));
  }

  @Override
  public short withdraw(byte amount) {
    JCSystem.beginTransaction();
    clerk.pay(amount);
    JCSystem.commitTransaction();
    return balance;
  }

  @Override
  public byte[] statement() {
    return name;
  }

  @Override
  public Shareable getShareableInterfaceObject(AID client, byte parameter) {
    if (parameter == RECURSE) recurse();
    return this;
  }

  private void count() {
    payments++;
  }

  /** Each round goes through the API, and so takes native stack too. */
  private void recurse() {
    JCSystem.getAppletShareableInterfaceObject(JCSystem.getAID(), RECURSE);
  }

  /** The level as a short, so that its sign shows; and the other fields as bytes. */
  private void show(APDU apdu) {
    byte[] buffer = apdu.getBuffer();
    Util.setShort(buffer, (short)0, level);
    buffer[2] = isFrozen ? (byte)1 : (byte)0;
    buffer[3] = clerk.mood;
    buffer[4] = APDU.getProtocol();
    apdu.setOutgoingAndSend((short)0, Util.arrayCopyNonAtomic(name, (short)0, buffer, (short)5, (short)name.length));
  }

  /** Sends P1 times 100 zeros. */
  private void fill(APDU apdu) {
    byte[] buffer = apdu.getBuffer();
    byte hundreds = buffer[ISO7816.OFFSET_P1];
    Util.arrayFillNonAtomic(buffer, (short)0, (short)100, (byte)0);
    apdu.setOutgoing();
    apdu.setOutgoingLength((short)(100 * hundreds));
    for (byte count = 0; count < hundreds; count++)
      apdu.sendBytesLong(buffer, (short)0, (short)100);
  }
}
