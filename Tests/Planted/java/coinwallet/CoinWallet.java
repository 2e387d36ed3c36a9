// Package AID: F048440001
package coinwallet;

import javacard.framework.*;
import javacard.security.*;
import org.globalplatform.GPSystem;
import org.globalplatform.SecureChannel;

/**
 * A prepaid wallet with a secp256k1 account key.
 *
 * The issuer personalizes, loads and suspends it over the domain's secure channel. The holder pays, signs and reads
 * the log with a PIN. Small payments need no PIN until their sum reaches the issuer's limit. GET DATA is public.
 * A PIN block is 4 to 8 ASCII digits padded with FF; a PUK has 8 digits.
 */
public final class CoinWallet extends Applet {
  private static final byte NONE = 0, LOG_AFTER_COMMIT = 1, PUT_KEY_NO_TRANSACTION = 2, FLAG_BEFORE_GENERATE = 3,
                            LEVEL_ANY_BIT = 4, STATUS_UNWRAP_BY_CLASS = 5, PIN_SURVIVES_DESELECT = 6,
                            CHANGE_SKIPS_OLD_PIN = 7, UNBLOCK_BEFORE_PUK = 8, NEGATIVE_DEBIT = 9, CREDIT_OVERFLOW = 10,
                            COUNTER_WRAPS = 11, GET_DATA_TRUSTS_LE = 12, TLV_OVERRUN = 13, SIGN_WHEN_SUSPENDED = 14,
                            SIGN_HASH_NO_PIN = 15;
  private static final byte FAULT = NONE;

  private static final byte INS_VERIFY = 0x20, INS_CHANGE_PIN = 0x24, INS_UNBLOCK = 0x2C, INS_GET_DATA = (byte)0xCA,
                            INS_READ_LOG = (byte)0xB2, INS_INITIALIZE_UPDATE = 0x50,
                            INS_EXTERNAL_AUTHENTICATE = (byte)0x82, INS_STORE_DATA = (byte)0xE2,
                            INS_PUT_KEY = (byte)0xD8, INS_SET_STATUS = (byte)0xF0, INS_CREDIT = 0x40, INS_DEBIT = 0x44,
                            INS_GENERATE = 0x46, INS_SIGN = 0x2A;
  private static final byte NEW = 1, ACTIVE = 2, SUSPENDED = 3;
  private static final byte TAG_PIN = (byte)0x81, TAG_PUK = (byte)0x82, TAG_LIMIT = (byte)0x83, TAG_LABEL = (byte)0x84;
  private static final byte MAC = SecureChannel.AUTHENTICATED | SecureChannel.C_MAC;
  private static final byte SECRET = MAC | SecureChannel.C_DECRYPTION;
  private static final short SW_TRIES = 0x63C0, SW_BLOCKED = 0x6983, SW_NO_DATA = 0x6A88, SW_NO_FUNDS = 0x6A84;
  private static final short DATA = ISO7816.OFFSET_CDATA;
  private static final byte BLOCK = 8;
  private static final short MAX_BALANCE = 30000, MAX_COUNT = 0x7FFF, MAX_LABEL = 24, RECORDS = 6, RECORD = 7;

  private static final byte[] P = {-1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1,
                                   -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -2, -1, -1, -4, 47};
  private static final byte[] G = {
      4,   121, -66, 102, 126, -7,   -36, -69, -84, 85,  -96,  98, -107, -50,  -121, 11,  7,    2,   -101, -4,  -37, 45,
      -50, 40,  -39, 89,  -14, -127, 91,  22,  -8,  23,  -104, 72, 58,   -38,  119,  38,  -93,  -60, 101,  93,  -92, -5,
      -4,  14,  17,  8,   -88, -3,   23,  -76, 72,  -90, -123, 84, 25,   -100, 71,   -48, -113, -5,  16,   -44, -72};
  private static final byte[] N = {-1,  -1,  -1,  -1,  -1,  -1, -1,  -1, -1,  -1,  -1, -1,   -1,  -1, -1, -2,
                                   -70, -82, -36, -26, -81, 72, -96, 59, -65, -46, 94, -116, -48, 54, 65, 65};

