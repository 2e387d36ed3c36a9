// Package AID: F0000000A1
package wallet;

import javacard.framework.*;
import javacard.security.*;
import org.globalplatform.GPSystem;
import org.globalplatform.SecureChannel;

/** A stored-value wallet. The holder pays with a PIN. The issuer personalizes and credits over a secure channel. */
public final class Wallet extends Applet {
  private static final byte NONE = 0, DEBIT_TORN = 1, LOG_NOT_ATOMIC = 2, SEQUENCE_TORN = 3, OBJECT_TORN = 4,
                            LOG_WITHOUT_PIN = 5, DEBIT_WHEN_SUSPENDED = 6, HOLDER_SETS_LIMIT = 7, ACTIVE_TOO_SOON = 8,
                            PIN_OUTLIVES_SELECT = 9, OLD_PIN_SKIPPED = 10, PUK_TRIES_RESTORED = 11,
                            UNWRAP_BY_CLASS = 12, LEVEL_TOO_LOW = 13, STATUS_WITHOUT_SESSION = 14,
                            BALANCE_TRUSTS_LE = 15, CREDIT_OVERFLOWS = 16, NEGATIVE_DEBIT = 17, CREDIT_REPLAYED = 18,
                            TLV_OVERRUN = 19, SLOT_OVERFLOWS = 20;
  private static final byte FAULT = NONE;

  // ISO class.
  private static final byte VERIFY = 0x20, CHANGE_PIN = 0x24, UNBLOCK = 0x2C, READ_LOG = (byte)0xB2,
                            GET_DATA = (byte)0xCA, PUT_DATA = (byte)0xDA;
  // Proprietary class.
  private static final byte DEBIT = 0x40, CREDIT = 0x42, INITIALIZE_UPDATE = 0x50, GET_BALANCE = 0x5C,
                            EXTERNAL_AUTHENTICATE = (byte)0x82, STORE_DATA = (byte)0xE2, SET_STATUS = (byte)0xF0;
  // The issuer's tags, and then the holder's.
  private static final byte TAG_PIN = 0x41, TAG_PUK = 0x42, TAG_KEY = 0x43, TAG_SERIAL = 0x44, TAG_LIMIT = 0x45,
                            TAG_NAME = 0x46, TAG_PHONE = 0x47, TAG_NOTE = 0x48;
  private static final byte BLANK = 0, ACTIVE = 1, SUSPENDED = 2;
  private static final byte ALL_ISSUER_TAGS = 0x1F, PIN_SIZE = 8;
  private static final byte ENCRYPTED = SecureChannel.AUTHENTICATED | SecureChannel.C_MAC | SecureChannel.C_DECRYPTION;
  private static final short DATA = 5, MAX_BALANCE = 30000, ENTRY = 7, ENTRIES = 4, SLOT = 25;
  private static final short SW_TRIES_LEFT = 0x63C0, SW_BLOCKED = 0x6983, SW_NO_FUNDS = 0x6A84, SW_NO_DATA = 0x6A88;

  private final OwnerPIN pin = new OwnerPIN((byte)3, PIN_SIZE), puk = new OwnerPIN((byte)5, PIN_SIZE);
  private final AESKey receiptKey = (AESKey)KeyBuilder.buildKey(KeyBuilder.TYPE_AES, KeyBuilder.LENGTH_AES_128, false);
  private final Signature mac = Signature.getInstance(Signature.ALG_AES_CMAC_128, false);
  private final byte[] serial = new byte[8];
  private final byte[] log = new byte[ENTRY * ENTRIES]; // A ring of: number, kind, amount, new balance.
  private final byte[] objects = new byte[3 * SLOT];    // Each slot has a length and a value.
  private final byte[] work = JCSystem.makeTransientByteArray((short)260, JCSystem.CLEAR_ON_DESELECT);
  private byte state, tagsStored;
  private short balance, limit, count, sequence;

  public static void install(byte[] parameters, short offset, byte length) {
    new Wallet().register(parameters, (short)(offset + 1), parameters[offset]);
  }

