// Package AID: F05349474E01
package signtoken;

import javacard.framework.*;
import javacard.security.*;
import javacardx.crypto.Cipher;

/**
 * A signing token with a PIN, a PUK, three P-256 key slots and four files. It is initialized once, at the factory.
 * The administrator logs in by encrypting a challenge with an AES key.
 */
public final class SignToken extends Applet {
  private static final byte NONE = 0, CHALLENGE_REUSED = 1, CHALLENGE_NOT_REQUIRED = 2, SHORT_ANSWER = 3,
                            ADMIN_SURVIVES_RESET = 4, TRIES_AFTER_COMPARE = 5, PUK_RESULT_IGNORED = 6,
                            PIN_BUFFER_PERSISTENT = 7, INITIALIZE_TORN = 8, PUT_DATA_TORN = 9,
                            READ_BINARY_UNGUARDED = 10, READ_PAST_END = 11, TLV_OVERRUN = 12, FILE_TOO_LONG = 13,
                            DELETED_KEY_SIGNS = 14, ADMIN_KEY_BY_PIN = 15;
  private static final byte FAULT = NONE;

  private static final byte INS_VERIFY = 0x20, INS_CHANGE = 0x24, INS_SIGN = 0x2A, INS_UNBLOCK = 0x2C,
                            INS_GENERATE = 0x46, INS_AUTHENTICATE = (byte)0x82, INS_CHALLENGE = (byte)0x84,
                            INS_READ_BINARY = (byte)0xB0, INS_GET_DATA = (byte)0xCB, INS_PUT_DATA = (byte)0xDB;
  // Class 80
  private static final byte INS_INITIALIZE = 0x10, INS_PUBLIC_KEY = 0x48, INS_ADMIN_KEY = (byte)0xD8,
                            INS_DELETE_KEY = (byte)0xE4;
  private static final short SW_WRONG_SECRET = 0x63C0, SW_BLOCKED = 0x6983, SW_NOT_FOUND = 0x6A88;
  private static final byte TAG_FILE = 0x5C, TAG_VALUE = 0x53, TAG_PIN = (byte)0x80, TAG_PUK = (byte)0x81,
                            TAG_KEY = (byte)0x82, TAG_NEW = (byte)0x83;

  private static final short DATA = ISO7816.OFFSET_CDATA;
  private static final byte CODE_MIN = 6, CODE_MAX = 8, ADMIN_TRIES = 5;
  private static final short BLOCK = 16, HASH = 32, SLOTS = 3, FILES = 4, FILE_SIZE = 128;
  private static final byte ANYONE = 0, HOLDER = 1, ADMIN = 2;
  // Files 1 to 4: token information, certificate, personal data, the holder's notes.
  private static final byte[] READERS = {ANYONE, ANYONE, HOLDER, HOLDER};
  private static final byte[] WRITERS = {ADMIN, ADMIN, ADMIN, HOLDER};
  private static final byte ONE_PIN_EACH = 1; // a key's policy
  private static final short POSITION = 0, END = 1, LENGTH = 2;