  private final OwnerPIN pin = new OwnerPIN((byte)3, BLOCK), puk = new OwnerPIN((byte)5, BLOCK);
  private final AESKey paymentKey = (AESKey)KeyBuilder.buildKey(KeyBuilder.TYPE_AES, KeyBuilder.LENGTH_AES_128, false);
  private final Signature cmac = Signature.getInstance(Signature.ALG_AES_CMAC_128, false);
  private final Signature ecdsa = Signature.getInstance(Signature.ALG_ECDSA_SHA_256, false);
  private final KeyPair account = new KeyPair(KeyPair.ALG_EC_FP, KeyBuilder.LENGTH_EC_FP_256);
  private final byte[] label = new byte[MAX_LABEL], log = new byte[RECORDS * RECORD];
  private final byte[] scratch = JCSystem.makeTransientByteArray((short)80, JCSystem.CLEAR_ON_DESELECT);

  private byte state = NEW, keyVersion;
  private boolean hasPin, hasPuk, hasAccount;
  private short balance, counter, signatures, limit, spentWithoutPin, labelLength, logNext, logCount;

  private CoinWallet(byte[] zeros) {
    setCurve((ECKey)account.getPublic(), zeros);
    setCurve((ECKey)account.getPrivate(), zeros);
  }

  public static void install(byte[] parameters, short offset, byte length) {
    new CoinWallet(new byte[32]).register(parameters, (short)(offset + 1), parameters[offset]);
  }

  private static void setCurve(ECKey key, byte[] zeros) {
    key.setFieldFP(P, (short)0, (short)32);
    key.setA(zeros, (short)0, (short)32);
    zeros[31] = 7;
    key.setB(zeros, (short)0, (short)32);
    zeros[31] = 0;
    key.setG(G, (short)0, (short)65);
    key.setR(N, (short)0, (short)32);
    key.setK((short)1);
  }

  public void deselect() {
    if (FAULT != PIN_SURVIVES_DESELECT) pin.reset();
    puk.reset();
    GPSystem.getSecureChannel().resetSecurity();
  }

  public void process(APDU apdu) {
    if (selectingApplet()) return;
    byte[] buffer = apdu.getBuffer();
    byte ins = buffer[ISO7816.OFFSET_INS];
    require(apdu.isValidCLA() && (byte)(buffer[ISO7816.OFFSET_CLA] & 0xE0) != (byte)0xA0, ISO7816.SW_CLA_NOT_SUPPORTED);
    require(!apdu.isCommandChainingCLA(), ISO7816.SW_COMMAND_CHAINING_NOT_SUPPORTED);
    if (apdu.isISOInterindustryCLA()) {
      require(!apdu.isSecureMessagingCLA(), ISO7816.SW_SECURE_MESSAGING_NOT_SUPPORTED);
      switch (ins) {
      case ISO7816.INS_SELECT: ISOException.throwIt(ISO7816.SW_FILE_NOT_FOUND); return;
      case INS_VERIFY: verify(apdu, buffer); return;
      case INS_CHANGE_PIN: changePin(apdu, buffer); return;
      case INS_UNBLOCK: unblock(apdu, buffer); return;
      case INS_GET_DATA: getData(apdu, buffer); return;
      case INS_READ_LOG: readLog(apdu, buffer); return;
      default: ISOException.throwIt(ISO7816.SW_INS_NOT_SUPPORTED);
      }
    }
    switch (ins) {
    case INS_INITIALIZE_UPDATE:
    case INS_EXTERNAL_AUTHENTICATE:
      short length = GPSystem.getSecureChannel().processSecurity(apdu);
      if (length > 0) apdu.setOutgoingAndSend(DATA, length);
      return;
    case INS_STORE_DATA: storeData(apdu, buffer); return;
    case INS_PUT_KEY: putKey(apdu, buffer); return;
    case INS_SET_STATUS: setStatus(apdu, buffer); return;
    case INS_CREDIT: credit(apdu, buffer); return;
    }
    require(!apdu.isSecureMessagingCLA(), ISO7816.SW_SECURE_MESSAGING_NOT_SUPPORTED);
    switch (ins) {
    case INS_DEBIT: debit(apdu, buffer); return;
    case INS_GENERATE: generate(apdu, buffer); return;
    case INS_SIGN: sign(apdu, buffer); return;
    default: ISOException.throwIt(ISO7816.SW_INS_NOT_SUPPORTED);
    }
  }

