// Package AID: F0574C5401
package loadwallet;

import javacard.framework.*;
import javacard.security.*;
import javacardx.crypto.Cipher;
import org.globalplatform.GPSystem;
import org.globalplatform.SecureChannel;

/**
 * A prepaid wallet. The issuer manages it over the domain's secure channel, with MAC and encryption.
 * The holder pays small sums with no PIN, up to a running total that a right PIN clears.
 * A terminal that has the receipt key may reverse the last payment, once.
 * The balance and the status are public. The log needs the PIN.
 */
public class LoadWallet extends Applet {
  private static final byte NONE = 0, LOG_AFTER_COMMIT = 1, LOG_NON_ATOMIC = 2, LOAD_SEQUENCE_EARLY = 3,
                            LIMITS_UNGUARDED = 4, LEVEL_ANY_BIT = 5, LOAD_SUM_WRAPS = 6, NEGATIVE_PAYMENT = 7,
                            OLD_PIN_SKIPPED = 8, PIN_SURVIVES_DESELECT = 9, RECORD_NUMBER_SIGNED = 10,
                            REVERSAL_REPEATS = 11, SUSPENDED_PAYS = 12, TOTAL_CLEARED_EARLY = 13, KEY_BEFORE_CHECK = 14,
                            STATUS_SENDS_LE = 15;
  private static final byte FAULT = NONE;

  private static final byte INS_VERIFY = 0x20, INS_CHANGE_PIN = 0x24, INS_READ_LOG = (byte)0xB2,
                            INS_INITIALIZE_UPDATE = 0x50, INS_EXTERNAL_AUTHENTICATE = (byte)0x82, INS_SET_PIN = 0x2C,
                            INS_PUT_KEY = (byte)0xD8, INS_SET_LIMITS = (byte)0xDA, INS_SET_STATE = (byte)0xF0,
                            INS_LOAD = 0x30, INS_PAY = 0x40, INS_REVERSE = 0x42, INS_BALANCE = 0x5C,
                            INS_STATUS = (byte)0xCA;
  private static final byte NEW = 0, ACTIVE = 1, SUSPENDED = 2;
  private static final byte KIND_LOAD = 1, KIND_PAY = 2, KIND_REVERSE = 3;
  private static final short SW_TRIES = 0x63C0, SW_BLOCKED = 0x6983, SW_FUNDS = 0x6A84;
  private static final short DATA = ISO7816.OFFSET_CDATA;
  private static final byte PIN_SIZE = 8, PIN_TRIES = 3;
  /** An entry: kind, number (2), amount (2), new balance (2), merchant (4). */
  private static final short ENTRY = 11, ENTRIES = 5;
  private static final short LAST = 0x7FFF, STATUS_SIZE = 14;
  private static final byte ISSUER_LEVEL =
      (byte)(SecureChannel.AUTHENTICATED | SecureChannel.C_MAC | SecureChannel.C_DECRYPTION);

  private final OwnerPIN pin = new OwnerPIN(PIN_TRIES, PIN_SIZE);
  private final AESKey receiptKey = (AESKey)KeyBuilder.buildKey(KeyBuilder.TYPE_AES, KeyBuilder.LENGTH_AES_128, false);
  private final AESKey trialKey =
      (AESKey)KeyBuilder.buildKey(KeyBuilder.TYPE_AES_TRANSIENT_DESELECT, KeyBuilder.LENGTH_AES_128, false);
  private final Signature cmac = Signature.getInstance(Signature.ALG_AES_CMAC_128, false);
  private final Cipher aes = Cipher.getInstance(Cipher.ALG_AES_BLOCK_128_ECB_NOPAD, false);
  private final byte[] log = new byte[(short)(ENTRY * ENTRIES)];
  private final byte[] work = JCSystem.makeTransientByteArray((short)48, JCSystem.CLEAR_ON_DESELECT);

  private byte state = NEW;
  private boolean hasPin;
  private short balance, number, loadSequence;
  private short maxBalance = 10000, maxPayment = 2000, maxWithoutPin = 300, spentWithoutPin;
  private short logNext, logCount;
  /** The payment that may still be reversed: its amount, or 0, and its number. */
  private short reversible, reversibleNumber;

  public static void install(byte[] parameters, short offset, byte length) {
    new LoadWallet().register(parameters, (short)(offset + 1), parameters[offset]);
  }

