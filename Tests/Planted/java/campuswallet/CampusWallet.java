// Package AID: F0434D5057
package campuswallet;

import javacard.framework.*;
import javacard.security.*;
import org.globalplatform.GPSystem;
import org.globalplatform.SecureChannel;

/**
 * A campus wallet. The issuer personalizes, tops up and suspends it over SCP03. The holder pays, with the user PIN
 * once the allowance for small payments is spent. The campus office, with the admin PIN, sets limits, refunds the
 * last payment and replaces the user PIN. Each payment gives a receipt, signed with ECDSA on P-256.
 */
public class CampusWallet extends Applet {
  private static final byte NONE = 0, LOG_NON_ATOMIC = 1, REFUND_CLEARED_LATE = 2, CREDIT_NO_TRANSACTION = 3,
                            LIMITS_WRONG_PIN = 4, DEBIT_WHEN_SUSPENDED = 5, UNWRAP_BY_CLASS = 6,
                            STORE_NO_ENCRYPTION = 7, ADMIN_SURVIVES_DESELECT = 8, CHANGE_PIN_TRUSTS_SESSION = 9,
                            CREDIT_OVERFLOW = 10, DEBIT_NEGATIVE = 11, HISTORY_SIGNED_INDEX = 12, TLV_OVERRUN = 13,
                            REFERENCE_NOT_PADDED = 14, ACTIVATE_INCOMPLETE = 15;
  private static final byte FAULT = NONE;

  private static final byte INS_VERIFY = 0x20, INS_CHANGE_PIN = 0x24, INS_UNBLOCK = 0x2C, INS_HISTORY = (byte)0xB2,
                            INS_INIT_UPDATE = 0x50, INS_EXT_AUTH = (byte)0x82, INS_STORE_DATA = (byte)0xE2,
                            INS_SET_STATUS = (byte)0xF0, INS_CREDIT = 0x30, INS_DEBIT = 0x40, INS_SET_LIMITS = 0x42,
                            INS_REFUND = 0x44, INS_BALANCE = 0x5C, INS_GET_DATA = (byte)0xCA;
  private static final byte CLA_ISO = 0x00, CLA_PLAIN = (byte)0x80, CLA_SECURE = (byte)0x84;
  private static final byte BLANK = 0, ACTIVE = 1, SUSPENDED = 2;
  private static final byte TAG_ID = 1, TAG_USER_PIN = 2, TAG_ADMIN_PIN = 3, TAG_LIMITS = 4, TAG_NAME = 5, TAG_KEY = 6;
  private static final byte ALL_TAGS = 0x7E;
  private static final byte REF_USER = (byte)0x81, REF_ADMIN = (byte)0x82;
  private static final byte KIND_CREDIT = 1, KIND_DEBIT = 2, KIND_REFUND = 3;
  private static final byte PIN_SIZE = 8, PIN_MIN = 4;
  private static final short ID_SIZE = 8, NAME_MAX = 32, KEY_SIZE = 32, LIMITS_SIZE = 6, REFERENCE_MAX = 8;
  // An entry is: kind, sequence (2), amount (2), new balance (2), reference (8).
  private static final short ENTRY_REFERENCE = 7, ENTRY_SIZE = 15, ENTRIES = 6;
  private static final short SW_TRIES = 0x63C0, SW_BLOCKED = 0x6983, SW_NO_DATA = 0x6A88, SW_FUNDS = 0x6910,
                             SW_LIMIT = 0x6911;
  private static final byte MACED = (byte)(SecureChannel.AUTHENTICATED | SecureChannel.C_MAC);
  private static final byte ENCRYPTED = (byte)(MACED | SecureChannel.C_DECRYPTION);

