// Package AID: F04349545901
package citypass;

import javacard.framework.*;
import javacard.security.*;
import org.globalplatform.GPSystem;
import org.globalplatform.SecureChannel;

/**
 * A transit card with a purse and books of tickets. The operator issues, loads and blocks it over the domain's secure
 * channel. The holder spends with a PIN. A gate takes a ticket with no PIN, as it would take a paper one.
 */
public final class CityPass extends Applet {
  private static final byte NONE = 0, PAY_NO_TRANSACTION = 1, TICKETS_AFTER_COMMIT = 2, LOG_NOT_ATOMIC = 3,
                            FARE_IN_THE_CLEAR = 4, STATUS_NOT_UNWRAPPED = 5, PIN_NOT_ENCRYPTED = 6,
                            BUY_WHEN_BLOCKED = 7, PIN_KEPT_ON_DESELECT = 8, OLD_PIN_SKIPPED = 9, CREDIT_OVERFLOW = 10,
                            PAY_NEGATIVE = 11, PRICE_WRAPS = 12, FARE_INDEX = 13, RIDE_UNDERFLOW = 14,
                            REPLY_USES_LE = 15;
  private static final byte FAULT = NONE;

  private static final byte CLA_ISO = 0x00, CLA_PLAIN = (byte)0x80, CLA_SECURE = (byte)0x84;
  private static final byte INS_VERIFY = 0x20, INS_CHANGE_PIN = 0x24, INS_SET_PIN = 0x2C, INS_CREDIT = 0x30,
                            INS_PAY = 0x32, INS_BUY = 0x34, INS_RIDE = 0x36, INS_INITIALIZE_UPDATE = 0x50,
                            INS_EXTERNAL_AUTHENTICATE = (byte)0x82, INS_READ_LOG = (byte)0xB2,
                            INS_GET_DATA = (byte)0xCA, INS_SET_FARE = (byte)0xDC, INS_ISSUE = (byte)0xE2,
                            INS_SET_STATUS = (byte)0xF0;
  private static final short SW_WRONG_PIN = 0x63C0, SW_PIN_BLOCKED = 0x6983, SW_NOT_FOUND = 0x6A88,
                             SW_NO_FUNDS = (short)0x9401, SW_OVER_LIMIT = (short)0x9402, SW_NO_TICKET = (short)0x9403;

  private static final byte BLANK = 0, ACTIVE = 1, BLOCKED = 2;
  private static final byte SIGNED = (byte)(SecureChannel.AUTHENTICATED | SecureChannel.C_MAC);
  private static final byte SECRET = (byte)(SIGNED | SecureChannel.C_DECRYPTION);
  private static final short DATA = ISO7816.OFFSET_CDATA;
  private static final short MAX_BALANCE = 30000, MAX_FARE = 5000, MAX_RIDES = 99, PRODUCTS = 4;
  private static final short ID_SIZE = 8, KEY_SIZE = 16, NAME_SIZE = 26, MAC_SIZE = 8;
  private static final byte PIN_MIN = 4, PIN_MAX = 8, PIN_TRIES = 3;
  // A record: counter (2), kind (1), product (1), amount or gate (2), balance (2).
  private static final short RECORD = 8, RECORDS = 4;

  private final OwnerPIN pin = new OwnerPIN(PIN_TRIES, PIN_MAX);
  private final AESKey receiptKey = (AESKey)KeyBuilder.buildKey(KeyBuilder.TYPE_AES, KeyBuilder.LENGTH_AES_128, false);
  private final Signature mac = Signature.getInstance(Signature.ALG_AES_MAC_128_NOPAD, false);
  private final byte[] cardId = new byte[ID_SIZE];
  private final byte[] name = new byte[NAME_SIZE];
  private final short[] fares = new short[PRODUCTS];
  private final byte[] rides = new byte[PRODUCTS];
  private final byte[] log = new byte[RECORD * RECORDS];
  private final byte[] work = JCSystem.makeTransientByteArray((short)32, JCSystem.CLEAR_ON_DESELECT);
  private byte state;
  private short nameLength, balance, counter;

  public static void install(byte[] parameters, short offset, byte length) {
    new CityPass().register(parameters, (short)(offset + 1), parameters[offset]);
  }

  public void deselect() {
    if (FAULT != PIN_KEPT_ON_DESELECT) pin.reset();
    GPSystem.getSecureChannel().resetSecurity();
  }