  public void deselect() {
    if (FAULT != PIN_SURVIVES_DESELECT) pin.reset();
    GPSystem.getSecureChannel().resetSecurity();
  }

  public void process(APDU apdu) {
    if (selectingApplet()) return;
    byte[] buffer = apdu.getBuffer();
    byte ins = buffer[ISO7816.OFFSET_INS];
    if (!apdu.isValidCLA()) fail(ISO7816.SW_CLA_NOT_SUPPORTED);
    if (apdu.isCommandChainingCLA()) fail(ISO7816.SW_COMMAND_CHAINING_NOT_SUPPORTED);
    if (apdu.isISOInterindustryCLA()) {
      requirePlain(apdu);
      switch (ins) {
      case ISO7816.INS_SELECT: fail(ISO7816.SW_FILE_NOT_FOUND); return;
      case INS_VERIFY: verify(apdu); return;
      case INS_CHANGE_PIN: changePin(apdu); return;
      case INS_READ_LOG: readLog(apdu); return;
      default: fail(ISO7816.SW_INS_NOT_SUPPORTED); return;
      }
    }
    switch (ins) {
    case INS_INITIALIZE_UPDATE:
    case INS_EXTERNAL_AUTHENTICATE:
      short length = GPSystem.getSecureChannel().processSecurity(apdu);
      if (length > 0) apdu.setOutgoingAndSend(DATA, length);
      return;
    case INS_SET_PIN:
    case INS_PUT_KEY:
    case INS_SET_LIMITS:
    case INS_SET_STATE:
    case INS_LOAD: issuerCommand(apdu, ins); return;
    case INS_PAY:
      requirePlain(apdu);
      pay(apdu);
      return;
    case INS_REVERSE:
      requirePlain(apdu);
      reverse(apdu);
      return;
    case INS_BALANCE:
      requirePlain(apdu);
      requireParameters(buffer, (short)0);
      Util.setShort(work, (short)0, balance);
      reply(apdu, work, (short)0, (short)2);
      return;
    case INS_STATUS:
      requirePlain(apdu);
      status(apdu);
      return;
    default: fail(ISO7816.SW_INS_NOT_SUPPORTED);
    }
  }

  // The issuer

  private void issuerCommand(APDU apdu, byte ins) {
    byte[] buffer = apdu.getBuffer();
    SecureChannel channel = GPSystem.getSecureChannel();
    short length = receive(apdu);
    byte level = channel.getSecurityLevel();
    if (!(FAULT == LIMITS_UNGUARDED && ins == INS_SET_LIMITS)) {
      byte granted = (byte)(level & ISSUER_LEVEL);
      if (FAULT == LEVEL_ANY_BIT ? granted == 0 : granted != ISSUER_LEVEL)
        fail(ISO7816.SW_SECURITY_STATUS_NOT_SATISFIED);
    }
    length = (short)(channel.unwrap(buffer, (short)0, (short)(DATA + length)) - DATA);
    requireParameters(buffer, (short)0);
    switch (ins) {
    case INS_SET_PIN: setPin(buffer, length); break;
    case INS_PUT_KEY: putKey(channel, buffer, length); break;
    case INS_SET_LIMITS: setLimits(buffer, length); break;
    case INS_SET_STATE: setState(buffer, length); break;
    default: load(buffer, length);
    }
    if ((level & SecureChannel.R_MAC) != 0) {
      Util.setShort(buffer, (short)0, ISO7816.SW_NO_ERROR);
      apdu.setOutgoingAndSend((short)0, channel.wrap(buffer, (short)0, (short)2));
    }
  }

  private void setPin(byte[] buffer, short length) {
    requireLength(length, PIN_SIZE);
    requirePinFormat(buffer, DATA);
    JCSystem.beginTransaction();
    pin.update(buffer, DATA, PIN_SIZE);
    hasPin = true;
    JCSystem.commitTransaction();
    pin.reset();
  }