  // NIST P-256
  private static final byte[] P = {(byte)0xFF, (byte)0xFF, (byte)0xFF, (byte)0xFF, 0x00,       0x00,       0x00,
                                   0x01,       0x00,       0x00,       0x00,       0x00,       0x00,       0x00,
                                   0x00,       0x00,       0x00,       0x00,       0x00,       0x00,       (byte)0xFF,
                                   (byte)0xFF, (byte)0xFF, (byte)0xFF, (byte)0xFF, (byte)0xFF, (byte)0xFF, (byte)0xFF,
                                   (byte)0xFF, (byte)0xFF, (byte)0xFF, (byte)0xFF};
  private static final byte[] A = {(byte)0xFF, (byte)0xFF, (byte)0xFF, (byte)0xFF, 0x00,       0x00,       0x00,
                                   0x01,       0x00,       0x00,       0x00,       0x00,       0x00,       0x00,
                                   0x00,       0x00,       0x00,       0x00,       0x00,       0x00,       (byte)0xFF,
                                   (byte)0xFF, (byte)0xFF, (byte)0xFF, (byte)0xFF, (byte)0xFF, (byte)0xFF, (byte)0xFF,
                                   (byte)0xFF, (byte)0xFF, (byte)0xFF, (byte)0xFC};
  private static final byte[] B = {0x5A,       (byte)0xC6, 0x35,       (byte)0xD8, (byte)0xAA, 0x3A,       (byte)0x93,
                                   (byte)0xE7, (byte)0xB3, (byte)0xEB, (byte)0xBD, 0x55,       0x76,       (byte)0x98,
                                   (byte)0x86, (byte)0xBC, 0x65,       0x1D,       0x06,       (byte)0xB0, (byte)0xCC,
                                   0x53,       (byte)0xB0, (byte)0xF6, 0x3B,       (byte)0xCE, 0x3C,       0x3E,
                                   0x27,       (byte)0xD2, 0x60,       0x4B};
  private static final byte[] G = {
      0x04,       0x6B,       0x17,       (byte)0xD1, (byte)0xF2, (byte)0xE1, 0x2C,       0x42,       0x47,
      (byte)0xF8, (byte)0xBC, (byte)0xE6, (byte)0xE5, 0x63,       (byte)0xA4, 0x40,       (byte)0xF2, 0x77,
      0x03,       0x7D,       (byte)0x81, 0x2D,       (byte)0xEB, 0x33,       (byte)0xA0, (byte)0xF4, (byte)0xA1,
      0x39,       0x45,       (byte)0xD8, (byte)0x98, (byte)0xC2, (byte)0x96, 0x4F,       (byte)0xE3, 0x42,
      (byte)0xE2, (byte)0xFE, 0x1A,       0x7F,       (byte)0x9B, (byte)0x8E, (byte)0xE7, (byte)0xEB, 0x4A,
      0x7C,       0x0F,       (byte)0x9E, 0x16,       0x2B,       (byte)0xCE, 0x33,       0x57,       0x6B,
      0x31,       0x5E,       (byte)0xCE, (byte)0xCB, (byte)0xB6, 0x40,       0x68,       0x37,       (byte)0xBF,
      0x51,       (byte)0xF5};
  private static final byte[] N = {(byte)0xFF, (byte)0xFF, (byte)0xFF, (byte)0xFF, 0x00,       0x00,       0x00,
                                   0x00,       (byte)0xFF, (byte)0xFF, (byte)0xFF, (byte)0xFF, (byte)0xFF, (byte)0xFF,
                                   (byte)0xFF, (byte)0xFF, (byte)0xBC, (byte)0xE6, (byte)0xFA, (byte)0xAD, (byte)0xA7,
                                   0x17,       (byte)0x9E, (byte)0x84, (byte)0xF3, (byte)0xB9, (byte)0xCA, (byte)0xC2,
                                   (byte)0xFC, 0x63,       0x25,       0x51};

  private final OwnerPIN pin = new OwnerPIN((byte)3, CODE_MAX), puk = new OwnerPIN((byte)5, CODE_MAX);
  private final AESKey adminKey = (AESKey)KeyBuilder.buildKey(KeyBuilder.TYPE_AES, KeyBuilder.LENGTH_AES_128, false);
  private final Cipher aes = Cipher.getInstance(Cipher.ALG_AES_BLOCK_128_ECB_NOPAD, false);
  private final Signature ecdsa = Signature.getInstance(Signature.ALG_ECDSA_SHA_256, false);
  private final RandomData random = RandomData.getInstance(RandomData.ALG_KEYGENERATION);
  private final KeyPair[] slots = new KeyPair[SLOTS];
  private final byte[] policies = new byte[SLOTS];
  private final byte[] store = new byte[FILES * FILE_SIZE];
  private final short[] sizes = new short[FILES];
  private final byte[] padded, answer;
  private final boolean[] isAdmin, isChallenged;
  private final short[] tlv;
  private KeyPair spare; // A new key is made here, so that a power cut leaves the slot's old key whole.
  private boolean initialized;
  private byte adminTries = ADMIN_TRIES;