  public void process(APDU apdu) {
    if (selectingApplet()) return;
    byte[] buffer = apdu.getBuffer();
    byte cla = plainClass(buffer), ins = buffer[ISO7816.OFFSET_INS];
    if (cla == CLA_ISO) {
      switch (ins) {
      case ISO7816.INS_SELECT: ISOException.throwIt(ISO7816.SW_FILE_NOT_FOUND); return;
      case INS_VERIFY: verify(apdu); return;
      case INS_CHANGE_PIN: changePin(apdu); return;
      default: ISOException.throwIt(ISO7816.SW_INS_NOT_SUPPORTED);
      }
    }
    if (cla != CLA_PLAIN && cla != CLA_SECURE) ISOException.throwIt(ISO7816.SW_CLA_NOT_SUPPORTED);
    switch (ins) {
    case INS_INITIALIZE_UPDATE:
    case INS_EXTERNAL_AUTHENTICATE: openChannel(apdu); return;
    case INS_ISSUE: issue(apdu); return;
    case INS_SET_PIN: setPin(apdu); return;
    case INS_SET_FARE: setFare(apdu); return;
    case INS_CREDIT: credit(apdu); return;
    case INS_SET_STATUS: setStatus(apdu); return;
    default:
    }
    if (cla == CLA_SECURE) ISOException.throwIt(ISO7816.SW_SECURE_MESSAGING_NOT_SUPPORTED);
    switch (ins) {
    case INS_PAY: pay(apdu); return;
    case INS_BUY: buy(apdu); return;
    case INS_RIDE: ride(apdu); return;
    case INS_GET_DATA: getData(apdu); return;
    case INS_READ_LOG: readLog(apdu); return;
    default: ISOException.throwIt(ISO7816.SW_INS_NOT_SUPPORTED);
    }
  }

  // The operator's commands

  private void openChannel(APDU apdu) {
    byte[] buffer = apdu.getBuffer();
    // Replies to the operator have no data, and this applet does not protect them.
    if (buffer[ISO7816.OFFSET_INS] == INS_EXTERNAL_AUTHENTICATE && (buffer[ISO7816.OFFSET_P1] & 0x30) != 0) {
      ISOException.throwIt(ISO7816.SW_INCORRECT_P1P2);
    }
    short length = GPSystem.getSecureChannel().processSecurity(apdu);
    if (length > 0) apdu.setOutgoingAndSend(DATA, length);
  }

  /** Card number (8), receipt key (16), PIN length (1), PIN, holder's name. */
  private void issue(APDU apdu) {
    byte[] buffer = apdu.getBuffer();
    short length = receiveFromOperator(apdu, SECRET);
    requireParameters(buffer, (short)0);
    if (state != BLANK) ISOException.throwIt(ISO7816.SW_CONDITIONS_NOT_SATISFIED);
    if (length <= ID_SIZE + KEY_SIZE) ISOException.throwIt(ISO7816.SW_WRONG_LENGTH);
    short pinAt = DATA + ID_SIZE + KEY_SIZE + 1;
    short pinLength = (short)(buffer[(short)(pinAt - 1)] & 0xFF);
    short nameAt = (short)(pinAt + pinLength), size = (short)(DATA + length - nameAt);
    if (size < 1 || size > NAME_SIZE) ISOException.throwIt(ISO7816.SW_WRONG_LENGTH);
    requirePinFormat(buffer, pinAt, pinLength);
    JCSystem.beginTransaction();
    Util.arrayCopy(buffer, DATA, cardId, (short)0, ID_SIZE);
    receiptKey.setKey(buffer, (short)(DATA + ID_SIZE));
    pin.update(buffer, pinAt, (byte)pinLength);
    Util.arrayCopy(buffer, nameAt, name, (short)0, size);
    nameLength = size;
    state = ACTIVE;
    JCSystem.commitTransaction();
    Util.arrayFillNonAtomic(buffer, DATA, length, (byte)0);
  }

  private void setPin(APDU apdu) {
    byte[] buffer = apdu.getBuffer();
    short length = receiveFromOperator(apdu, FAULT == PIN_NOT_ENCRYPTED ? SIGNED : SECRET);
    requireParameters(buffer, (short)0);
    requireIssued();
    replacePin(buffer, DATA, length);
  }