  // The issuer

  /** Checks the session, removes its protection, and gives the length of the clear data. */
  private static short unwrap(APDU apdu, byte[] buffer, byte needed) {
    short length = receive(apdu, buffer);
    SecureChannel channel = GPSystem.getSecureChannel();
    byte level = (byte)(channel.getSecurityLevel() & needed);
    require(FAULT == LEVEL_ANY_BIT ? level != 0 : level == needed, ISO7816.SW_SECURITY_STATUS_NOT_SATISFIED);
    return (short)(channel.unwrap(buffer, (short)0, (short)(DATA + length)) - DATA);
  }

  private static void acknowledge(APDU apdu, byte[] buffer) {
    SecureChannel channel = GPSystem.getSecureChannel();
    if ((channel.getSecurityLevel() & SecureChannel.R_MAC) == 0) return;
    Util.setShort(buffer, (short)0, ISO7816.SW_NO_ERROR);
    apdu.setOutgoingAndSend((short)0, channel.wrap(buffer, (short)0, (short)2));
  }

  /** A list of data objects, which is kept whole or not at all. The PIN and the PUK are set only before activation. */
  private void storeData(APDU apdu, byte[] buffer) {
    short end = (short)(DATA + unwrap(apdu, buffer, SECRET));
    parameters(buffer, (short)0x8000);
    require(end > DATA, ISO7816.SW_WRONG_LENGTH);
    for (short at = DATA; at < end;) {
      require((short)(end - at) >= 2, ISO7816.SW_WRONG_DATA);
      byte tag = buffer[at++];
      short length = (short)(buffer[at++] & 0xFF);
      if (FAULT != TLV_OVERRUN) require(length <= (short)(end - at), ISO7816.SW_WRONG_DATA);
      switch (tag) {
      case TAG_PIN:
      case TAG_PUK:
        require(state == NEW, ISO7816.SW_CONDITIONS_NOT_SATISFIED);
        require(length == BLOCK && digits(buffer, at) >= (tag == TAG_PIN ? 4 : BLOCK), ISO7816.SW_WRONG_DATA);
        break;
      case TAG_LIMIT:
        require(length == 2, ISO7816.SW_WRONG_DATA);
        short value = Util.getShort(buffer, at);
        require(value >= 0 && value <= MAX_BALANCE, ISO7816.SW_WRONG_DATA);
        break;
      case TAG_LABEL: require(length <= MAX_LABEL, ISO7816.SW_WRONG_DATA); break;
      default: ISOException.throwIt(ISO7816.SW_WRONG_DATA);
      }
      at += length;
    }
    JCSystem.beginTransaction();
    for (short at = DATA; at < end;) {
      byte tag = buffer[at++];
      short length = buffer[at++];
      switch (tag) {
      case TAG_PIN:
        pin.update(buffer, at, BLOCK);
        hasPin = true;
        break;
      case TAG_PUK:
        puk.update(buffer, at, BLOCK);
        hasPuk = true;
        break;
      case TAG_LIMIT: limit = Util.getShort(buffer, at); break;
      default: Util.arrayCopy(buffer, at, label, (short)0, length); labelLength = length;
      }
      at += length;
    }
    JCSystem.commitTransaction();
    Util.arrayFillNonAtomic(buffer, DATA, (short)(end - DATA), (byte)0);
    acknowledge(apdu, buffer);
  }

  /** A version above the present one, and the payment key under the DEK. */
  private void putKey(APDU apdu, byte[] buffer) {
    require(unwrap(apdu, buffer, MAC) == 17, ISO7816.SW_WRONG_LENGTH);
    parameters(buffer, (short)0x0001);
    require(buffer[DATA] > keyVersion, ISO7816.SW_WRONG_DATA);
    GPSystem.getSecureChannel().decryptData(buffer, (short)(DATA + 1), (short)16);
    if (FAULT != PUT_KEY_NO_TRANSACTION) JCSystem.beginTransaction();
    paymentKey.setKey(buffer, (short)(DATA + 1));
    keyVersion = buffer[DATA];
    if (FAULT != PUT_KEY_NO_TRANSACTION) JCSystem.commitTransaction();
    Util.arrayFillNonAtomic(buffer, DATA, (short)17, (byte)0);
    acknowledge(apdu, buffer);
  }