  private SignToken() {
    for (short i = 0; i < SLOTS; i++)
      slots[i] = newPair();
    spare = newPair();
    padded = FAULT == PIN_BUFFER_PERSISTENT ? new byte[CODE_MAX]
                                            : JCSystem.makeTransientByteArray(CODE_MAX, JCSystem.CLEAR_ON_DESELECT);
    answer = JCSystem.makeTransientByteArray(BLOCK, JCSystem.CLEAR_ON_DESELECT);
    isAdmin = FAULT == ADMIN_SURVIVES_RESET ? new boolean[1]
                                            : JCSystem.makeTransientBooleanArray((short)1, JCSystem.CLEAR_ON_DESELECT);
    isChallenged = JCSystem.makeTransientBooleanArray((short)1, JCSystem.CLEAR_ON_DESELECT);
    tlv = JCSystem.makeTransientShortArray((short)3, JCSystem.CLEAR_ON_DESELECT);
  }

  public static void install(byte[] parameters, short offset, byte length) {
    new SignToken().register(parameters, (short)(offset + 1), parameters[offset]);
  }

  public void deselect() {
    pin.reset();
    puk.reset();
    isAdmin[0] = false;
  }

  public void process(APDU apdu) {
    if (selectingApplet()) return;
    byte[] buffer = apdu.getBuffer();
    byte cla = buffer[ISO7816.OFFSET_CLA], ins = buffer[ISO7816.OFFSET_INS];
    cla = (byte)(cla & ((cla & 0x40) == 0 ? 0xFC : 0xB0));
    if (cla != 0 && cla != (byte)0x80) ISOException.throwIt(ISO7816.SW_CLA_NOT_SUPPORTED);
    if (cla == 0 && ins == ISO7816.INS_SELECT) ISOException.throwIt(ISO7816.SW_FILE_NOT_FOUND);
    if (cla != 0 && ins == INS_INITIALIZE) {
      initialize(apdu);
      return;
    }
    if (!initialized) ISOException.throwIt(ISO7816.SW_CONDITIONS_NOT_SATISFIED);
    if (cla == 0) {
      switch (ins) {
      case INS_VERIFY: verify(apdu); return;
      case INS_CHANGE: change(apdu); return;
      case INS_UNBLOCK: unblock(apdu); return;
      case INS_CHALLENGE: challenge(apdu); return;
      case INS_AUTHENTICATE: authenticate(apdu); return;
      case INS_GENERATE: generate(apdu); return;
      case INS_SIGN: sign(apdu); return;
      case INS_GET_DATA: getData(apdu); return;
      case INS_PUT_DATA: putData(apdu); return;
      case INS_READ_BINARY: readBinary(apdu); return;
      default:
      }
    } else {
      switch (ins) {
      case INS_PUBLIC_KEY: publicKey(apdu); return;
      case INS_ADMIN_KEY: replaceAdminKey(apdu); return;
      case INS_DELETE_KEY: deleteKey(apdu); return;
      default:
      }
    }
    ISOException.throwIt(ISO7816.SW_INS_NOT_SUPPORTED);
  }

  /** 80 PIN, 81 PUK, 82 the administrator's key. */
  private void initialize(APDU apdu) {
    byte[] buffer = apdu.getBuffer();
    if (initialized) ISOException.throwIt(ISO7816.SW_CONDITIONS_NOT_SATISFIED);
    requireNoParameters(buffer);
    short length = receive(apdu);
    short pinAt = takeNewCode(buffer, TAG_PIN), pinLength = tlv[LENGTH];
    short pukAt = takeNewCode(buffer, TAG_PUK), pukLength = tlv[LENGTH];
    short keyAt = take(buffer, TAG_KEY);
    if (tlv[LENGTH] != BLOCK) ISOException.throwIt(ISO7816.SW_WRONG_DATA);
    requireEnd();
    if (FAULT != INITIALIZE_TORN) JCSystem.beginTransaction();
    initialized = true;
    pin.update(pad(buffer, pinAt, pinLength), (short)0, CODE_MAX);
    puk.update(pad(buffer, pukAt, pukLength), (short)0, CODE_MAX);
    adminKey.setKey(buffer, keyAt);
    if (FAULT != INITIALIZE_TORN) JCSystem.commitTransaction();
    Util.arrayFillNonAtomic(buffer, DATA, length, (byte)0);
  }

  // PIN and PUK