  /** P2 is the product. A fare of 0 takes it off sale. */
  private void setFare(APDU apdu) {
    byte[] buffer = apdu.getBuffer();
    short length;
    if (FAULT == FARE_IN_THE_CLEAR && plainClass(buffer) != CLA_SECURE)
      length = receive(apdu);
    else
      length = receiveFromOperator(apdu, SIGNED);
    requireIssued();
    short product = Util.getShort(buffer, ISO7816.OFFSET_P1);
    if (product < 0 || (FAULT == FARE_INDEX ? product > PRODUCTS : product >= PRODUCTS)) {
      ISOException.throwIt(ISO7816.SW_INCORRECT_P1P2);
    }
    if (length != 2) ISOException.throwIt(ISO7816.SW_WRONG_LENGTH);
    short fare = Util.getShort(buffer, DATA);
    if (fare < 0 || fare > MAX_FARE) ISOException.throwIt(ISO7816.SW_WRONG_DATA);
    fares[product] = fare;
  }

  private void credit(APDU apdu) {
    byte[] buffer = apdu.getBuffer();
    short length = receiveFromOperator(apdu, SIGNED);
    requireParameters(buffer, (short)0);
    requireActive();
    if (length != 2) ISOException.throwIt(ISO7816.SW_WRONG_LENGTH);
    short amount = Util.getShort(buffer, DATA);
    if (amount <= 0) ISOException.throwIt(ISO7816.SW_WRONG_DATA);
    if (FAULT == CREDIT_OVERFLOW ? (short)(balance + amount) > MAX_BALANCE : amount > (short)(MAX_BALANCE - balance)) {
      ISOException.throwIt(SW_OVER_LIMIT);
    }
    requireCounter();
    JCSystem.beginTransaction();
    balance += amount;
    record(INS_CREDIT, (short)0, amount);
    JCSystem.commitTransaction();
  }

  /** P2 is the new state: active or blocked. */
  private void setStatus(APDU apdu) {
    byte[] buffer = apdu.getBuffer();
    if (FAULT == STATUS_NOT_UNWRAPPED)
      requireLevel(SIGNED);
    else if (receiveFromOperator(apdu, SIGNED) != 0)
      ISOException.throwIt(ISO7816.SW_WRONG_LENGTH);
    requireIssued();
    short wanted = Util.getShort(buffer, ISO7816.OFFSET_P1);
    if (wanted != ACTIVE && wanted != BLOCKED) ISOException.throwIt(ISO7816.SW_INCORRECT_P1P2);
    state = (byte)wanted;
  }

  // The holder's commands

  private void verify(APDU apdu) {
    byte[] buffer = apdu.getBuffer();
    requireParameters(buffer, (short)0x0080);
    requireIssued();
    short length = receive(apdu);
    if (length != 0)
      checkPin(buffer, DATA, length);
    else if (!pin.isValidated())
      refusePin();
  }

  /** The old PIN's length (1), the old PIN, the new PIN. */
  private void changePin(APDU apdu) {
    byte[] buffer = apdu.getBuffer();
    requireParameters(buffer, (short)0x0080);
    requireActive();
    short length = receive(apdu);
    if (length < 1 + 2 * PIN_MIN) ISOException.throwIt(ISO7816.SW_WRONG_LENGTH);
    short oldLength = buffer[DATA];
    if (oldLength < PIN_MIN || oldLength > PIN_MAX) ISOException.throwIt(ISO7816.SW_WRONG_LENGTH);
    short newAt = (short)(DATA + 1 + oldLength), newLength = (short)(length - 1 - oldLength);
    requirePinFormat(buffer, newAt, newLength);
    if (FAULT != OLD_PIN_SKIPPED || !pin.isValidated()) checkPin(buffer, (short)(DATA + 1), oldLength);
    replacePin(buffer, newAt, newLength);
  }

  private void pay(APDU apdu) {
    byte[] buffer = apdu.getBuffer();
    requireParameters(buffer, (short)0);
    requireActive();
    requireHolder();
    if (receive(apdu) != 2) ISOException.throwIt(ISO7816.SW_WRONG_LENGTH);
    short amount = Util.getShort(buffer, DATA);
    if (FAULT == PAY_NEGATIVE ? amount == 0 : amount <= 0) ISOException.throwIt(ISO7816.SW_WRONG_DATA);
    if (amount > balance) ISOException.throwIt(SW_NO_FUNDS);
    requireCounter();
    if (FAULT != PAY_NO_TRANSACTION) JCSystem.beginTransaction();
    balance -= amount;
    record(INS_PAY, (short)0, amount);
    if (FAULT != PAY_NO_TRANSACTION) JCSystem.commitTransaction();
    sendReceipt(apdu);
  }