  /** The key under the DEK (16), and its check value (3). */
  private void putKey(SecureChannel channel, byte[] buffer, short length) {
    requireLength(length, (short)19);
    channel.decryptData(buffer, DATA, (short)16);
    AESKey tried = FAULT == KEY_BEFORE_CHECK ? receiptKey : trialKey;
    tried.setKey(buffer, DATA);
    Util.arrayFillNonAtomic(work, (short)0, (short)16, (byte)1);
    aes.init(tried, Cipher.MODE_ENCRYPT);
    aes.doFinal(work, (short)0, (short)16, work, (short)16);
    trialKey.clearKey();
    boolean isRight = same(work, (short)16, buffer, (short)(DATA + 16), (short)3);
    if (isRight) {
      JCSystem.beginTransaction();
      receiptKey.setKey(buffer, DATA);
      JCSystem.commitTransaction();
    }
    Util.arrayFillNonAtomic(buffer, DATA, (short)16, (byte)0);
    if (!isRight) fail(ISO7816.SW_WRONG_DATA);
  }

  /** The most that the wallet holds, that one payment takes, and that is spent with no PIN. */
  private void setLimits(byte[] buffer, short length) {
    requireLength(length, (short)6);
    short most = Util.getShort(buffer, DATA);
    short payment = Util.getShort(buffer, (short)(DATA + 2));
    short withoutPin = Util.getShort(buffer, (short)(DATA + 4));
    if (withoutPin < 0 || payment < withoutPin || most < payment || most < balance) fail(ISO7816.SW_WRONG_DATA);
    JCSystem.beginTransaction();
    maxBalance = most;
    maxPayment = payment;
    maxWithoutPin = withoutPin;
    JCSystem.commitTransaction();
  }

  private void setState(byte[] buffer, short length) {
    requireLength(length, (short)1);
    byte next = buffer[DATA];
    if (next != ACTIVE && next != SUSPENDED) fail(ISO7816.SW_WRONG_DATA);
    if (!hasPin || !receiptKey.isInitialized()) fail(ISO7816.SW_CONDITIONS_NOT_SATISFIED);
    state = next;
  }

  /** The load's sequence number (2), which lets the issuer try again safely, and the amount (2). */
  private void load(byte[] buffer, short length) {
    requireLength(length, (short)4);
    requireActive();
    short sequence = Util.getShort(buffer, DATA);
    short amount = Util.getShort(buffer, (short)(DATA + 2));
    if (loadSequence == LAST || sequence != (short)(loadSequence + 1)) fail(ISO7816.SW_CONDITIONS_NOT_SATISFIED);
    if (amount <= 0) fail(ISO7816.SW_WRONG_DATA);
    if (FAULT == LOAD_SUM_WRAPS ? (short)(balance + amount) > maxBalance : amount > (short)(maxBalance - balance))
      fail(SW_FUNDS);
    Util.arrayFillNonAtomic(work, (short)7, (short)4, (byte)0);
    describe(KIND_LOAD, amount, (short)(balance + amount));
    if (FAULT == LOAD_SEQUENCE_EARLY) loadSequence = sequence;
    JCSystem.beginTransaction();
    if (FAULT != LOAD_SEQUENCE_EARLY) loadSequence = sequence;
    balance += amount;
    number++;
    reversible = 0;
    appendLog();
    JCSystem.commitTransaction();
  }

  // The holder

  private void verify(APDU apdu) {
    byte[] buffer = apdu.getBuffer();
    requireParameters(buffer, (short)0x0080);
    short length = receive(apdu);
    if (state == NEW) fail(ISO7816.SW_CONDITIONS_NOT_SATISFIED);
    if (length == 0) {
      if (!pin.isValidated()) failPin();
      return;
    }
    requireLength(length, PIN_SIZE);
    if (FAULT == TOTAL_CLEARED_EARLY) spentWithoutPin = 0;
    if (!pin.check(buffer, DATA, PIN_SIZE)) failPin();
    if (spentWithoutPin != 0) spentWithoutPin = 0;
  }

  /** The old PIN, and the new one. */
  private void changePin(APDU apdu) {
    byte[] buffer = apdu.getBuffer();
    requireParameters(buffer, (short)0x0080);
    requireLength(receive(apdu), (short)(2 * PIN_SIZE));
    if (state == NEW) fail(ISO7816.SW_CONDITIONS_NOT_SATISFIED);
    requirePinFormat(buffer, (short)(DATA + PIN_SIZE));
    if (!(FAULT == OLD_PIN_SKIPPED && pin.isValidated()) && !pin.check(buffer, DATA, PIN_SIZE)) failPin();
    JCSystem.beginTransaction();
    pin.update(buffer, (short)(DATA + PIN_SIZE), PIN_SIZE);
    JCSystem.commitTransaction();
    pin.reset();
  }