  private static final byte[] CURVE_P = {
      (byte)0xFF, (byte)0xFF, (byte)0xFF, (byte)0xFF, 0x00,       0x00,       0x00,       0x01,
      0x00,       0x00,       0x00,       0x00,       0x00,       0x00,       0x00,       0x00,
      0x00,       0x00,       0x00,       0x00,       (byte)0xFF, (byte)0xFF, (byte)0xFF, (byte)0xFF,
      (byte)0xFF, (byte)0xFF, (byte)0xFF, (byte)0xFF, (byte)0xFF, (byte)0xFF, (byte)0xFF, (byte)0xFF,
  };
  private static final byte[] CURVE_A = {
      (byte)0xFF, (byte)0xFF, (byte)0xFF, (byte)0xFF, 0x00,       0x00,       0x00,       0x01,
      0x00,       0x00,       0x00,       0x00,       0x00,       0x00,       0x00,       0x00,
      0x00,       0x00,       0x00,       0x00,       (byte)0xFF, (byte)0xFF, (byte)0xFF, (byte)0xFF,
      (byte)0xFF, (byte)0xFF, (byte)0xFF, (byte)0xFF, (byte)0xFF, (byte)0xFF, (byte)0xFF, (byte)0xFC,
  };
  private static final byte[] CURVE_B = {
      0x5A,       (byte)0xC6, 0x35,       (byte)0xD8, (byte)0xAA, 0x3A,       (byte)0x93, (byte)0xE7,
      (byte)0xB3, (byte)0xEB, (byte)0xBD, 0x55,       0x76,       (byte)0x98, (byte)0x86, (byte)0xBC,
      0x65,       0x1D,       0x06,       (byte)0xB0, (byte)0xCC, 0x53,       (byte)0xB0, (byte)0xF6,
      0x3B,       (byte)0xCE, 0x3C,       0x3E,       0x27,       (byte)0xD2, 0x60,       0x4B,
  };
  private static final byte[] CURVE_G = {
      0x04,       0x6B,       0x17,       (byte)0xD1, (byte)0xF2, (byte)0xE1, 0x2C,       0x42,       0x47,
      (byte)0xF8, (byte)0xBC, (byte)0xE6, (byte)0xE5, 0x63,       (byte)0xA4, 0x40,       (byte)0xF2, 0x77,
      0x03,       0x7D,       (byte)0x81, 0x2D,       (byte)0xEB, 0x33,       (byte)0xA0, (byte)0xF4, (byte)0xA1,
      0x39,       0x45,       (byte)0xD8, (byte)0x98, (byte)0xC2, (byte)0x96, 0x4F,       (byte)0xE3, 0x42,
      (byte)0xE2, (byte)0xFE, 0x1A,       0x7F,       (byte)0x9B, (byte)0x8E, (byte)0xE7, (byte)0xEB, 0x4A,
      0x7C,       0x0F,       (byte)0x9E, 0x16,       0x2B,       (byte)0xCE, 0x33,       0x57,       0x6B,
      0x31,       0x5E,       (byte)0xCE, (byte)0xCB, (byte)0xB6, 0x40,       0x68,       0x37,       (byte)0xBF,
      0x51,       (byte)0xF5,
  };
  private static final byte[] CURVE_N = {
      (byte)0xFF, (byte)0xFF, (byte)0xFF, (byte)0xFF, 0x00,       0x00,       0x00,       0x00,
      (byte)0xFF, (byte)0xFF, (byte)0xFF, (byte)0xFF, (byte)0xFF, (byte)0xFF, (byte)0xFF, (byte)0xFF,
      (byte)0xBC, (byte)0xE6, (byte)0xFA, (byte)0xAD, (byte)0xA7, 0x17,       (byte)0x9E, (byte)0x84,
      (byte)0xF3, (byte)0xB9, (byte)0xCA, (byte)0xC2, (byte)0xFC, 0x63,       0x25,       0x51,
  };

  private final OwnerPIN userPin = new OwnerPIN((byte)3, PIN_SIZE);
  private final OwnerPIN adminPin = new OwnerPIN((byte)5, PIN_SIZE);
  private final byte[] cardId = new byte[ID_SIZE];
  private final byte[] name = new byte[NAME_MAX];
  private final byte[] history = new byte[ENTRIES * ENTRY_SIZE];
  private final byte[] entry = JCSystem.makeTransientByteArray(ENTRY_SIZE, JCSystem.CLEAR_ON_DESELECT);
  private final ECPrivateKey signingKey;
  private final Signature signer = Signature.getInstance(Signature.ALG_ECDSA_SHA_256, false);
  private byte state, storedTags;
  private short nameLength, balance, sequence, refundable;
  private short maxBalance, maxDebit, allowance, allowanceUsed;