  /** P1 = FF logs out. With no data, it gives the PIN's state. */
  private void verify(APDU apdu) {
    byte[] buffer = apdu.getBuffer();
    byte p1 = buffer[ISO7816.OFFSET_P1];
    if (p1 != 0 && p1 != (byte)0xFF) ISOException.throwIt(ISO7816.SW_INCORRECT_P1P2);
    if (buffer[ISO7816.OFFSET_P2] != TAG_PIN) ISOException.throwIt(SW_NOT_FOUND);
    short length = receive(apdu);
    if (p1 != 0) {
      if (length != 0) ISOException.throwIt(ISO7816.SW_WRONG_LENGTH);
      pin.reset();
    } else if (length == 0 ? !pin.isValidated() : !matches(pin, buffer, DATA, length)) {
      refuse(pin.getTriesRemaining());
    }
  }

  /** P2 is 80 for the PIN, or 81 for the PUK. The data has the old code under that tag, and 83 the new one. */
  private void change(APDU apdu) {
    byte[] buffer = apdu.getBuffer();
    byte which = buffer[ISO7816.OFFSET_P2];
    if (buffer[ISO7816.OFFSET_P1] != 0) ISOException.throwIt(ISO7816.SW_INCORRECT_P1P2);
    if (which != TAG_PIN && which != TAG_PUK) ISOException.throwIt(SW_NOT_FOUND);
    OwnerPIN code = which == TAG_PIN ? pin : puk;
    receive(apdu);
    short oldAt = take(buffer, which), oldLength = tlv[LENGTH];
    short newAt = takeNewCode(buffer, TAG_NEW);
    requireEnd();
    if (!matches(code, buffer, oldAt, oldLength)) refuse(code.getTriesRemaining());
    replace(code, buffer, newAt, tlv[LENGTH]);
  }

  /** 81 PUK, and with P1 = 00 also 83 a new PIN. P1 = 01 only gives the old PIN its tries back. */
  private void unblock(APDU apdu) {
    byte[] buffer = apdu.getBuffer();
    byte p1 = buffer[ISO7816.OFFSET_P1];
    if (p1 != 0 && p1 != 1) ISOException.throwIt(ISO7816.SW_INCORRECT_P1P2);
    if (buffer[ISO7816.OFFSET_P2] != TAG_PIN) ISOException.throwIt(SW_NOT_FOUND);
    receive(apdu);
    short pukAt = take(buffer, TAG_PUK), pukLength = tlv[LENGTH];
    short newAt = p1 == 0 ? takeNewCode(buffer, TAG_NEW) : 0;
    requireEnd();
    boolean right = matches(puk, buffer, pukAt, pukLength);
    puk.reset();
    if (p1 == 0) {
      if (!right) refuse(puk.getTriesRemaining());
      replace(pin, buffer, newAt, tlv[LENGTH]);
    } else {
      if (FAULT != PUK_RESULT_IGNORED && !right) refuse(puk.getTriesRemaining());
      pin.resetAndUnblock();
    }
  }

  private boolean matches(OwnerPIN code, byte[] buffer, short at, short length) {
    if (length < CODE_MIN || length > CODE_MAX) ISOException.throwIt(ISO7816.SW_WRONG_LENGTH);
    return code.check(pad(buffer, at, length), (short)0, CODE_MAX);
  }

  private void replace(OwnerPIN code, byte[] buffer, short at, short length) {
    pad(buffer, at, length);
    JCSystem.beginTransaction();
    code.update(padded, (short)0, CODE_MAX);
    JCSystem.commitTransaction();
    code.reset();
  }

  /** Moves a code out of the APDU buffer, and pads it so that every comparison has the same length. */
  private byte[] pad(byte[] buffer, short at, short length) {
    Util.arrayFillNonAtomic(padded, (short)0, CODE_MAX, (byte)0xFF);
    Util.arrayCopyNonAtomic(buffer, at, padded, (short)0, length);
    Util.arrayFillNonAtomic(buffer, at, length, (byte)0);
    return padded;
  }

  private static void refuse(byte tries) {
    ISOException.throwIt(tries == 0 ? SW_BLOCKED : (short)(SW_WRONG_SECRET | tries));
  }