  /** P2 is the product, and the data how many tickets. */
  private void buy(APDU apdu) {
    byte[] buffer = apdu.getBuffer();
    short product = product(buffer);
    if (FAULT == BUY_WHEN_BLOCKED)
      requireIssued();
    else
      requireActive();
    requireHolder();
    if (receive(apdu) != 1) ISOException.throwIt(ISO7816.SW_WRONG_LENGTH);
    short count = (short)(buffer[DATA] & 0xFF), fare = fares[product];
    if (fare == 0) ISOException.throwIt(SW_NOT_FOUND);
    if (count == 0) ISOException.throwIt(ISO7816.SW_WRONG_DATA);
    short held = (short)(rides[product] + count);
    if (held > MAX_RIDES) ISOException.throwIt(SW_OVER_LIMIT);
    if (FAULT == PRICE_WRAPS ? (short)(fare * count) > balance : count > (short)(balance / fare)) {
      ISOException.throwIt(SW_NO_FUNDS);
    }
    short price = (short)(fare * count);
    requireCounter();
    JCSystem.beginTransaction();
    balance -= price;
    if (FAULT != TICKETS_AFTER_COMMIT) rides[product] = (byte)held;
    record(INS_BUY, product, price);
    JCSystem.commitTransaction();
    if (FAULT == TICKETS_AFTER_COMMIT) rides[product] = (byte)held;
    sendReceipt(apdu);
  }

  /** P2 is the product, and the data the gate's number. */
  private void ride(APDU apdu) {
    byte[] buffer = apdu.getBuffer();
    short product = product(buffer);
    requireActive();
    if (receive(apdu) != 2) ISOException.throwIt(ISO7816.SW_WRONG_LENGTH);
    if (FAULT == RIDE_UNDERFLOW ? rides[product] < 0 : rides[product] <= 0) ISOException.throwIt(SW_NO_TICKET);
    requireCounter();
    JCSystem.beginTransaction();
    rides[product]--;
    record(INS_RIDE, product, Util.getShort(buffer, DATA));
    JCSystem.commitTransaction();
    sendReceipt(apdu);
  }

  private void getData(APDU apdu) {
    short length = 0;
    switch (Util.getShort(apdu.getBuffer(), ISO7816.OFFSET_P1)) {
    case 1: // state, balance, counter
      work[0] = state;
      Util.setShort(work, (short)1, balance);
      length = Util.setShort(work, (short)3, counter);
      break;
    case 2: length = Util.arrayCopyNonAtomic(rides, (short)0, work, (short)0, PRODUCTS); break;
    case 3:
      for (short i = 0; i < PRODUCTS; i++)
        length = Util.setShort(work, length, fares[i]);
      break;
    case 4: // personal data
      requireHolder();
      length = Util.arrayCopyNonAtomic(cardId, (short)0, work, (short)0, ID_SIZE);
      break;
    case 5: // personal data
      requireHolder();
      length = Util.arrayCopyNonAtomic(name, (short)0, work, (short)0, nameLength);
      break;
    default: ISOException.throwIt(SW_NOT_FOUND);
    }
    short expected = apdu.setOutgoing();
    if (expected < length) ISOException.throwIt((short)(ISO7816.SW_CORRECT_LENGTH_00 | length));
    if (FAULT == REPLY_USES_LE && expected <= (short)work.length) length = expected;
    apdu.setOutgoingLength(length);
    apdu.sendBytesLong(work, (short)0, length);
  }

  /** P1 is the record's number. The newest is 1. */
  private void readLog(APDU apdu) {
    byte[] buffer = apdu.getBuffer();
    if (buffer[ISO7816.OFFSET_P2] != 0) ISOException.throwIt(ISO7816.SW_INCORRECT_P1P2);
    requireHolder();
    short number = buffer[ISO7816.OFFSET_P1];
    if (number < 1 || number > RECORDS || number > counter) ISOException.throwIt(ISO7816.SW_RECORD_NOT_FOUND);
    short slot = (short)((short)(counter - number) % RECORDS);
    Util.arrayCopyNonAtomic(log, (short)(slot * RECORD), buffer, (short)0, RECORD);
    apdu.setOutgoingAndSend((short)0, RECORD);
  }

  // Helpers

  /** Counts and logs an operation, in the caller's transaction. The record stays at the start of work. */
  private void record(byte kind, short product, short detail) {
    short at = (short)((short)(counter % RECORDS) * RECORD);
    counter++;
    Util.setShort(work, (short)0, counter);
    work[2] = kind;
    work[3] = (byte)product;
    Util.setShort(work, (short)4, detail);
    Util.setShort(work, (short)6, balance);
    if (FAULT == LOG_NOT_ATOMIC)
      Util.arrayCopyNonAtomic(work, (short)0, log, at, RECORD);
    else
      Util.arrayCopy(work, (short)0, log, at, RECORD);
  }