  private CampusWallet() {
    signingKey = (ECPrivateKey)KeyBuilder.buildKey(KeyBuilder.TYPE_EC_FP_PRIVATE, (short)256, false);
    signingKey.setFieldFP(CURVE_P, (short)0, KEY_SIZE);
    signingKey.setA(CURVE_A, (short)0, KEY_SIZE);
    signingKey.setB(CURVE_B, (short)0, KEY_SIZE);
    signingKey.setG(CURVE_G, (short)0, (short)CURVE_G.length);
    signingKey.setR(CURVE_N, (short)0, KEY_SIZE);
    signingKey.setK((short)1);
  }

  public static void install(byte[] parameters, short offset, byte length) {
    new CampusWallet().register(parameters, (short)(offset + 1), parameters[offset]);
  }

  public void deselect() {
    userPin.reset();
    if (FAULT != ADMIN_SURVIVES_DESELECT) adminPin.reset();
    GPSystem.getSecureChannel().resetSecurity();
  }

  public void process(APDU apdu) {
    if (selectingApplet()) return;
    byte[] buffer = apdu.getBuffer();
    byte cla = baseClass(buffer[ISO7816.OFFSET_CLA]);
    byte ins = buffer[ISO7816.OFFSET_INS];
    if (cla == CLA_ISO) {
      switch (ins) {
      case ISO7816.INS_SELECT: ISOException.throwIt(ISO7816.SW_FILE_NOT_FOUND); return;
      case INS_VERIFY: verify(apdu, buffer); return;
      case INS_CHANGE_PIN: changePin(apdu, buffer); return;
      case INS_UNBLOCK: unblock(apdu, buffer); return;
      case INS_HISTORY: readHistory(apdu, buffer); return;
      default: ISOException.throwIt(ISO7816.SW_INS_NOT_SUPPORTED);
      }
    }
    if (cla != CLA_PLAIN && cla != CLA_SECURE) ISOException.throwIt(ISO7816.SW_CLA_NOT_SUPPORTED);
    switch (ins) {
    case INS_INIT_UPDATE:
    case INS_EXT_AUTH: openChannel(apdu, buffer); return;
    case INS_STORE_DATA: storeData(apdu, buffer); return;
    case INS_SET_STATUS: setStatus(apdu, buffer); return;
    case INS_CREDIT: credit(apdu, buffer); return;
    default:
    }
    if (cla == CLA_SECURE) ISOException.throwIt(ISO7816.SW_SECURE_MESSAGING_NOT_SUPPORTED);
    switch (ins) {
    case INS_DEBIT: debit(apdu, buffer); return;
    case INS_SET_LIMITS: setLimits(apdu, buffer); return;
    case INS_REFUND: refund(apdu, buffer); return;
    case INS_BALANCE: getBalance(apdu, buffer); return;
    case INS_GET_DATA: getData(apdu, buffer); return;
    default: ISOException.throwIt(ISO7816.SW_INS_NOT_SUPPORTED);
    }
  }

  // The issuer's commands

  private void openChannel(APDU apdu, byte[] buffer) {
    // Responses are never protected, so those levels are refused.
    if (buffer[ISO7816.OFFSET_INS] == INS_EXT_AUTH && (buffer[ISO7816.OFFSET_P1] & 0xFC) != 0)
      ISOException.throwIt(ISO7816.SW_INCORRECT_P1P2);
    short length = GPSystem.getSecureChannel().processSecurity(apdu);
    if (length > 0) apdu.setOutgoingAndSend(ISO7816.OFFSET_CDATA, length);
  }

  private short receiveSecure(APDU apdu, byte[] buffer, byte level) {
    short length = receive(apdu, buffer);
    SecureChannel channel = GPSystem.getSecureChannel();
    if ((byte)(channel.getSecurityLevel() & level) != level) deny();
    if (FAULT == UNWRAP_BY_CLASS && !apdu.isSecureMessagingCLA()) return length;
    return (short)(channel.unwrap(buffer, (short)0, (short)(ISO7816.OFFSET_CDATA + length)) - ISO7816.OFFSET_CDATA);
  }