  // The administrator

  private void challenge(APDU apdu) {
    byte[] buffer = apdu.getBuffer();
    requireNoParameters(buffer);
    random.nextBytes(buffer, (short)0, BLOCK);
    aes.init(adminKey, Cipher.MODE_ENCRYPT);
    aes.doFinal(buffer, (short)0, BLOCK, answer, (short)0);
    isChallenged[0] = true;
    apdu.setOutgoingAndSend((short)0, BLOCK);
  }

  /** With no data, it gives the administrator's state. */
  private void authenticate(APDU apdu) {
    byte[] buffer = apdu.getBuffer();
    requireNoParameters(buffer);
    short length = receive(apdu);
    if (length == 0) {
      if (!isAdmin[0]) refuse(adminTries);
      return;
    }
    if (FAULT == SHORT_ANSWER ? length > BLOCK : length != BLOCK) ISOException.throwIt(ISO7816.SW_WRONG_LENGTH);
    isAdmin[0] = false;
    if (adminTries == 0) refuse(adminTries);
    if (FAULT != CHALLENGE_NOT_REQUIRED && !isChallenged[0]) ISOException.throwIt(ISO7816.SW_CONDITIONS_NOT_SATISFIED);
    if (FAULT != TRIES_AFTER_COMPARE) adminTries--;
    byte difference = 0;
    for (short i = 0; i < length; i++)
      difference |= (byte)(answer[i] ^ buffer[(short)(DATA + i)]);
    if (FAULT != CHALLENGE_REUSED) dropChallenge();
    if (difference != 0) {
      if (FAULT == TRIES_AFTER_COMPARE) adminTries--;
      refuse(adminTries);
    }
    if (adminTries != ADMIN_TRIES) adminTries = ADMIN_TRIES;
    isAdmin[0] = true;
  }

  private void dropChallenge() {
    isChallenged[0] = false;
    Util.arrayFillNonAtomic(answer, (short)0, BLOCK, (byte)0);
  }

  private void replaceAdminKey(APDU apdu) {
    byte[] buffer = apdu.getBuffer();
    requireNoParameters(buffer);
    if (FAULT != ADMIN_KEY_BY_PIN || !pin.isValidated()) require(ADMIN);
    receive(apdu);
    short at = take(buffer, TAG_KEY);
    if (tlv[LENGTH] != BLOCK) ISOException.throwIt(ISO7816.SW_WRONG_DATA);
    requireEnd();
    dropChallenge();
    JCSystem.beginTransaction();
    adminKey.setKey(buffer, at);
    JCSystem.commitTransaction();
    Util.arrayFillNonAtomic(buffer, at, BLOCK, (byte)0);
  }

  private void require(byte who) {
    if (who == ANYONE || (who == HOLDER && pin.isValidated()) || (who == ADMIN && isAdmin[0])) return;
    ISOException.throwIt(ISO7816.SW_SECURITY_STATUS_NOT_SATISFIED);
  }

  // Keys. P2 is the slot, from 1.

  /** P1 is the key's policy. */
  private void generate(APDU apdu) {
    byte[] buffer = apdu.getBuffer();
    byte policy = buffer[ISO7816.OFFSET_P1];
    if (policy != 0 && policy != ONE_PIN_EACH) ISOException.throwIt(ISO7816.SW_INCORRECT_P1P2);
    short slot = slot(buffer[ISO7816.OFFSET_P2]);
    require(ADMIN);
    KeyPair fresh = spare, old = slots[slot];
    setCurve((ECKey)fresh.getPublic());
    setCurve((ECKey)fresh.getPrivate());
    fresh.genKeyPair();
    JCSystem.beginTransaction();
    slots[slot] = fresh;
    policies[slot] = policy;
    spare = old;
    old.getPrivate().clearKey();
    JCSystem.commitTransaction();
    sendPublicKey(apdu, slot);
  }

  private void publicKey(APDU apdu) {
    sendPublicKey(apdu, slot(Util.getShort(apdu.getBuffer(), ISO7816.OFFSET_P1)));
  }