  /**
   * The amount (2), the merchant (4) and the terminal's nonce (4). Gives the log entry, and a MAC of it and the nonce.
   */
  private void pay(APDU apdu) {
    byte[] buffer = apdu.getBuffer();
    requireParameters(buffer, (short)0);
    requireLength(receive(apdu), (short)10);
    if (FAULT == SUSPENDED_PAYS ? state == NEW : state != ACTIVE) fail(ISO7816.SW_CONDITIONS_NOT_SATISFIED);
    short amount = Util.getShort(buffer, DATA);
    if (FAULT == NEGATIVE_PAYMENT ? amount == 0 : amount <= 0) fail(ISO7816.SW_WRONG_DATA);
    if (amount > maxPayment) fail(ISO7816.SW_WRONG_DATA);
    boolean isVerified = pin.isValidated();
    if (!isVerified) {
      if (pin.getTriesRemaining() == 0) fail(SW_BLOCKED);
      if (amount > (short)(maxWithoutPin - spentWithoutPin)) fail(ISO7816.SW_SECURITY_STATUS_NOT_SATISFIED);
    }
    if (amount > balance) fail(SW_FUNDS);
    Util.arrayCopyNonAtomic(buffer, (short)(DATA + 2), work, (short)7, (short)8);
    describe(KIND_PAY, amount, (short)(balance - amount));
    cmac.init(receiptKey, Signature.MODE_SIGN);
    cmac.sign(work, (short)0, (short)(ENTRY + 4), work, (short)16);
    JCSystem.beginTransaction();
    balance -= amount;
    number++;
    if (!isVerified) spentWithoutPin += amount;
    reversible = amount;
    reversibleNumber = number;
    if (FAULT != LOG_AFTER_COMMIT) appendLog();
    JCSystem.commitTransaction();
    if (FAULT == LOG_AFTER_COMMIT) appendLog();
    Util.arrayCopyNonAtomic(work, (short)16, work, ENTRY, (short)8);
    reply(apdu, work, (short)0, (short)(ENTRY + 8));
  }

  /** The merchant (4), and a MAC (8) of the kind, the payment's number and amount, and the merchant. */
  private void reverse(APDU apdu) {
    byte[] buffer = apdu.getBuffer();
    requireParameters(buffer, (short)0);
    requireLength(receive(apdu), (short)12);
    requireActive();
    if (reversible == 0) fail(ISO7816.SW_CONDITIONS_NOT_SATISFIED);
    work[0] = KIND_REVERSE;
    Util.setShort(work, (short)1, reversibleNumber);
    Util.setShort(work, (short)3, reversible);
    Util.arrayCopyNonAtomic(buffer, DATA, work, (short)5, (short)4);
    cmac.init(receiptKey, Signature.MODE_SIGN);
    cmac.sign(work, (short)0, (short)9, work, (short)16);
    if (!same(work, (short)16, buffer, (short)(DATA + 4), (short)8)) fail(ISO7816.SW_SECURITY_STATUS_NOT_SATISFIED);
    if (reversible > (short)(maxBalance - balance)) fail(SW_FUNDS);
    Util.arrayCopyNonAtomic(buffer, DATA, work, (short)7, (short)4);
    describe(KIND_REVERSE, reversible, (short)(balance + reversible));
    JCSystem.beginTransaction();
    balance += reversible;
    number++;
    if (FAULT != REVERSAL_REPEATS) reversible = 0;
    appendLog();
    JCSystem.commitTransaction();
    reply(apdu, work, (short)0, ENTRY);
  }

  /** P1 counts from the newest entry, which is 1. */
  private void readLog(APDU apdu) {
    byte[] buffer = apdu.getBuffer();
    if (buffer[ISO7816.OFFSET_P2] != 4) fail(ISO7816.SW_INCORRECT_P1P2);
    if (!pin.isValidated()) fail(ISO7816.SW_SECURITY_STATUS_NOT_SATISFIED);
    short record =
        FAULT == RECORD_NUMBER_SIGNED ? buffer[ISO7816.OFFSET_P1] : (short)(buffer[ISO7816.OFFSET_P1] & 0xFF);
    if (record == 0 || record > logCount) fail(ISO7816.SW_RECORD_NOT_FOUND);
    short index = (short)(logNext - record);
    if (index < 0) index += ENTRIES;
    reply(apdu, log, (short)(index * ENTRY), ENTRY);
  }