  /** Takes objects of tag, length and value, which hold PINs and the key. A block is kept whole or not at all. */
  private void storeData(APDU apdu, byte[] buffer) {
    short length = receiveSecure(apdu, buffer, FAULT == STORE_NO_ENCRYPTION ? MACED : ENCRYPTED);
    requireNoParameters(buffer);
    if (state != BLANK) refuse();
    if (length == 0) ISOException.throwIt(ISO7816.SW_WRONG_LENGTH);
    short end = (short)(ISO7816.OFFSET_CDATA + length);
    short at = ISO7816.OFFSET_CDATA;
    while (at < end) {
      if ((short)(end - at) < 2) badData();
      short size = (short)(buffer[(short)(at + 1)] & 0xFF);
      if (FAULT != TLV_OVERRUN && size > (short)(end - at - 2)) badData();
      checkObject(buffer[at], buffer, (short)(at + 2), size);
      at += (short)(size + 2);
    }
    JCSystem.beginTransaction();
    for (at = ISO7816.OFFSET_CDATA; at < end; at += (short)(buffer[(short)(at + 1)] + 2))
      storeObject(buffer[at], buffer, (short)(at + 2), buffer[(short)(at + 1)]);
    JCSystem.commitTransaction();
    Util.arrayFillNonAtomic(buffer, ISO7816.OFFSET_CDATA, length, (byte)0);
  }

  private void checkObject(byte tag, byte[] buffer, short at, short size) {
    switch (tag) {
    case TAG_ID:
      if (size != ID_SIZE) badData();
      break;
    case TAG_USER_PIN:
    case TAG_ADMIN_PIN:
      if (size != PIN_SIZE) badData();
      checkPinFormat(buffer, at);
      break;
    case TAG_LIMITS:
      if (size != LIMITS_SIZE) badData();
      checkLimits(buffer, at);
      break;
    case TAG_NAME:
      if (size == 0 || size > NAME_MAX) badData();
      break;
    case TAG_KEY:
      if (size != KEY_SIZE) badData();
      checkScalar(buffer, at);
      break;
    default: badData();
    }
  }

  private void storeObject(byte tag, byte[] buffer, short at, short size) {
    switch (tag) {
    case TAG_ID: Util.arrayCopy(buffer, at, cardId, (short)0, ID_SIZE); break;
    case TAG_USER_PIN: userPin.update(buffer, at, PIN_SIZE); break;
    case TAG_ADMIN_PIN: adminPin.update(buffer, at, PIN_SIZE); break;
    case TAG_LIMITS: storeLimits(buffer, at); break;
    case TAG_NAME:
      Util.arrayCopy(buffer, at, name, (short)0, size);
      nameLength = size;
      break;
    default: signingKey.setS(buffer, at, KEY_SIZE);
    }
    storedTags |= (byte)(1 << tag);
  }

  private void setStatus(APDU apdu, byte[] buffer) {
    if (receiveSecure(apdu, buffer, MACED) != 0) ISOException.throwIt(ISO7816.SW_WRONG_LENGTH);
    byte wanted = buffer[ISO7816.OFFSET_P2];
    if (buffer[ISO7816.OFFSET_P1] != 0 || (wanted != ACTIVE && wanted != SUSPENDED))
      ISOException.throwIt(ISO7816.SW_INCORRECT_P1P2);
    if (FAULT == ACTIVATE_INCOMPLETE ? (storedTags & ALL_TAGS) == 0 : storedTags != ALL_TAGS) refuse();
    state = wanted;
  }

  private void credit(APDU apdu, byte[] buffer) {
    short length = receiveSecure(apdu, buffer, MACED);
    requireNoParameters(buffer);
    if (state != ACTIVE) refuse();
    if (length != 2) ISOException.throwIt(ISO7816.SW_WRONG_LENGTH);
    short amount = Util.getShort(buffer, ISO7816.OFFSET_CDATA);
    if (amount <= 0) badData();
    if (FAULT == CREDIT_OVERFLOW ? (short)(balance + amount) > maxBalance : amount > (short)(maxBalance - balance))
      ISOException.throwIt(SW_LIMIT);
    prepareEntry(KIND_CREDIT, amount, (short)(balance + amount), buffer, (short)0, (short)0);
    if (FAULT != CREDIT_NO_TRANSACTION) JCSystem.beginTransaction();
    balance += amount;
    refundable = 0;
    appendEntry();
    if (FAULT != CREDIT_NO_TRANSACTION) JCSystem.commitTransaction();
  }