  public void deselect() {
    if (FAULT != PIN_OUTLIVES_SELECT) pin.reset();
    if (FAULT == PUK_TRIES_RESTORED)
      puk.resetAndUnblock();
    else
      puk.reset();
    GPSystem.getSecureChannel().resetSecurity();
  }

  public void process(APDU apdu) {
    if (selectingApplet()) return;
    byte[] buffer = apdu.getBuffer();
    require(apdu.isValidCLA(), ISO7816.SW_CLA_NOT_SUPPORTED);
    require(!apdu.isCommandChainingCLA(), ISO7816.SW_COMMAND_CHAINING_NOT_SUPPORTED);
    byte ins = buffer[ISO7816.OFFSET_INS];
    short p1p2 = Util.getShort(buffer, ISO7816.OFFSET_P1);
    if (apdu.isISOInterindustryCLA()) {
      requireClear(apdu);
      switch (ins) {
      case ISO7816.INS_SELECT: ISOException.throwIt(ISO7816.SW_FILE_NOT_FOUND); return;
      case VERIFY: verify(apdu, p1p2); return;
      case CHANGE_PIN: changePin(apdu, p1p2); return;
      case UNBLOCK: unblock(apdu, p1p2); return;
      case READ_LOG: readLog(apdu, p1p2); return;
      case GET_DATA: getData(apdu, p1p2); return;
      case PUT_DATA: putData(apdu, p1p2); return;
      }
    } else {
      switch (ins) {
      case INITIALIZE_UPDATE:
      case EXTERNAL_AUTHENTICATE:
        short length = GPSystem.getSecureChannel().processSecurity(apdu);
        if (length > 0) apdu.setOutgoingAndSend(ISO7816.OFFSET_CDATA, length);
        return;
      case GET_BALANCE: getBalance(apdu, p1p2); return;
      case DEBIT: debit(apdu, p1p2); return;
      case CREDIT: credit(apdu, p1p2); return;
      case STORE_DATA: storeData(apdu, p1p2); return;
      case SET_STATUS: setStatus(apdu, p1p2); return;
      }
    }
    ISOException.throwIt(ISO7816.SW_INS_NOT_SUPPORTED);
  }

  // With no data, it only reports.
  private void verify(APDU apdu, short p1p2) {
    require(p1p2 == 0x0080, ISO7816.SW_INCORRECT_P1P2);
    require(state != BLANK, ISO7816.SW_CONDITIONS_NOT_SATISFIED);
    short length = receive(apdu);
    if (length == 0) {
      if (!pin.isValidated()) refuse(pin);
      return;
    }
    require(length == PIN_SIZE, ISO7816.SW_WRONG_LENGTH);
    check(pin);
  }

  // Data: the old PIN, the new PIN.
  private void changePin(APDU apdu, short p1p2) {
    receiveNewPin(apdu, p1p2);
    if (FAULT != OLD_PIN_SKIPPED || !pin.isValidated()) check(pin);
    updatePin();
  }

  // Data: the PUK, the new PIN.
  private void unblock(APDU apdu, short p1p2) {
    receiveNewPin(apdu, p1p2);
    pin.reset();
    check(puk);
    puk.reset();
    updatePin();
  }

  private void receiveNewPin(APDU apdu, short p1p2) {
    require(p1p2 == 0x0080, ISO7816.SW_INCORRECT_P1P2);
    require(state != BLANK, ISO7816.SW_CONDITIONS_NOT_SATISFIED);
    require(receive(apdu) == 2 * PIN_SIZE, ISO7816.SW_WRONG_LENGTH);
    require(hasDigits((short)(DATA + PIN_SIZE), (short)4), ISO7816.SW_WRONG_DATA);
  }

  private void updatePin() {
    JCSystem.beginTransaction();
    pin.update(work, (short)(DATA + PIN_SIZE), PIN_SIZE);
    JCSystem.commitTransaction();
    pin.reset();
  }

