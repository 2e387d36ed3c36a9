// Package AID: F0000000A2
package lock;

import javacard.framework.*;
import javacard.security.*;
import javacardx.crypto.Cipher;

/** A door key. Doors log in with the site's AES key, and the manager with ECDSA. Its records are CBOR. */
public final class Lock extends Applet {
  private static final byte NONE = 0, CHALLENGE_REUSED = 1, CHALLENGE_NOT_NEEDED = 2, SIGNATURE_IGNORED = 3,
                            ANSWER_REFLECTED = 4, SHORT_MAC = 5, ROLE_SET_EARLY = 6, ROTATION_TORN = 7,
                            DOOR_ROTATES = 8, ENROLLED_AGAIN = 9, VERSION_WRAPS = 10, TEXT_OVERRUN = 11,
                            DUPLICATE_FIELD = 12;
  private static final byte FAULT = NONE;

  // ISO class.
  private static final byte EXTERNAL_AUTHENTICATE = (byte)0x82, GET_CHALLENGE = (byte)0x84,
                            INTERNAL_AUTHENTICATE = (byte)0x88;
  // Proprietary class.
  private static final byte ENROLL = 0x10, LOG_OUT = 0x12, SIGN = 0x2A, GET_PUBLIC_KEY = 0x46, READ_RECORD = (byte)0xB2,
                            GET_STATUS = (byte)0xCA, ROTATE_KEY = (byte)0xD8, PUT_RECORD = (byte)0xDC,
                            DELETE_RECORD = (byte)0xE4;
  private static final byte NOBODY = 0, DOOR = 1, MANAGER = 2;
  // The first byte of a MAC's input says what it is for.
  private static final byte FOR_LOGIN = 0, FOR_OPENING = 1, FOR_CLOSING = 2, FOR_ROTATION = 3;
  private static final byte CBOR_UINT = 0x00, CBOR_TEXT = 0x60, CBOR_MAP = (byte)0xA0;
  private static final byte KEY_DOOR = 1, KEY_EXPIRY = 2, KEY_LABEL = 3;
  // A slot has: in use, door, expiry day, the label's length, the label.
  private static final short AT_DOOR = 1, AT_EXPIRY = 3, AT_LABEL = 5, MAX_LABEL = 20, SLOT = 26, SLOTS = 4;
  private static final short ROLE = 0, HAS_CHALLENGE = 1, CURSOR = 2, END = 3;
  private static final short BLOCK = 16, POINT = 65, MAX_DATA = 96, SW_FAILED = 0x6300;

  private final AESKey siteKey = (AESKey)KeyBuilder.buildKey(KeyBuilder.TYPE_AES, KeyBuilder.LENGTH_AES_128, false);
  private final ECPublicKey managerKey =
      (ECPublicKey)KeyBuilder.buildKey(KeyBuilder.TYPE_EC_FP_PUBLIC, KeyBuilder.LENGTH_EC_FP_256, false);
  private final KeyPair identity = new KeyPair(KeyPair.ALG_EC_FP, KeyBuilder.LENGTH_EC_FP_256);
  private final Signature cmac = Signature.getInstance(Signature.ALG_AES_CMAC_128, false);
  private final Signature ecdsa = Signature.getInstance(Signature.ALG_ECDSA_SHA_256, false);
  private final Cipher aes = Cipher.getInstance(Cipher.ALG_AES_BLOCK_128_CBC_NOPAD, false);
  private final RandomData random = RandomData.getInstance(RandomData.ALG_KEYGENERATION);
  private final byte[] records = new byte[SLOT * SLOTS];
  private final byte[] data = ram(MAX_DATA), work = ram((short)72), challenge = ram(BLOCK), draft = ram(SLOT);
  private final short[] session = JCSystem.makeTransientShortArray((short)4, JCSystem.CLEAR_ON_DESELECT);
  private byte version; // Of the site key: 1 to 255, or 0 before enrolment.

  private Lock() {
    P256.setOn(managerKey);
    P256.setOn((ECKey)identity.getPublic());
    P256.setOn((ECKey)identity.getPrivate());
    identity.genKeyPair();
  }

  public static void install(byte[] parameters, short offset, byte length) {
    new Lock().register(parameters, (short)(offset + 1), parameters[offset]);
  }