  // PINs

  private OwnerPIN pinFor(byte[] buffer) {
    if (state == BLANK) refuse();
    byte reference = buffer[ISO7816.OFFSET_P2];
    if (buffer[ISO7816.OFFSET_P1] != 0) ISOException.throwIt(ISO7816.SW_INCORRECT_P1P2);
    if (reference != REF_USER && reference != REF_ADMIN) ISOException.throwIt(SW_NO_DATA);
    return reference == REF_USER ? userPin : adminPin;
  }

  private static void failPin(OwnerPIN pin) {
    byte tries = pin.getTriesRemaining();
    ISOException.throwIt(tries == 0 ? SW_BLOCKED : (short)(SW_TRIES | tries));
  }

  private void verify(APDU apdu, byte[] buffer) {
    short length = receive(apdu, buffer);
    OwnerPIN pin = pinFor(buffer);
    if (length == 0) {
      if (!pin.isValidated()) failPin(pin);
      return;
    }
    if (length != PIN_SIZE) ISOException.throwIt(ISO7816.SW_WRONG_LENGTH);
    if (!pin.check(buffer, ISO7816.OFFSET_CDATA, PIN_SIZE)) failPin(pin);
  }

  private void changePin(APDU apdu, byte[] buffer) {
    short length = receive(apdu, buffer);
    OwnerPIN pin = pinFor(buffer);
    if (length != 2 * PIN_SIZE) ISOException.throwIt(ISO7816.SW_WRONG_LENGTH);
    short fresh = ISO7816.OFFSET_CDATA + PIN_SIZE;
    checkPinFormat(buffer, fresh);
    if (!(FAULT == CHANGE_PIN_TRUSTS_SESSION && pin.isValidated()) &&
        !pin.check(buffer, ISO7816.OFFSET_CDATA, PIN_SIZE))
      failPin(pin);
    replacePin(pin, buffer, fresh);
  }

  private void unblock(APDU apdu, byte[] buffer) {
    short length = receive(apdu, buffer);
    if (buffer[ISO7816.OFFSET_P1] != 2 || buffer[ISO7816.OFFSET_P2] != REF_USER)
      ISOException.throwIt(ISO7816.SW_INCORRECT_P1P2);
    if (!adminPin.isValidated()) deny();
    if (length != PIN_SIZE) ISOException.throwIt(ISO7816.SW_WRONG_LENGTH);
    checkPinFormat(buffer, ISO7816.OFFSET_CDATA);
    replacePin(userPin, buffer, ISO7816.OFFSET_CDATA);
  }

  private static void replacePin(OwnerPIN pin, byte[] buffer, short at) {
    JCSystem.beginTransaction();
    pin.update(buffer, at, PIN_SIZE);
    JCSystem.commitTransaction();
  }

  /** Four to eight digits, padded with FF. */
  private static void checkPinFormat(byte[] buffer, short at) {
    short i = 0;
    while (i < PIN_SIZE && buffer[(short)(at + i)] >= '0' && buffer[(short)(at + i)] <= '9')
      i++;
    if (i < PIN_MIN) badData();
    for (; i < PIN_SIZE; i++)
      if (buffer[(short)(at + i)] != (byte)0xFF) badData();
  }

  // Money