  private void setStatus(APDU apdu, byte[] buffer) {
    short length;
    if (FAULT == STATUS_UNWRAP_BY_CLASS && !apdu.isSecureMessagingCLA())
      length = receive(apdu, buffer);
    else
      length = unwrap(apdu, buffer, MAC);
    require(length == 1, ISO7816.SW_WRONG_LENGTH);
    parameters(buffer, (short)0);
    byte next = buffer[DATA];
    require(next == ACTIVE || next == SUSPENDED, ISO7816.SW_WRONG_DATA);
    require(hasPin && hasPuk && keyVersion != 0, ISO7816.SW_CONDITIONS_NOT_SATISFIED);
    state = next;
    acknowledge(apdu, buffer);
  }

  private void credit(APDU apdu, byte[] buffer) {
    require(unwrap(apdu, buffer, MAC) == 2, ISO7816.SW_WRONG_LENGTH);
    parameters(buffer, (short)0);
    requireActive();
    short amount = Util.getShort(buffer, DATA);
    require(amount > 0, ISO7816.SW_WRONG_DATA);
    if (FAULT == CREDIT_OVERFLOW)
      require((short)(balance + amount) <= MAX_BALANCE, SW_NO_FUNDS);
    else
      require(amount <= (short)(MAX_BALANCE - balance), SW_NO_FUNDS);
    require(counter < MAX_COUNT, ISO7816.SW_CONDITIONS_NOT_SATISFIED);
    JCSystem.beginTransaction();
    balance += amount;
    counter++;
    append(INS_CREDIT, amount);
    JCSystem.commitTransaction();
    acknowledge(apdu, buffer);
  }

  // The PIN

  private void verify(APDU apdu, byte[] buffer) {
    short length = receive(apdu, buffer);
    require(state != NEW, ISO7816.SW_CONDITIONS_NOT_SATISFIED);
    if (Util.getShort(buffer, ISO7816.OFFSET_P1) == (short)0xFF80) {
      require(length == 0, ISO7816.SW_WRONG_LENGTH);
      pin.reset();
      return;
    }
    parameters(buffer, (short)0x0080);
    if (length == 0) {
      require(pin.isValidated(), (short)(SW_TRIES | pin.getTriesRemaining()));
      return;
    }
    require(length == BLOCK, ISO7816.SW_WRONG_LENGTH);
    check(pin, buffer);
    if (spentWithoutPin != 0) spentWithoutPin = 0;
  }

  private void changePin(APDU apdu, byte[] buffer) {
    receiveNewPin(apdu, buffer);
    if (FAULT != CHANGE_SKIPS_OLD_PIN || !pin.isValidated()) check(pin, buffer);
    replacePin(buffer);
  }

  private void unblock(APDU apdu, byte[] buffer) {
    receiveNewPin(apdu, buffer);
    if (FAULT == UNBLOCK_BEFORE_PUK) pin.resetAndUnblock();
    check(puk, buffer);
    puk.reset();
    replacePin(buffer);
  }

  private void receiveNewPin(APDU apdu, byte[] buffer) {
    require(receive(apdu, buffer) == (short)(2 * BLOCK), ISO7816.SW_WRONG_LENGTH);
    parameters(buffer, (short)0x0080);
    requireActive();
    require(digits(buffer, (short)(DATA + BLOCK)) >= 4, ISO7816.SW_WRONG_DATA);
  }

  private void replacePin(byte[] buffer) {
    pin.reset();
    JCSystem.beginTransaction();
    pin.update(buffer, (short)(DATA + BLOCK), BLOCK);
    JCSystem.commitTransaction();
  }

  private static void check(OwnerPIN secret, byte[] buffer) {
    require(secret.getTriesRemaining() > 0, SW_BLOCKED);
    if (!secret.check(buffer, DATA, BLOCK)) ISOException.throwIt((short)(SW_TRIES | secret.getTriesRemaining()));
  }