  // A PIN block is ASCII digits, padded with FF.
  private boolean hasDigits(short at, short least) {
    short end = (short)(at + PIN_SIZE), i = at;
    while (i < end && work[i] >= '0' && work[i] <= '9')
      i++;
    if ((short)(i - at) < least) return false;
    while (i < end && work[i] == (byte)0xFF)
      i++;
    return i == end;
  }

  private void check(OwnerPIN secret) {
    if (!secret.check(work, DATA, PIN_SIZE)) refuse(secret);
  }

  private static void refuse(OwnerPIN secret) {
    byte tries = secret.getTriesRemaining();
    ISOException.throwIt(tries == 0 ? SW_BLOCKED : (short)(SW_TRIES_LEFT | tries));
  }

  // Reply: the balance, the number of transactions, the last credit's sequence number, the state.
  private void getBalance(APDU apdu, short p1p2) {
    requireClear(apdu);
    require(p1p2 == 0, ISO7816.SW_INCORRECT_P1P2);
    Util.setShort(work, (short)0, balance);
    Util.setShort(work, (short)2, count);
    Util.setShort(work, (short)4, sequence);
    work[6] = state;
    short le = apdu.setOutgoing();
    short length = FAULT == BALANCE_TRUSTS_LE ? le : 7;
    apdu.setOutgoingLength(length);
    apdu.sendBytesLong(work, (short)0, length);
  }

  // Data: the amount. Reply: the log entry and its MAC.
  private void debit(APDU apdu, short p1p2) {
    requireClear(apdu);
    require(p1p2 == 0, ISO7816.SW_INCORRECT_P1P2);
    require(FAULT == DEBIT_WHEN_SUSPENDED ? state != BLANK : state == ACTIVE, ISO7816.SW_CONDITIONS_NOT_SATISFIED);
    requirePin();
    require(receive(apdu) == 2, ISO7816.SW_WRONG_LENGTH);
    short amount = Util.getShort(work, DATA);
    require((FAULT == NEGATIVE_DEBIT ? amount != 0 : amount > 0) && amount <= limit, ISO7816.SW_WRONG_DATA);
    require(amount <= balance, SW_NO_FUNDS);
    require(count < 0x7FFF, ISO7816.SW_CONDITIONS_NOT_SATISFIED);
    if (FAULT != DEBIT_TORN) JCSystem.beginTransaction();
    balance -= amount;
    record(DEBIT, amount);
    if (FAULT != DEBIT_TORN) JCSystem.commitTransaction();
    mac.init(receiptKey, Signature.MODE_SIGN);
    send(apdu, work, (short)0, (short)(ENTRY + mac.sign(work, (short)0, ENTRY, work, ENTRY)));
  }

  // Data: a rising sequence number, so that a repeated order is paid once; the amount.
  private void credit(APDU apdu, short p1p2) {
    require(unwrap(apdu, ENCRYPTED) == 4, ISO7816.SW_WRONG_LENGTH);
    require(p1p2 == 0, ISO7816.SW_INCORRECT_P1P2);
    require(state == ACTIVE && count < 0x7FFF, ISO7816.SW_CONDITIONS_NOT_SATISFIED);
    short number = Util.getShort(work, DATA), amount = Util.getShort(work, (short)(DATA + 2));
    require(FAULT == CREDIT_REPLAYED ? number >= sequence : number > sequence, ISO7816.SW_CONDITIONS_NOT_SATISFIED);
    require(amount > 0, ISO7816.SW_WRONG_DATA);
    if (FAULT == CREDIT_OVERFLOWS)
      require((short)(balance + amount) <= MAX_BALANCE, ISO7816.SW_WRONG_DATA);
    else
      require(amount <= (short)(MAX_BALANCE - balance), ISO7816.SW_WRONG_DATA);
    JCSystem.beginTransaction();
    balance += amount;
    record(CREDIT, amount);
    if (FAULT != SEQUENCE_TORN) sequence = number;
    JCSystem.commitTransaction();
    if (FAULT == SEQUENCE_TORN) sequence = number;
  }