  /** Takes an amount and the till's reference, of up to 8 bytes. Gives the card's id, the entry and their signature. */
  private void debit(APDU apdu, byte[] buffer) {
    short length = receive(apdu, buffer);
    requireNoParameters(buffer);
    if (FAULT == DEBIT_WHEN_SUSPENDED ? state == BLANK : state != ACTIVE) refuse();
    if (length < 2 || length > 2 + REFERENCE_MAX) ISOException.throwIt(ISO7816.SW_WRONG_LENGTH);
    short amount = Util.getShort(buffer, ISO7816.OFFSET_CDATA);
    if (FAULT == DEBIT_NEGATIVE ? amount == 0 : amount <= 0) badData();
    boolean hasPin = userPin.isValidated();
    if (!hasPin && amount > (short)(allowance - allowanceUsed)) deny();
    if (amount > maxDebit) ISOException.throwIt(SW_LIMIT);
    if (amount > balance) ISOException.throwIt(SW_FUNDS);
    prepareEntry(KIND_DEBIT, amount, (short)(balance - amount), buffer, (short)(ISO7816.OFFSET_CDATA + 2),
                 (short)(length - 2));

    short size = Util.arrayCopyNonAtomic(cardId, (short)0, buffer, (short)0, ID_SIZE);
    size = Util.arrayCopyNonAtomic(entry, (short)0, buffer, size, ENTRY_SIZE);
    signer.init(signingKey, Signature.MODE_SIGN);
    size += signer.sign(buffer, (short)0, size, buffer, size);

    JCSystem.beginTransaction();
    balance -= amount;
    allowanceUsed = hasPin ? 0 : (short)(allowanceUsed + amount);
    refundable = amount;
    appendEntry();
    JCSystem.commitTransaction();
    apdu.setOutgoingAndSend((short)0, size);
  }

  /** Gives back the last payment, once. */
  private void refund(APDU apdu, byte[] buffer) {
    requireNoParameters(buffer);
    if (!adminPin.isValidated()) deny();
    short amount = refundable;
    if (state != ACTIVE || amount <= 0) refuse();
    if (amount > (short)(maxBalance - balance)) ISOException.throwIt(SW_LIMIT);
    prepareEntry(KIND_REFUND, amount, (short)(balance + amount), buffer, (short)0, (short)0);
    JCSystem.beginTransaction();
    balance += amount;
    appendEntry();
    if (FAULT != REFUND_CLEARED_LATE) refundable = 0;
    JCSystem.commitTransaction();
    if (FAULT == REFUND_CLEARED_LATE) refundable = 0;
  }

  private void setLimits(APDU apdu, byte[] buffer) {
    short length = receive(apdu, buffer);
    requireNoParameters(buffer);
    if (!adminPin.isValidated() && !(FAULT == LIMITS_WRONG_PIN && userPin.isValidated())) deny();
    if (length != LIMITS_SIZE) ISOException.throwIt(ISO7816.SW_WRONG_LENGTH);
    checkLimits(buffer, ISO7816.OFFSET_CDATA);
    JCSystem.beginTransaction();
    storeLimits(buffer, ISO7816.OFFSET_CDATA);
    JCSystem.commitTransaction();
  }

  /** The most in the wallet, the most in one payment, and the most that is spent without a PIN. */
  private void checkLimits(byte[] buffer, short at) {
    short most = Util.getShort(buffer, at);
    short single = Util.getShort(buffer, (short)(at + 2));
    short free = Util.getShort(buffer, (short)(at + 4));
    if (free < 0 || single <= 0 || single < free || most < single || most < balance) badData();
  }

  private void storeLimits(byte[] buffer, short at) {
    maxBalance = Util.getShort(buffer, at);
    maxDebit = Util.getShort(buffer, (short)(at + 2));
    allowance = Util.getShort(buffer, (short)(at + 4));
  }

  // History and reading

  private void prepareEntry(byte kind, short amount, short newBalance, byte[] reference, short at, short size) {
    if (sequence == 0x7FFF) refuse();
    entry[0] = kind;
    Util.setShort(entry, (short)1, (short)(sequence + 1));
    Util.setShort(entry, (short)3, amount);
    Util.setShort(entry, (short)5, newBalance);
    if (FAULT != REFERENCE_NOT_PADDED) Util.arrayFillNonAtomic(entry, ENTRY_REFERENCE, REFERENCE_MAX, (byte)0);
    Util.arrayCopyNonAtomic(reference, at, entry, ENTRY_REFERENCE, size);
  }