  /** The number of digits in a PIN block, or 0 if it is malformed. */
  private static short digits(byte[] buffer, short at) {
    short count = 0;
    for (short i = 0; i < BLOCK; i++) {
      byte b = buffer[(short)(at + i)];
      if (count == i && b >= 0x30 && b <= 0x39)
        count++;
      else if (b != (byte)0xFF)
        return 0;
    }
    return count;
  }

  // The holder

  /** Takes an amount and the terminal's nonce of four bytes. Gives the counter, the balance and a cryptogram. */
  private void debit(APDU apdu, byte[] buffer) {
    require(receive(apdu, buffer) == 6, ISO7816.SW_WRONG_LENGTH);
    parameters(buffer, (short)0);
    requireActive();
    require(pin.getTriesRemaining() > 0, SW_BLOCKED);
    short amount = Util.getShort(buffer, DATA);
    require(FAULT == NEGATIVE_DEBIT ? amount != 0 : amount > 0, ISO7816.SW_WRONG_DATA);
    boolean verified = pin.isValidated();
    require(verified || amount <= (short)(limit - spentWithoutPin), ISO7816.SW_SECURITY_STATUS_NOT_SATISFIED);
    require(amount <= balance, SW_NO_FUNDS);
    if (FAULT != COUNTER_WRAPS) require(counter < MAX_COUNT, ISO7816.SW_CONDITIONS_NOT_SATISFIED);
    JCSystem.beginTransaction();
    balance -= amount;
    counter++;
    if (!verified) spentWithoutPin += amount;
    if (FAULT != LOG_AFTER_COMMIT) append(INS_DEBIT, amount);
    JCSystem.commitTransaction();
    if (FAULT == LOG_AFTER_COMMIT) append(INS_DEBIT, amount);
    Util.setShort(scratch, (short)0, counter);
    Util.setShort(scratch, (short)2, balance);
    cmac.init(paymentKey, Signature.MODE_SIGN);
    cmac.update(buffer, DATA, (short)6);
    cmac.sign(scratch, (short)0, (short)4, scratch, (short)4);
    send(apdu, (short)12);
  }

  private void append(byte kind, short amount) {
    scratch[0] = kind;
    Util.setShort(scratch, (short)1, counter);
    Util.setShort(scratch, (short)3, amount);
    Util.setShort(scratch, (short)5, balance);
    Util.arrayCopy(scratch, (short)0, log, (short)(logNext * RECORD), RECORD);
    logNext = (short)((short)(logNext + 1) % RECORDS);
    if (logCount < RECORDS) logCount++;
  }

  /** P1 is the record, and 1 is the newest. */
  private void readLog(APDU apdu, byte[] buffer) {
    require(buffer[ISO7816.OFFSET_P2] == 0x04, ISO7816.SW_INCORRECT_P1P2);
    requirePin();
    short number = (short)(buffer[ISO7816.OFFSET_P1] & 0xFF);
    require(number >= 1 && number <= logCount, ISO7816.SW_RECORD_NOT_FOUND);
    short slot = (short)((short)(logNext + RECORDS - number) % RECORDS);
    Util.arrayCopyNonAtomic(log, (short)(slot * RECORD), scratch, (short)0, RECORD);
    send(apdu, RECORD);
  }

  /** Makes the account's key, once. */
  private void generate(APDU apdu, byte[] buffer) {
    parameters(buffer, (short)0);
    requireActive();
    requirePin();
    require(!hasAccount, ISO7816.SW_CONDITIONS_NOT_SATISFIED);
    if (FAULT == FLAG_BEFORE_GENERATE) hasAccount = true;
    account.genKeyPair();
    if (FAULT != FLAG_BEFORE_GENERATE) hasAccount = true;
    send(apdu, ((ECPublicKey)account.getPublic()).getW(scratch, (short)0));
  }