  // Logs a transaction, and leaves the entry at the start of `work`.
  private void record(byte kind, short amount) {
    short at = (short)((short)(count % ENTRIES) * ENTRY);
    Util.setShort(work, (short)0, ++count);
    work[2] = kind;
    Util.setShort(work, (short)3, amount);
    Util.setShort(work, (short)5, balance);
    if (FAULT == LOG_NOT_ATOMIC)
      Util.arrayCopyNonAtomic(work, (short)0, log, at, ENTRY);
    else
      Util.arrayCopy(work, (short)0, log, at, ENTRY);
  }

  // P1 is 1 for the newest entry.
  private void readLog(APDU apdu, short p1p2) {
    require((byte)p1p2 == 0x04, ISO7816.SW_INCORRECT_P1P2);
    if (FAULT != LOG_WITHOUT_PIN) requirePin();
    short age = (short)(p1p2 >> 8);
    require(age >= 1 && age <= ENTRIES && age <= count, ISO7816.SW_RECORD_NOT_FOUND);
    send(apdu, log, (short)((short)((short)(count - age) % ENTRIES) * ENTRY), ENTRY);
  }

  // The serial number and the limit are public. The holder's objects need the PIN.
  private void getData(APDU apdu, short tag) {
    require(state != BLANK, ISO7816.SW_CONDITIONS_NOT_SATISFIED);
    if (tag == TAG_SERIAL) {
      send(apdu, serial, (short)0, (short)serial.length);
    } else if (tag == TAG_LIMIT) {
      send(apdu, work, (short)0, Util.setShort(work, (short)0, limit));
    } else {
      require(tag >= TAG_NAME && tag <= TAG_NOTE, SW_NO_DATA);
      requirePin();
      short slot = slotOf((byte)tag);
      require(objects[slot] != 0, SW_NO_DATA);
      send(apdu, objects, (short)(slot + 1), objects[slot]);
    }
  }

  private void putData(APDU apdu, short p1p2) {
    require(p1p2 == 0x00FF, ISO7816.SW_INCORRECT_P1P2);
    require(state == ACTIVE, ISO7816.SW_CONDITIONS_NOT_SATISFIED);
    requirePin();
    short end = (short)(DATA + receive(apdu));
    checkObjects(end, false);
    if (FAULT != OBJECT_TORN) JCSystem.beginTransaction();
    storeObjects(end);
    if (FAULT != OBJECT_TORN) JCSystem.commitTransaction();
  }

  private void storeData(APDU apdu, short p1p2) {
    short end = (short)(DATA + unwrap(apdu, FAULT == LEVEL_TOO_LOW ? SecureChannel.AUTHENTICATED : ENCRYPTED));
    require(p1p2 == 0, ISO7816.SW_INCORRECT_P1P2);
    byte tags = checkObjects(end, true);
    JCSystem.beginTransaction();
    storeObjects(end);
    tagsStored |= (byte)(tags & ALL_ISSUER_TAGS);
    JCSystem.commitTransaction();
  }

  // Checks a list of TLVs, with tags and lengths of one byte. Returns a bit for each tag.
  private byte checkObjects(short end, boolean byIssuer) {
    require(end > DATA, ISO7816.SW_WRONG_LENGTH);
    byte seen = 0;
    for (short at = DATA; at < end;) {
      require((short)(end - at) >= 2, ISO7816.SW_WRONG_DATA);
      byte tag = work[at++], length = work[at++];
      require(tag >= TAG_PIN && tag <= TAG_NOTE && length >= 0, ISO7816.SW_WRONG_DATA);
      if (FAULT != TLV_OVERRUN) require(length <= (short)(end - at), ISO7816.SW_WRONG_DATA);
      require(byIssuer || tag >= (FAULT == HOLDER_SETS_LIMIT ? TAG_LIMIT : TAG_NAME),
              ISO7816.SW_SECURITY_STATUS_NOT_SATISFIED);
      require(state == BLANK || tag >= TAG_LIMIT, ISO7816.SW_CONDITIONS_NOT_SATISFIED);
      byte bit = (byte)(1 << (byte)(tag - TAG_PIN));
      require((seen & bit) == 0 && isValid(tag, at, length), ISO7816.SW_WRONG_DATA);
      seen |= bit;
      at += length;
    }
    return seen;
  }