  public void process(APDU apdu) {
    if (selectingApplet()) return;
    byte[] buffer = apdu.getBuffer();
    require(apdu.isValidCLA(), ISO7816.SW_CLA_NOT_SUPPORTED);
    require(!apdu.isCommandChainingCLA(), ISO7816.SW_COMMAND_CHAINING_NOT_SUPPORTED);
    require(!apdu.isSecureMessagingCLA(), ISO7816.SW_SECURE_MESSAGING_NOT_SUPPORTED);
    byte ins = buffer[ISO7816.OFFSET_INS], p1 = buffer[ISO7816.OFFSET_P1];
    boolean isISO = apdu.isISOInterindustryCLA();
    require(!isISO || ins != ISO7816.INS_SELECT, ISO7816.SW_FILE_NOT_FOUND);
    require(buffer[ISO7816.OFFSET_P2] == 0, ISO7816.SW_INCORRECT_P1P2);
    if (isISO) {
      switch (ins) {
      case GET_CHALLENGE: getChallenge(apdu, p1); return;
      case EXTERNAL_AUTHENTICATE: logIn(apdu, p1); return;
      case INTERNAL_AUTHENTICATE: answer(apdu, p1); return;
      }
    } else {
      switch (ins) {
      case ENROLL: enroll(apdu, p1); return;
      case LOG_OUT:
        requireZero(p1);
        session[ROLE] = NOBODY;
        return;
      case SIGN: sign(apdu, p1); return;
      case GET_PUBLIC_KEY:
        requireZero(p1);
        send(apdu, ((ECPublicKey)identity.getPublic()).getW(work, (short)0));
        return;
      case GET_STATUS: getStatus(apdu, p1); return;
      case ROTATE_KEY: rotateKey(apdu, p1); return;
      case PUT_RECORD: putRecord(apdu, p1); return;
      case READ_RECORD: readRecord(apdu, p1); return;
      case DELETE_RECORD: deleteRecord(p1); return;
      }
    }
    ISOException.throwIt(ISO7816.SW_INS_NOT_SUPPORTED);
  }

  // Done once, in the factory. Data: the site key, the manager's public key.
  private void enroll(APDU apdu, byte p1) {
    requireZero(p1);
    if (FAULT != ENROLLED_AGAIN) require(version == 0, ISO7816.SW_CONDITIONS_NOT_SATISFIED);
    require(receive(apdu) == BLOCK + POINT, ISO7816.SW_WRONG_LENGTH);
    require(data[BLOCK] == 0x04, ISO7816.SW_WRONG_DATA);
    JCSystem.beginTransaction();
    try {
      managerKey.setW(data, BLOCK, POINT);
      siteKey.setKey(data, (short)0);
      version = 1;
      JCSystem.commitTransaction();
    } catch (CryptoException e) {
      JCSystem.abortTransaction();
      ISOException.throwIt(ISO7816.SW_WRONG_DATA);
    } finally {
      wipe(data);
    }
  }

  private void getChallenge(APDU apdu, byte p1) {
    requireZero(p1);
    requireEnrolled();
    random.nextBytes(challenge, (short)0, BLOCK);
    session[HAS_CHALLENGE] = 1;
    send(apdu, Util.arrayCopyNonAtomic(challenge, (short)0, work, (short)0, BLOCK));
  }

  // P1 is the role. Data: the challenge's MAC or signature. A challenge is good for one attempt.
  private void logIn(APDU apdu, byte role) {
    require(role == DOOR || role == MANAGER, ISO7816.SW_INCORRECT_P1P2);
    requireEnrolled();
    if (FAULT != CHALLENGE_NOT_NEEDED) require(session[HAS_CHALLENGE] != 0, ISO7816.SW_CONDITIONS_NOT_SATISFIED);
    if (FAULT != CHALLENGE_REUSED) session[HAS_CHALLENGE] = 0;
    session[ROLE] = FAULT == ROLE_SET_EARLY ? role : NOBODY;
    short length = receive(apdu);
    boolean isRight = role == DOOR ? isDoor(length) : isManager(length);
    session[ROLE] = isRight ? role : NOBODY;
    require(isRight, SW_FAILED);
  }

  private boolean isDoor(short length) {
    require(FAULT == SHORT_MAC ? length <= BLOCK : length == BLOCK, ISO7816.SW_WRONG_LENGTH);
    mac(FOR_LOGIN, challenge, BLOCK);
    return matchesMac((short)0, length);
  }

  private boolean isManager(short length) {
    require(length >= 8 && length <= 72, ISO7816.SW_WRONG_LENGTH);
    try {
      ecdsa.init(managerKey, Signature.MODE_VERIFY);
      boolean isRight = ecdsa.verify(challenge, (short)0, BLOCK, data, (short)0, length);
      return FAULT == SIGNATURE_IGNORED || isRight;
    } catch (CryptoException e) {
      return false;
    }
  }