  /** Sends the last record, with a MAC over it and the card's number. */
  private void sendReceipt(APDU apdu) {
    byte[] buffer = apdu.getBuffer();
    Util.arrayCopyNonAtomic(cardId, (short)0, work, RECORD, ID_SIZE);
    mac.init(receiptKey, Signature.MODE_SIGN);
    mac.sign(work, (short)0, (short)(RECORD + ID_SIZE), buffer, RECORD);
    Util.arrayCopyNonAtomic(work, (short)0, buffer, (short)0, RECORD);
    apdu.setOutgoingAndSend((short)0, (short)(RECORD + MAC_SIZE));
  }

  private void checkPin(byte[] buffer, short at, short length) {
    if (length < PIN_MIN || length > PIN_MAX) ISOException.throwIt(ISO7816.SW_WRONG_LENGTH);
    boolean right = pin.check(buffer, at, (byte)length);
    Util.arrayFillNonAtomic(buffer, at, length, (byte)0);
    if (!right) refusePin();
  }

  private void refusePin() {
    byte tries = pin.getTriesRemaining();
    ISOException.throwIt(tries == 0 ? SW_PIN_BLOCKED : (short)(SW_WRONG_PIN | tries));
  }

  private void replacePin(byte[] buffer, short at, short length) {
    requirePinFormat(buffer, at, length);
    JCSystem.beginTransaction();
    pin.update(buffer, at, (byte)length);
    JCSystem.commitTransaction();
    pin.reset();
    Util.arrayFillNonAtomic(buffer, at, length, (byte)0);
  }

  private static void requirePinFormat(byte[] buffer, short at, short length) {
    if (length < PIN_MIN || length > PIN_MAX) ISOException.throwIt(ISO7816.SW_WRONG_LENGTH);
    for (short i = 0; i < length; i++) {
      byte digit = buffer[(short)(at + i)];
      if (digit < 0x30 || digit > 0x39) ISOException.throwIt(ISO7816.SW_WRONG_DATA);
    }
  }

  private void requireHolder() {
    if (!pin.isValidated()) ISOException.throwIt(ISO7816.SW_SECURITY_STATUS_NOT_SATISFIED);
  }

  private void requireIssued() {
    if (state == BLANK) ISOException.throwIt(ISO7816.SW_CONDITIONS_NOT_SATISFIED);
  }

  private void requireActive() {
    if (state != ACTIVE) ISOException.throwIt(ISO7816.SW_CONDITIONS_NOT_SATISFIED);
  }

  private void requireCounter() {
    if (counter == 0x7FFF) ISOException.throwIt(ISO7816.SW_CONDITIONS_NOT_SATISFIED);
  }

  private static void requireParameters(byte[] buffer, short wanted) {
    if (Util.getShort(buffer, ISO7816.OFFSET_P1) != wanted) ISOException.throwIt(ISO7816.SW_INCORRECT_P1P2);
  }

  private static short product(byte[] buffer) {
    short product = Util.getShort(buffer, ISO7816.OFFSET_P1);
    if (product < 0 || product >= PRODUCTS) ISOException.throwIt(ISO7816.SW_INCORRECT_P1P2);
    return product;
  }

  private static void requireLevel(byte level) {
    if ((byte)(GPSystem.getSecureChannel().getSecurityLevel() & level) != level) {
      ISOException.throwIt(ISO7816.SW_SECURITY_STATUS_NOT_SATISFIED);
    }
  }

  /** Receives and unwraps a command, and gives the length of its clear data. */
  private static short receiveFromOperator(APDU apdu, byte level) {
    requireLevel(SIGNED);
    short length = (short)(DATA + receive(apdu));
    length = GPSystem.getSecureChannel().unwrap(apdu.getBuffer(), (short)0, length);
    requireLevel(level);
    return length > DATA ? (short)(length - DATA) : 0;
  }

  private static short receive(APDU apdu) {
    short got = apdu.setIncomingAndReceive(), length = apdu.getIncomingLength();
    if (length > (short)(apdu.getBuffer().length - DATA)) ISOException.throwIt(ISO7816.SW_WRONG_LENGTH);
    while (got < length)
      got += apdu.receiveBytes((short)(DATA + got));
    return length;
  }

  /** The class as it would be on channel 0. */
  private static byte plainClass(byte[] buffer) {
    byte cla = buffer[ISO7816.OFFSET_CLA];
    if ((cla & 0x40) == 0) return (byte)(cla & 0xFC);
    return (byte)((cla & 0x90) | ((cla & 0x20) >> 3));
  }
}