  private void sendPublicKey(APDU apdu, short slot) {
    byte[] buffer = apdu.getBuffer();
    ECPublicKey key = (ECPublicKey)slots[slot].getPublic();
    if (!key.isInitialized()) ISOException.throwIt(SW_NOT_FOUND);
    buffer[0] = (byte)0x87;
    buffer[1] = 1;
    buffer[2] = policies[slot];
    buffer[3] = (byte)0x86;
    short length = key.getW(buffer, (short)5);
    buffer[4] = (byte)length;
    apdu.setOutgoingAndSend((short)0, (short)(5 + length));
  }

  private void sign(APDU apdu) {
    byte[] buffer = apdu.getBuffer();
    short slot = slot(Util.getShort(buffer, ISO7816.OFFSET_P1));
    require(HOLDER);
    PrivateKey key = slots[slot].getPrivate();
    if (!key.isInitialized()) ISOException.throwIt(SW_NOT_FOUND);
    if (receive(apdu) != HASH) ISOException.throwIt(ISO7816.SW_WRONG_LENGTH);
    if (policies[slot] == ONE_PIN_EACH) pin.reset();
    ecdsa.init(key, Signature.MODE_SIGN);
    short length = ecdsa.signPreComputedHash(buffer, DATA, HASH, buffer, (short)(DATA + HASH));
    apdu.setOutgoingAndSend((short)(DATA + HASH), length);
  }

  private void deleteKey(APDU apdu) {
    short slot = slot(Util.getShort(apdu.getBuffer(), ISO7816.OFFSET_P1));
    require(ADMIN);
    JCSystem.beginTransaction();
    slots[slot].getPublic().clearKey();
    if (FAULT != DELETED_KEY_SIGNS) slots[slot].getPrivate().clearKey();
    policies[slot] = 0;
    JCSystem.commitTransaction();
  }

  private static short slot(short number) {
    if (number < 1 || number > SLOTS) ISOException.throwIt(ISO7816.SW_INCORRECT_P1P2);
    return (short)(number - 1);
  }

  private static KeyPair newPair() {
    return new KeyPair(
        (PublicKey)KeyBuilder.buildKey(KeyBuilder.TYPE_EC_FP_PUBLIC, KeyBuilder.LENGTH_EC_FP_256, false),
        (PrivateKey)KeyBuilder.buildKey(KeyBuilder.TYPE_EC_FP_PRIVATE, KeyBuilder.LENGTH_EC_FP_256, false));
  }

  private static void setCurve(ECKey key) {
    key.setFieldFP(P, (short)0, (short)P.length);
    key.setA(A, (short)0, (short)A.length);
    key.setB(B, (short)0, (short)B.length);
    key.setG(G, (short)0, (short)G.length);
    key.setR(N, (short)0, (short)N.length);
    key.setK((short)1);
  }

  // Files

  /** 5C the file's number. */
  private void getData(APDU apdu) {
    byte[] buffer = apdu.getBuffer();
    short file = receiveFile(apdu);
    requireEnd();
    require(READERS[file]);
    short size = sizes[file], at = 0;
    if (size == 0) ISOException.throwIt(ISO7816.SW_FILE_NOT_FOUND);
    buffer[at++] = TAG_VALUE;
    if (size > 0x7F) buffer[at++] = (byte)0x81;
    buffer[at++] = (byte)size;
    apdu.setOutgoingAndSend((short)0, Util.arrayCopyNonAtomic(store, (short)(file * FILE_SIZE), buffer, at, size));
  }

  /** 5C the file's number, 53 its new contents. No contents erase it. */
  private void putData(APDU apdu) {
    byte[] buffer = apdu.getBuffer();
    short file = receiveFile(apdu);
    require(WRITERS[file]);
    short at = take(buffer, TAG_VALUE), size = tlv[LENGTH];
    requireEnd();
    short start = (short)(file * FILE_SIZE), old = sizes[file];
    if (size > (FAULT == FILE_TOO_LONG ? (short)(store.length - start) : FILE_SIZE))
      ISOException.throwIt(ISO7816.SW_FILE_FULL);
    if (FAULT != PUT_DATA_TORN) JCSystem.beginTransaction();
    Util.arrayCopy(buffer, at, store, start, size);
    if (size < old) Util.arrayFill(store, (short)(start + size), (short)(old - size), (byte)0);
    sizes[file] = size;
    if (FAULT != PUT_DATA_TORN) JCSystem.commitTransaction();
  }