  // Answers a door's challenge by AES. P1 is the purpose.
  private void answer(APDU apdu, byte purpose) {
    require(purpose >= (FAULT == ANSWER_REFLECTED ? 0 : FOR_OPENING) && purpose <= FOR_CLOSING,
            ISO7816.SW_INCORRECT_P1P2);
    requireEnrolled();
    require(receive(apdu) == BLOCK, ISO7816.SW_WRONG_LENGTH);
    mac(purpose, data, BLOCK);
    send(apdu, BLOCK);
  }

  // Answers by ECDSA. This names the holder, so the reader logs in first.
  private void sign(APDU apdu, byte p1) {
    requireZero(p1);
    requireRole(DOOR);
    require(receive(apdu) == BLOCK, ISO7816.SW_WRONG_LENGTH);
    ecdsa.init(identity.getPrivate(), Signature.MODE_SIGN);
    send(apdu, ecdsa.sign(data, (short)0, BLOCK, work, (short)0));
  }

  // Data: the next version, the new key encrypted under the old, and the MAC of both.
  private void rotateKey(APDU apdu, byte p1) {
    requireZero(p1);
    requireRole(FAULT == DOOR_ROTATES ? DOOR : MANAGER);
    require(receive(apdu) == 1 + 2 * BLOCK, ISO7816.SW_WRONG_LENGTH);
    if (FAULT != VERSION_WRAPS) require(version != (byte)0xFF, ISO7816.SW_CONDITIONS_NOT_SATISFIED);
    mac(FOR_ROTATION, data, (short)(1 + BLOCK));
    require(matchesMac((short)(1 + BLOCK), BLOCK) && data[0] == (byte)(version + 1), ISO7816.SW_WRONG_DATA);
    aes.init(siteKey, Cipher.MODE_DECRYPT);
    aes.doFinal(data, (short)1, BLOCK, work, (short)0);
    if (FAULT != ROTATION_TORN) JCSystem.beginTransaction();
    siteKey.setKey(work, (short)0);
    version = data[0];
    if (FAULT != ROTATION_TORN) JCSystem.commitTransaction();
    wipe(work);
  }

  // Reply: the key's version, the role, the number of records.
  private void getStatus(APDU apdu, byte p1) {
    requireZero(p1);
    work[0] = version;
    work[1] = (byte)session[ROLE];
    work[2] = 0;
    for (short at = 0; at < SLOT * SLOTS; at += SLOT)
      work[2] += records[at];
    send(apdu, (short)3);
  }

  // P1 is the record's number. Data: {1: door, 2: expiry day, 3: label}, in any order.
  private void putRecord(APDU apdu, byte number) {
    requireRole(MANAGER);
    short slot = slotOf(number);
    session[END] = receive(apdu);
    session[CURSOR] = 0;
    require(readHead(CBOR_MAP) == 3, ISO7816.SW_WRONG_DATA);
    wipe(draft);
    byte seen = 0;
    for (byte i = 0; i < 3; i++) {
      short key = readHead(CBOR_UINT);
      require(key >= KEY_DOOR && key <= KEY_LABEL, ISO7816.SW_WRONG_DATA);
      if (FAULT != DUPLICATE_FIELD) require((seen & (byte)(1 << key)) == 0, ISO7816.SW_WRONG_DATA);
      seen |= (byte)(1 << key);
      if (key == KEY_LABEL)
        readLabel();
      else
        Util.setShort(draft, key == KEY_DOOR ? AT_DOOR : AT_EXPIRY, readHead(CBOR_UINT));
    }
    require(session[CURSOR] >= session[END], ISO7816.SW_WRONG_DATA);
    draft[0] = 1;
    Util.arrayCopy(draft, (short)0, records, slot, SLOT);
  }

  private void readLabel() {
    short length = readHead(CBOR_TEXT), at = session[CURSOR];
    require(length >= 0 && length <= MAX_LABEL, ISO7816.SW_WRONG_DATA);
    if (FAULT != TEXT_OVERRUN) require(length <= (short)(session[END] - at), ISO7816.SW_WRONG_DATA);
    draft[AT_LABEL] = (byte)length;
    Util.arrayCopyNonAtomic(data, at, draft, (short)(AT_LABEL + 1), length);
    session[CURSOR] = (short)(at + length);
  }