  private void status(APDU apdu) {
    requireParameters(apdu.getBuffer(), (short)0);
    work[0] = state;
    work[1] = (byte)logCount;
    short at = Util.setShort(work, (short)2, number);
    at = Util.setShort(work, at, loadSequence);
    at = Util.setShort(work, at, maxBalance);
    at = Util.setShort(work, at, maxPayment);
    at = Util.setShort(work, at, maxWithoutPin);
    Util.setShort(work, at, spentWithoutPin);
    short expected = apdu.setOutgoing();
    if (expected < STATUS_SIZE) fail((short)(ISO7816.SW_CORRECT_LENGTH_00 | STATUS_SIZE));
    short length = FAULT == STATUS_SENDS_LE && expected <= (short)work.length ? expected : STATUS_SIZE;
    apdu.setOutgoingLength(length);
    apdu.sendBytesLong(work, (short)0, length);
  }

  // Helpers

  /** Starts the next log entry in the work area, where the caller has put the merchant. */
  private void describe(byte kind, short amount, short newBalance) {
    if (number == LAST) fail(ISO7816.SW_CONDITIONS_NOT_SATISFIED);
    work[0] = kind;
    Util.setShort(work, (short)1, (short)(number + 1));
    Util.setShort(work, (short)3, amount);
    Util.setShort(work, (short)5, newBalance);
  }

  private void appendLog() {
    short at = (short)(logNext * ENTRY);
    if (FAULT == LOG_NON_ATOMIC)
      Util.arrayCopyNonAtomic(work, (short)0, log, at, ENTRY);
    else
      Util.arrayCopy(work, (short)0, log, at, ENTRY);
    logNext = (short)((short)(logNext + 1) % ENTRIES);
    if (logCount < ENTRIES) logCount++;
  }

  private void requireActive() {
    if (state != ACTIVE) fail(ISO7816.SW_CONDITIONS_NOT_SATISFIED);
  }

  private void failPin() {
    byte tries = pin.getTriesRemaining();
    fail(tries == 0 ? SW_BLOCKED : (short)(SW_TRIES | tries));
  }

  /** Four to eight digits, padded with FF. */
  private static void requirePinFormat(byte[] buffer, short offset) {
    short i = 0;
    while (i < PIN_SIZE && buffer[(short)(offset + i)] >= '0' && buffer[(short)(offset + i)] <= '9')
      i++;
    if (i < 4) fail(ISO7816.SW_WRONG_DATA);
    for (; i < PIN_SIZE; i++) {
      if (buffer[(short)(offset + i)] != (byte)0xFF) fail(ISO7816.SW_WRONG_DATA);
    }
  }

  private static boolean same(byte[] a, short aOffset, byte[] b, short bOffset, short length) {
    byte difference = 0;
    for (short i = 0; i < length; i++)
      difference |= (byte)(a[(short)(aOffset + i)] ^ b[(short)(bOffset + i)]);
    return difference == 0;
  }

  private static short receive(APDU apdu) {
    short received = apdu.setIncomingAndReceive();
    short length = apdu.getIncomingLength();
    if (length > (short)(apdu.getBuffer().length - DATA)) fail(ISO7816.SW_WRONG_LENGTH);
    while (received < length)
      received += apdu.receiveBytes((short)(DATA + received));
    return length;
  }

  private static void reply(APDU apdu, byte[] source, short offset, short length) {
    Util.arrayCopyNonAtomic(source, offset, apdu.getBuffer(), (short)0, length);
    apdu.setOutgoingAndSend((short)0, length);
  }

  private static void requirePlain(APDU apdu) {
    if (apdu.isSecureMessagingCLA()) fail(ISO7816.SW_SECURE_MESSAGING_NOT_SUPPORTED);
  }

  private static void requireParameters(byte[] buffer, short expected) {
    if (Util.getShort(buffer, ISO7816.OFFSET_P1) != expected) fail(ISO7816.SW_INCORRECT_P1P2);
  }

  private static void requireLength(short length, short expected) {
    if (length != expected) fail(ISO7816.SW_WRONG_LENGTH);
  }

  private static void fail(short status) {
    ISOException.throwIt(status);
  }
}