  /** Signs a message (P1 = 0) or its SHA-256 (P1 = 1). */
  private void sign(APDU apdu, byte[] buffer) {
    short length = receive(apdu, buffer);
    byte mode = buffer[ISO7816.OFFSET_P1];
    require((mode == 0 || mode == 1) && buffer[ISO7816.OFFSET_P2] == 0, ISO7816.SW_INCORRECT_P1P2);
    if (FAULT == SIGN_WHEN_SUSPENDED)
      require(state != NEW, ISO7816.SW_CONDITIONS_NOT_SATISFIED);
    else
      requireActive();
    if (mode == 0) {
      requirePin();
      require(length > 0, ISO7816.SW_WRONG_LENGTH);
    } else {
      if (FAULT != SIGN_HASH_NO_PIN) requirePin();
      require(length == 32, ISO7816.SW_WRONG_LENGTH);
    }
    require(hasAccount, SW_NO_DATA);
    require(signatures < MAX_COUNT, ISO7816.SW_CONDITIONS_NOT_SATISFIED);
    signatures++;
    ecdsa.init(account.getPrivate(), Signature.MODE_SIGN);
    send(apdu, mode == 0 ? ecdsa.sign(buffer, DATA, length, scratch, (short)0)
                         : ecdsa.signPreComputedHash(buffer, DATA, length, scratch, (short)0));
  }

  private void getData(APDU apdu, byte[] buffer) {
    short length = 0;
    switch (Util.getShort(buffer, ISO7816.OFFSET_P1)) {
    case 0x0101:
      scratch[0] = state;
      Util.setShort(scratch, (short)1, balance);
      Util.setShort(scratch, (short)3, counter);
      scratch[5] = (byte)logCount;
      length = Util.setShort(scratch, (short)6, signatures);
      break;
    case 0x0102:
      scratch[0] = pin.getTriesRemaining();
      scratch[1] = puk.getTriesRemaining();
      Util.setShort(scratch, (short)2, limit);
      length = Util.setShort(scratch, (short)4, spentWithoutPin);
      break;
    case 0x0103: length = Util.arrayCopyNonAtomic(label, (short)0, scratch, (short)0, labelLength); break;
    case 0x0104: // The payment key's version and check value
      require(keyVersion != 0, SW_NO_DATA);
      Util.arrayFillNonAtomic(scratch, (short)32, (short)16, (byte)0);
      cmac.init(paymentKey, Signature.MODE_SIGN);
      cmac.sign(scratch, (short)32, (short)16, scratch, (short)1);
      scratch[0] = keyVersion;
      length = 4;
      break;
    case 0x0105:
      require(hasAccount, SW_NO_DATA);
      length = ((ECPublicKey)account.getPublic()).getW(scratch, (short)0);
      break;
    default: ISOException.throwIt(SW_NO_DATA);
    }
    short le = apdu.setOutgoing();
    require(le == 0 || le >= length, (short)(ISO7816.SW_CORRECT_LENGTH_00 | length));
    if (FAULT == GET_DATA_TRUSTS_LE && le != 0 && le <= (short)scratch.length) length = le;
    apdu.setOutgoingLength(length);
    apdu.sendBytesLong(scratch, (short)0, length);
  }

  // Helpers

  private void requireActive() {
    require(state == ACTIVE, ISO7816.SW_CONDITIONS_NOT_SATISFIED);
  }

  private void requirePin() {
    require(pin.isValidated(), ISO7816.SW_SECURITY_STATUS_NOT_SATISFIED);
  }

  private void send(APDU apdu, short length) {
    Util.arrayCopyNonAtomic(scratch, (short)0, apdu.getBuffer(), (short)0, length);
    apdu.setOutgoingAndSend((short)0, length);
  }

  private static short receive(APDU apdu, byte[] buffer) {
    short got = apdu.setIncomingAndReceive();
    short length = apdu.getIncomingLength();
    require(length <= (short)(buffer.length - DATA), ISO7816.SW_WRONG_LENGTH);
    while (got < length)
      got += apdu.receiveBytes((short)(DATA + got));
    return length;
  }

  private static void parameters(byte[] buffer, short expected) {
    require(Util.getShort(buffer, ISO7816.OFFSET_P1) == expected, ISO7816.SW_INCORRECT_P1P2);
  }

  private static void require(boolean condition, short status) {
    if (!condition) ISOException.throwIt(status);
  }
}