  // Reads an item's head. Returns its argument, as an unsigned number of 16 bits.
  private short readHead(byte type) {
    byte first = readByte(), info = (byte)(first & 0x1F);
    require((byte)(first & 0xE0) == type && info <= 25, ISO7816.SW_WRONG_DATA);
    if (info < 24) return info;
    byte high = info == 25 ? readByte() : 0;
    return Util.makeShort(high, readByte());
  }

  private byte readByte() {
    require(session[CURSOR] < session[END], ISO7816.SW_WRONG_DATA);
    return data[session[CURSOR]++];
  }

  private void readRecord(APDU apdu, byte number) {
    requireRole(DOOR);
    short slot = slotOf(number);
    require(records[slot] != 0, ISO7816.SW_RECORD_NOT_FOUND);
    byte length = records[(short)(slot + AT_LABEL)];
    short at = writeHead((short)0, CBOR_MAP, (short)3);
    work[at++] = KEY_DOOR;
    at = writeHead(at, CBOR_UINT, Util.getShort(records, (short)(slot + AT_DOOR)));
    work[at++] = KEY_EXPIRY;
    at = writeHead(at, CBOR_UINT, Util.getShort(records, (short)(slot + AT_EXPIRY)));
    work[at++] = KEY_LABEL;
    at = writeHead(at, CBOR_TEXT, length);
    send(apdu, Util.arrayCopyNonAtomic(records, (short)(slot + AT_LABEL + 1), work, at, length));
  }

  // Writes an item's head in its shortest form. Returns where it ends.
  private short writeHead(short at, byte type, short value) {
    if (value < 0 || value > 0xFF) {
      work[at++] = (byte)(type | 25);
      return Util.setShort(work, at, value);
    }
    if (value >= 24) work[at++] = (byte)(type | 24);
    work[at++] = (byte)(value >= 24 ? value : type | value);
    return at;
  }

  private void deleteRecord(byte number) {
    requireRole(MANAGER);
    short slot = slotOf(number);
    require(records[slot] != 0, ISO7816.SW_RECORD_NOT_FOUND);
    wipe(draft);
    Util.arrayCopy(draft, (short)0, records, slot, SLOT);
  }

  private static short slotOf(byte number) {
    require(number >= 1 && number <= SLOTS, ISO7816.SW_INCORRECT_P1P2);
    return (short)((short)(number - 1) * SLOT);
  }

  // Leaves the MAC at the start of `work`.
  private void mac(byte purpose, byte[] message, short length) {
    work[0] = purpose;
    cmac.init(siteKey, Signature.MODE_SIGN);
    cmac.update(work, (short)0, (short)1);
    cmac.sign(message, (short)0, length, work, (short)0);
  }

  // Compares that MAC with the command's in constant time, and forgets it.
  private boolean matchesMac(short at, short length) {
    byte difference = 0;
    for (short i = 0; i < length; i++)
      difference |= (byte)(work[i] ^ data[(short)(at + i)]);
    wipe(work);
    return difference == 0;
  }

  // Receives the command's data into `data`. Returns its length.
  private short receive(APDU apdu) {
    short n = apdu.setIncomingAndReceive(), length = 0;
    require(apdu.getIncomingLength() <= MAX_DATA, ISO7816.SW_WRONG_LENGTH);
    for (; n > 0; n = apdu.receiveBytes(ISO7816.OFFSET_CDATA)) {
      length = Util.arrayCopyNonAtomic(apdu.getBuffer(), ISO7816.OFFSET_CDATA, data, length, n);
    }
    return length;
  }

  private void send(APDU apdu, short length) {
    apdu.setOutgoing();
    apdu.setOutgoingLength(length);
    apdu.sendBytesLong(work, (short)0, length);
  }

  private static byte[] ram(short length) {
    return JCSystem.makeTransientByteArray(length, JCSystem.CLEAR_ON_DESELECT);
  }

  private static void wipe(byte[] bytes) {
    Util.arrayFillNonAtomic(bytes, (short)0, (short)bytes.length, (byte)0);
  }

  // The manager may do all that a door may.
  private void requireRole(byte least) {
    require(session[ROLE] >= least, ISO7816.SW_SECURITY_STATUS_NOT_SATISFIED);
  }

  private void requireEnrolled() {
    require(version != 0, ISO7816.SW_CONDITIONS_NOT_SATISFIED);
  }

  private static void requireZero(byte p1) {
    require(p1 == 0, ISO7816.SW_INCORRECT_P1P2);
  }

  private static void require(boolean condition, short status) {
    if (!condition) ISOException.throwIt(status);
  }
}