  private boolean isValid(byte tag, short at, byte length) {
    switch (tag) {
    case TAG_PIN: return length == PIN_SIZE && hasDigits(at, (short)4);
    case TAG_PUK: return length == PIN_SIZE && hasDigits(at, PIN_SIZE);
    case TAG_KEY: return length == 16;
    case TAG_SERIAL: return length == serial.length;
    case TAG_LIMIT: return length == 2 && Util.getShort(work, at) > 0;
    default: return FAULT == SLOT_OVERFLOWS ? length <= SLOT : length < SLOT;
    }
  }

  private void storeObjects(short end) {
    for (short at = DATA; at < end;) {
      byte tag = work[at++], length = work[at++];
      switch (tag) {
      case TAG_PIN: pin.update(work, at, length); break;
      case TAG_PUK: puk.update(work, at, length); break;
      case TAG_KEY: receiptKey.setKey(work, at); break;
      case TAG_SERIAL: Util.arrayCopy(work, at, serial, (short)0, length); break;
      case TAG_LIMIT: limit = Util.getShort(work, at); break;
      default:
        short slot = slotOf(tag);
        objects[slot++] = length;
        Util.arrayCopy(work, at, objects, slot, length);
        for (short i = length; i < SLOT - 1; i++) {
          if (objects[(short)(slot + i)] != 0) objects[(short)(slot + i)] = 0; // Wipes the old value's tail.
        }
      }
      at += length;
    }
  }

  private static short slotOf(byte tag) {
    return (short)((short)(tag - TAG_NAME) * SLOT);
  }

  // P2 is the new state. There is no way back to BLANK.
  private void setStatus(APDU apdu, short p1p2) {
    require(unwrap(apdu, FAULT == STATUS_WITHOUT_SESSION ? 0 : ENCRYPTED) == 0, ISO7816.SW_WRONG_LENGTH);
    require(p1p2 == ACTIVE || p1p2 == SUSPENDED, ISO7816.SW_INCORRECT_P1P2);
    require(FAULT == ACTIVE_TOO_SOON ? tagsStored != 0 : tagsStored == ALL_ISSUER_TAGS,
            ISO7816.SW_CONDITIONS_NOT_SATISFIED);
    state = (byte)p1p2;
  }

  // Receives an issuer's command into `work`, in the clear. Returns the data's length.
  private short unwrap(APDU apdu, byte level) {
    SecureChannel channel = GPSystem.getSecureChannel();
    require((byte)(channel.getSecurityLevel() & level) == level, ISO7816.SW_SECURITY_STATUS_NOT_SATISFIED);
    short length = receive(apdu);
    if (FAULT == UNWRAP_BY_CLASS && !apdu.isSecureMessagingCLA()) return length;
    return (short)(channel.unwrap(work, (short)0, (short)(DATA + length)) - DATA);
  }

  // Receives the whole command into `work`. Returns the data's length.
  private short receive(APDU apdu) {
    byte[] buffer = apdu.getBuffer();
    short end = Util.arrayCopyNonAtomic(buffer, (short)0, work, (short)0, DATA);
    for (short n = apdu.setIncomingAndReceive(); n > 0; n = apdu.receiveBytes(DATA)) {
      end = Util.arrayCopyNonAtomic(buffer, DATA, work, end, n);
    }
    return (short)(end - DATA);
  }

  private static void send(APDU apdu, byte[] bytes, short at, short length) {
    apdu.setOutgoing();
    apdu.setOutgoingLength(length);
    apdu.sendBytesLong(bytes, at, length);
  }

  private void requirePin() {
    require(pin.isValidated(), ISO7816.SW_SECURITY_STATUS_NOT_SATISFIED);
  }

  private static void requireClear(APDU apdu) {
    require(!apdu.isSecureMessagingCLA(), ISO7816.SW_SECURE_MESSAGING_NOT_SUPPORTED);
  }

  private static void require(boolean condition, short status) {
    if (!condition) ISOException.throwIt(status);
  }
}