  private void appendEntry() {
    short at = (short)((short)(sequence % ENTRIES) * ENTRY_SIZE);
    if (FAULT == LOG_NON_ATOMIC)
      Util.arrayCopyNonAtomic(entry, (short)0, history, at, ENTRY_SIZE);
    else
      Util.arrayCopy(entry, (short)0, history, at, ENTRY_SIZE);
    sequence++;
  }

  /** P1 counts back from 1, the newest entry. */
  private void readHistory(APDU apdu, byte[] buffer) {
    if (buffer[ISO7816.OFFSET_P2] != 4) ISOException.throwIt(ISO7816.SW_INCORRECT_P1P2);
    if (!userPin.isValidated() && !adminPin.isValidated()) deny();
    short back = FAULT == HISTORY_SIGNED_INDEX ? buffer[ISO7816.OFFSET_P1] : (short)(buffer[ISO7816.OFFSET_P1] & 0xFF);
    if (back == 0 || back > ENTRIES || back > sequence) ISOException.throwIt(ISO7816.SW_RECORD_NOT_FOUND);
    short slot = (short)((short)(sequence - back) % ENTRIES);
    Util.arrayCopyNonAtomic(history, (short)(slot * ENTRY_SIZE), buffer, (short)0, ENTRY_SIZE);
    apdu.setOutgoingAndSend((short)0, ENTRY_SIZE);
  }

  private void getBalance(APDU apdu, byte[] buffer) {
    requireNoParameters(buffer);
    if (state == BLANK) refuse();
    Util.setShort(buffer, (short)0, balance);
    apdu.setOutgoingAndSend((short)0, Util.setShort(buffer, (short)2, sequence));
  }

  private void getData(APDU apdu, byte[] buffer) {
    short size = 0;
    switch (Util.getShort(buffer, ISO7816.OFFSET_P1)) {
    case 0: buffer[size++] = state; break;
    case TAG_ID: size = Util.arrayCopyNonAtomic(cardId, (short)0, buffer, size, ID_SIZE); break;
    case TAG_LIMITS:
      size = Util.setShort(buffer, size, maxBalance);
      size = Util.setShort(buffer, size, maxDebit);
      size = Util.setShort(buffer, size, allowance);
      break;
    case TAG_NAME: size = Util.arrayCopyNonAtomic(name, (short)0, buffer, size, nameLength); break;
    default: ISOException.throwIt(SW_NO_DATA);
    }
    apdu.setOutgoingAndSend((short)0, size);
  }

  // Helpers

  /** A private key lies between 1 and the curve's order. */
  private static void checkScalar(byte[] buffer, short at) {
    short borrow = 0;
    byte any = 0;
    for (short i = KEY_SIZE - 1; i >= 0; i--) {
      byte next = buffer[(short)(at + i)];
      any |= next;
      borrow = (short)((short)((next & 0xFF) - (CURVE_N[i] & 0xFF) + borrow) >> 8);
    }
    if (any == 0 || borrow == 0) badData();
  }

  /** The class without its logical channel. */
  private static byte baseClass(byte cla) {
    if ((cla & 0x40) == 0) return (byte)(cla & 0xFC);
    return (byte)((cla & 0x90) | ((cla & 0x20) >> 3));
  }

  private static short receive(APDU apdu, byte[] buffer) {
    short got = apdu.setIncomingAndReceive();
    short length = apdu.getIncomingLength();
    if (length > (short)(buffer.length - ISO7816.OFFSET_CDATA)) ISOException.throwIt(ISO7816.SW_WRONG_LENGTH);
    while (got < length)
      got += apdu.receiveBytes((short)(ISO7816.OFFSET_CDATA + got));
    return length;
  }

  private static void requireNoParameters(byte[] buffer) {
    if (Util.getShort(buffer, ISO7816.OFFSET_P1) != 0) ISOException.throwIt(ISO7816.SW_INCORRECT_P1P2);
  }

  private static void deny() {
    ISOException.throwIt(ISO7816.SW_SECURITY_STATUS_NOT_SATISFIED);
  }
  private static void refuse() {
    ISOException.throwIt(ISO7816.SW_CONDITIONS_NOT_SATISFIED);
  }
  private static void badData() {
    ISOException.throwIt(ISO7816.SW_WRONG_DATA);
  }
}