  /** P1 is 80 plus the file's number, and P2 the offset. */
  private void readBinary(APDU apdu) {
    byte[] buffer = apdu.getBuffer();
    if ((buffer[ISO7816.OFFSET_P1] & 0xE0) != 0x80) ISOException.throwIt(ISO7816.SW_INCORRECT_P1P2);
    short file = file((byte)(buffer[ISO7816.OFFSET_P1] & 0x1F));
    if (FAULT != READ_BINARY_UNGUARDED) require(READERS[file]);
    short offset = (short)(buffer[ISO7816.OFFSET_P2] & 0xFF), size = sizes[file];
    if (offset >= size) ISOException.throwIt(ISO7816.SW_WRONG_P1P2);
    short length = apdu.setOutgoing(), most = FAULT == READ_PAST_END ? size : (short)(size - offset);
    if (length > most) length = most;
    apdu.setOutgoingLength(length);
    apdu.sendBytesLong(store, (short)(file * FILE_SIZE + offset), length);
  }

  private short receiveFile(APDU apdu) {
    byte[] buffer = apdu.getBuffer();
    if (Util.getShort(buffer, ISO7816.OFFSET_P1) != 0x3FFF) ISOException.throwIt(ISO7816.SW_INCORRECT_P1P2);
    receive(apdu);
    short at = take(buffer, TAG_FILE);
    if (tlv[LENGTH] != 1) ISOException.throwIt(ISO7816.SW_WRONG_DATA);
    return file(buffer[at]);
  }

  private static short file(byte number) {
    if (number < 1 || number > FILES) ISOException.throwIt(ISO7816.SW_FILE_NOT_FOUND);
    return (short)(number - 1);
  }

  // Parsing

  /** Receives all the data, and starts the TLV reader on it. */
  private short receive(APDU apdu) {
    short got = apdu.setIncomingAndReceive(), length = apdu.getIncomingLength();
    if (length > (short)(apdu.getBuffer().length - DATA)) ISOException.throwIt(ISO7816.SW_WRONG_LENGTH);
    while (got < length)
      got += apdu.receiveBytes((short)(DATA + got));
    tlv[POSITION] = DATA;
    tlv[END] = (short)(DATA + length);
    return length;
  }

  /** Reads the next object, which must have this tag. Gives its value's offset, and leaves its length in tlv. */
  private short take(byte[] buffer, byte tag) {
    short at = tlv[POSITION], end = tlv[END];
    if ((short)(end - at) < 2 || buffer[at++] != tag) ISOException.throwIt(ISO7816.SW_WRONG_DATA);
    short length = (short)(buffer[at++] & 0xFF);
    if (length > 0x7F) {
      if (length != 0x81 || at == end) ISOException.throwIt(ISO7816.SW_WRONG_DATA);
      length = (short)(buffer[at++] & 0xFF);
    }
    if (length > (FAULT == TLV_OVERRUN ? end : (short)(end - at))) ISOException.throwIt(ISO7816.SW_WRONG_DATA);
    tlv[POSITION] = (short)(at + length);
    tlv[LENGTH] = length;
    return at;
  }

  private short takeNewCode(byte[] buffer, byte tag) {
    short at = take(buffer, tag), length = tlv[LENGTH];
    if (length < CODE_MIN || length > CODE_MAX) ISOException.throwIt(ISO7816.SW_WRONG_DATA);
    for (short i = 0; i < length; i++) {
      byte digit = buffer[(short)(at + i)];
      if (digit < 0x30 || digit > 0x39) ISOException.throwIt(ISO7816.SW_WRONG_DATA);
    }
    return at;
  }

  private void requireEnd() {
    if (tlv[POSITION] < tlv[END]) ISOException.throwIt(ISO7816.SW_WRONG_DATA);
  }

  private static void requireNoParameters(byte[] buffer) {
    if (Util.getShort(buffer, ISO7816.OFFSET_P1) != 0) ISOException.throwIt(ISO7816.SW_INCORRECT_P1P2);
  }
}
