// Package AID: F0484C5448
package healthcard;

import javacard.framework.*;
import javacard.security.*;
import javacardx.crypto.Cipher;

/**
 * A health card with named records. A blank card is initialized once, at the clinic's desk, with the patient's password
 * and the clinic's AES key. A clinician, who answers a challenge with that key, writes records and replaces a forgotten
 * password. The patient deletes records. Either one reads them, and may reset the card. Anyone may read a record that
 * is marked for emergencies, and the card counts such readings, so that the patient sees them.
 */
public class HealthCard extends Applet {
  private static final byte NONE = 0, TRIES_AFTER_COMPARE = 1, PASSWORD_PREFIX = 2, CHANGE_NOT_COUNTED = 3,
                            PASSWORD_TORN = 4, CHALLENGE_KEPT = 5, SAME_LABEL = 6, CRYPTOGRAM_HALF_COMPARED = 7,
                            RECOVER_AFTER_CHALLENGE = 8, RESET_STATE_FIRST = 9, RESET_KEEPS_SESSION = 10,
                            DELETE_LEAVES_VALUE = 11, READ_NEGATIVE_OFFSET = 12, NAME_PREFIX = 13, VALUE_TOO_LONG = 14,
                            READINGS_WRAP = 15;
  private static final byte FAULT = NONE;

  private static final byte INS_VERIFY = 0x20, INS_CHANGE_PASSWORD = 0x24, INS_RECOVER = 0x2C,
                            INS_GET_CHALLENGE = (byte)0x84, INS_EXTERNAL_AUTH = (byte)0x82,
                            INS_INTERNAL_AUTH = (byte)0x88, INS_INITIALIZE = 0x10, INS_PUT = (byte)0xD6,
                            INS_READ = (byte)0xB0, INS_DELETE = (byte)0xE4, INS_LIST = (byte)0xA2,
                            INS_STATUS = (byte)0xCA, INS_LOG_OUT = 0x12, INS_FACTORY_RESET = (byte)0xEE;
  private static final byte BLANK = 0, IN_USE = 1, WIPING = 2;
  private static final byte TAG_PASSWORD = 0x50, TAG_KEY = 0x51, TAG_NEW_PASSWORD = 0x52, TAG_NAME = 0x53,
                            TAG_VALUE = 0x54;
  private static final byte PRIVATE = 0, EMERGENCY = 1;
  private static final byte MAX_TRIES = 5;
  private static final short PASSWORD_MIN = 6, PASSWORD_MAX = 24, BLOCK = 16, CHALLENGE_SIZE = 8;
  private static final short SLOTS = 6, NAME_MAX = 16, VALUE_MAX = 64, RESET_CODE = 0x5AA5;
  private static final short SW_TRIES = 0x63C0, SW_AUTH_FAILED = 0x6300, SW_BLOCKED = 0x6983, SW_NOT_FOUND = 0x6A88;
  // The places in `session`, and the clinician's steps.
  private static final short PATIENT = 0, CLINICIAN = 1, HAS_CHALLENGE = 2, SESSION_SIZE = 3;
  private static final byte NO = 0, CHALLENGED = 0x33, YES = 0x5A;
  // A cryptogram is AES of a label and a challenge. Each direction has its own label.
  private static final byte[] CLINIC_LABEL = {'C', 'L', 'I', 'N', 'I', 'C', '0', '1'};
  private static final byte[] CARD_LABEL = {'H', 'C', 'A', 'R', 'D', '-', '0', '1'};
  private static final byte[] ZEROS = new byte[VALUE_MAX];

  private final byte[] password = new byte[PASSWORD_MAX];
  private final byte[] names = new byte[SLOTS * NAME_MAX];
  private final byte[] values = new byte[SLOTS * VALUE_MAX];
  private final byte[] nameLengths = new byte[SLOTS]; // 0 in a free slot
  private final byte[] valueLengths = new byte[SLOTS];
  private final byte[] access = new byte[SLOTS];
  private final AESKey clinicKey = (AESKey)KeyBuilder.buildKey(KeyBuilder.TYPE_AES, KeyBuilder.LENGTH_AES_128, false);
  private final Cipher aes = Cipher.getInstance(Cipher.ALG_AES_BLOCK_128_ECB_NOPAD, false);
  private final RandomData random = RandomData.getInstance(RandomData.ALG_KEYGENERATION);
  private final byte[] session = JCSystem.makeTransientByteArray(SESSION_SIZE, JCSystem.CLEAR_ON_DESELECT);
  private final byte[] challenge = JCSystem.makeTransientByteArray(CHALLENGE_SIZE, JCSystem.CLEAR_ON_DESELECT);
  private final byte[] work = JCSystem.makeTransientByteArray(BLOCK, JCSystem.CLEAR_ON_DESELECT);
  private byte state, tries, passwordLength, emergencyReadings;

  public static void install(byte[] parameters, short offset, byte length) {
    new HealthCard().register(parameters, (short)(offset + 1), parameters[offset]);
  }

  public void process(APDU apdu) {
    if (state == WIPING) wipe(); // the power failed in a factory reset
    if (selectingApplet()) {
      endSession();
      return;
    }
    byte[] buffer = apdu.getBuffer();
    byte cla = buffer[ISO7816.OFFSET_CLA];
    cla = (byte)((cla & 0x40) == 0 ? cla & 0xFC : cla & 0xB0); // without the logical channel
    byte ins = buffer[ISO7816.OFFSET_INS];
    if (cla == 0) {
      switch (ins) {
      case ISO7816.INS_SELECT: ISOException.throwIt(ISO7816.SW_FILE_NOT_FOUND); return;
      case INS_VERIFY: verify(apdu, buffer); return;
      case INS_CHANGE_PASSWORD: changePassword(apdu, buffer); return;
      case INS_RECOVER: recover(apdu, buffer); return;
      case INS_GET_CHALLENGE: getChallenge(apdu, buffer); return;
      case INS_EXTERNAL_AUTH: externalAuthenticate(apdu, buffer); return;
      case INS_INTERNAL_AUTH: internalAuthenticate(apdu, buffer); return;
      default: ISOException.throwIt(ISO7816.SW_INS_NOT_SUPPORTED);
      }
    }
    if (cla != (byte)0x80) ISOException.throwIt(ISO7816.SW_CLA_NOT_SUPPORTED);
    switch (ins) {
    case INS_INITIALIZE: initialize(apdu, buffer); return;
    case INS_PUT: put(apdu, buffer); return;
    case INS_READ: read(apdu, buffer); return;
    case INS_DELETE: delete(apdu, buffer); return;
    case INS_LIST: list(apdu, buffer); return;
    case INS_STATUS: status(apdu, buffer); return;
    case INS_LOG_OUT:
      requireNoParameters(buffer);
      endSession();
      return;
    case INS_FACTORY_RESET: factoryReset(buffer); return;
    default: ISOException.throwIt(ISO7816.SW_INS_NOT_SUPPORTED);
    }
  }

  // Life cycle

  private void initialize(APDU apdu, byte[] buffer) {
    short end = receive(apdu, buffer);
    requireNoParameters(buffer);
    if (state != BLANK) refuse();
    short size = field(buffer, ISO7816.OFFSET_CDATA, end, TAG_PASSWORD);
    short at = ISO7816.OFFSET_CDATA + 2;
    checkPasswordSize(size);
    short key = (short)(at + size);
    if (lastField(buffer, key, end, TAG_KEY) != BLOCK) badData();
    JCSystem.beginTransaction();
    storePassword(buffer, at, size);
    clinicKey.setKey(buffer, (short)(key + 2));
    state = IN_USE;
    JCSystem.commitTransaction();
  }

  private void factoryReset(byte[] buffer) {
    if (Util.getShort(buffer, ISO7816.OFFSET_P1) != RESET_CODE) ISOException.throwIt(ISO7816.SW_INCORRECT_P1P2);
    requireInUse();
    if (!isLoggedIn()) deny();
    if (FAULT != RESET_KEEPS_SESSION) endSession();
    state = FAULT == RESET_STATE_FIRST ? BLANK : WIPING;
    wipe();
  }

  /** Too large for a transaction, so it is repeated until it has run to its end. */
  private void wipe() {
    clinicKey.clearKey();
    clear(password);
    clear(nameLengths);
    clear(valueLengths);
    clear(access);
    clear(names);
    clear(values);
    passwordLength = 0;
    tries = 0;
    emergencyReadings = 0;
    state = BLANK;
  }

  private void endSession() {
    clear(session);
    clear(challenge);
  }

  private void status(APDU apdu, byte[] buffer) {
    requireNoParameters(buffer);
    byte used = 0;
    for (short slot = 0; slot < SLOTS; slot++)
      if (nameLengths[slot] != 0) used++;
    buffer[0] = state;
    buffer[1] = tries;
    buffer[2] = used;
    buffer[3] = emergencyReadings;
    apdu.setOutgoingAndSend((short)0, (short)4);
  }

  // The patient's password

  private boolean matches(byte[] buffer, short at, short size) {
    byte difference = FAULT == PASSWORD_PREFIX ? 0 : (byte)(size ^ passwordLength);
    for (short i = 0; i < size; i++)
      difference |= (byte)(buffer[(short)(at + i)] ^ password[i]);
    return difference == 0;
  }

  private void checkPassword(byte[] buffer, short at, short size) {
    session[PATIENT] = NO;
    if (tries <= 0) ISOException.throwIt(SW_BLOCKED);
    if (FAULT != TRIES_AFTER_COMPARE) tries--;
    if (!matches(buffer, at, size)) {
      if (FAULT == TRIES_AFTER_COMPARE) tries--;
      ISOException.throwIt((short)(SW_TRIES | tries));
    }
    if (tries != MAX_TRIES) tries = MAX_TRIES;
    session[PATIENT] = YES;
  }

  private void verify(APDU apdu, byte[] buffer) {
    short size = (short)(receive(apdu, buffer) - ISO7816.OFFSET_CDATA);
    requireNoParameters(buffer);
    requireInUse();
    if (size < PASSWORD_MIN || size > PASSWORD_MAX) ISOException.throwIt(ISO7816.SW_WRONG_LENGTH);
    checkPassword(buffer, ISO7816.OFFSET_CDATA, size);
  }

  private void changePassword(APDU apdu, byte[] buffer) {
    short end = receive(apdu, buffer);
    requireNoParameters(buffer);
    requireInUse();
    short oldSize = field(buffer, ISO7816.OFFSET_CDATA, end, TAG_PASSWORD);
    short old = ISO7816.OFFSET_CDATA + 2;
    short newSize = lastField(buffer, (short)(old + oldSize), end, TAG_NEW_PASSWORD);
    checkPasswordSize(oldSize);
    checkPasswordSize(newSize);
    if (FAULT == CHANGE_NOT_COUNTED) {
      if (!matches(buffer, old, oldSize)) ISOException.throwIt((short)(SW_TRIES | tries));
    } else {
      checkPassword(buffer, old, oldSize);
    }
    if (FAULT != PASSWORD_TORN) JCSystem.beginTransaction();
    storePassword(buffer, (short)(end - newSize), newSize);
    if (FAULT != PASSWORD_TORN) JCSystem.commitTransaction();
  }

  /** A clinician replaces a password that is forgotten or blocked. */
  private void recover(APDU apdu, byte[] buffer) {
    short end = receive(apdu, buffer);
    requireNoParameters(buffer);
    requireInUse();
    if (FAULT == RECOVER_AFTER_CHALLENGE ? session[CLINICIAN] == NO : session[CLINICIAN] != YES) deny();
    short size = lastField(buffer, ISO7816.OFFSET_CDATA, end, TAG_NEW_PASSWORD);
    checkPasswordSize(size);
    session[PATIENT] = NO;
    JCSystem.beginTransaction();
    storePassword(buffer, (short)(end - size), size);
    JCSystem.commitTransaction();
  }

  private void storePassword(byte[] buffer, short at, short size) {
    copyPadded(buffer, at, size, password, (short)0, PASSWORD_MAX);
    passwordLength = (byte)size;
    tries = MAX_TRIES;
  }

  private static void checkPasswordSize(short size) {
    if (size < PASSWORD_MIN || size > PASSWORD_MAX) badData();
  }

  // The clinician

  private void getChallenge(APDU apdu, byte[] buffer) {
    requireNoParameters(buffer);
    requireInUse();
    random.nextBytes(challenge, (short)0, CHALLENGE_SIZE);
    session[CLINICIAN] = CHALLENGED;
    session[HAS_CHALLENGE] = YES;
    Util.arrayCopyNonAtomic(challenge, (short)0, buffer, (short)0, CHALLENGE_SIZE);
    apdu.setOutgoingAndSend((short)0, CHALLENGE_SIZE);
  }

  private void externalAuthenticate(APDU apdu, byte[] buffer) {
    short end = receive(apdu, buffer);
    requireNoParameters(buffer);
    requireInUse();
    if (end != ISO7816.OFFSET_CDATA + BLOCK) ISOException.throwIt(ISO7816.SW_WRONG_LENGTH);
    session[CLINICIAN] = NO;
    if (session[HAS_CHALLENGE] != YES) refuse();
    if (FAULT != CHALLENGE_KEPT) session[HAS_CHALLENGE] = NO;
    cryptogram(CLINIC_LABEL, challenge, (short)0);
    byte difference = 0;
    for (short i = 0; i < (FAULT == CRYPTOGRAM_HALF_COMPARED ? CHALLENGE_SIZE : BLOCK); i++)
      difference |= (byte)(work[i] ^ buffer[(short)(ISO7816.OFFSET_CDATA + i)]);
    clear(work);
    if (difference != 0) ISOException.throwIt(SW_AUTH_FAILED);
    session[CLINICIAN] = YES;
  }

  /** Shows the clinic's server that the card is genuine. */
  private void internalAuthenticate(APDU apdu, byte[] buffer) {
    short end = receive(apdu, buffer);
    requireNoParameters(buffer);
    requireInUse();
    if (end != ISO7816.OFFSET_CDATA + CHALLENGE_SIZE) ISOException.throwIt(ISO7816.SW_WRONG_LENGTH);
    cryptogram(FAULT == SAME_LABEL ? CLINIC_LABEL : CARD_LABEL, buffer, ISO7816.OFFSET_CDATA);
    Util.arrayCopyNonAtomic(work, (short)0, buffer, (short)0, BLOCK);
    clear(work);
    apdu.setOutgoingAndSend((short)0, BLOCK);
  }

  private void cryptogram(byte[] label, byte[] source, short at) {
    short middle = Util.arrayCopyNonAtomic(label, (short)0, work, (short)0, (short)label.length);
    Util.arrayCopyNonAtomic(source, at, work, middle, CHALLENGE_SIZE);
    aes.init(clinicKey, Cipher.MODE_ENCRYPT);
    aes.doFinal(work, (short)0, BLOCK, work, (short)0);
  }

  // Records

  /** Adds or replaces a record. P1 is PRIVATE or EMERGENCY. */
  private void put(APDU apdu, byte[] buffer) {
    short end = receive(apdu, buffer);
    byte kind = buffer[ISO7816.OFFSET_P1];
    if ((kind != PRIVATE && kind != EMERGENCY) || buffer[ISO7816.OFFSET_P2] != 0)
      ISOException.throwIt(ISO7816.SW_INCORRECT_P1P2);
    requireInUse();
    if (session[CLINICIAN] != YES) deny();
    short nameSize = field(buffer, ISO7816.OFFSET_CDATA, end, TAG_NAME);
    short name = ISO7816.OFFSET_CDATA + 2;
    short size = lastField(buffer, (short)(name + nameSize), end, TAG_VALUE);
    if (size == 0 || size > (FAULT == VALUE_TOO_LONG ? NAME_MAX + VALUE_MAX : VALUE_MAX)) badData();
    short slot = find(buffer, name, nameSize);
    if (slot < 0) slot = freeSlot();
    JCSystem.beginTransaction();
    copyPadded(buffer, name, nameSize, names, (short)(slot * NAME_MAX), NAME_MAX);
    copyPadded(buffer, (short)(end - size), size, values, (short)(slot * VALUE_MAX), VALUE_MAX);
    nameLengths[slot] = (byte)nameSize;
    valueLengths[slot] = (byte)size;
    access[slot] = kind;
    JCSystem.commitTransaction();
  }

  /** Gives a record's value, from the offset in P1 and P2. */
  private void read(APDU apdu, byte[] buffer) {
    short end = receive(apdu, buffer);
    requireInUse();
    short slot = findNamed(buffer, end);
    boolean isStranger = !isLoggedIn();
    // A stranger does not learn which private records there are.
    if (isStranger && (slot < 0 || access[slot] != EMERGENCY)) deny();
    if (slot < 0) ISOException.throwIt(SW_NOT_FOUND);
    short offset = Util.getShort(buffer, ISO7816.OFFSET_P1);
    if ((FAULT != READ_NEGATIVE_OFFSET && offset < 0) || offset >= valueLengths[slot])
      ISOException.throwIt(ISO7816.SW_WRONG_P1P2);
    if (isStranger && (FAULT == READINGS_WRAP || emergencyReadings != (byte)0xFF)) emergencyReadings++;
    short size = (short)(valueLengths[slot] - offset);
    Util.arrayCopyNonAtomic(values, (short)(slot * VALUE_MAX + offset), buffer, (short)0, size);
    apdu.setOutgoingAndSend((short)0, size);
  }

  /** Erases a record for good. */
  private void delete(APDU apdu, byte[] buffer) {
    short end = receive(apdu, buffer);
    requireNoParameters(buffer);
    requireInUse();
    if (session[PATIENT] != YES) deny();
    short slot = findNamed(buffer, end);
    if (slot < 0) ISOException.throwIt(SW_NOT_FOUND);
    JCSystem.beginTransaction();
    nameLengths[slot] = 0;
    valueLengths[slot] = 0;
    access[slot] = PRIVATE;
    Util.arrayCopy(ZEROS, (short)0, names, (short)(slot * NAME_MAX), NAME_MAX);
    if (FAULT != DELETE_LEAVES_VALUE) Util.arrayCopy(ZEROS, (short)0, values, (short)(slot * VALUE_MAX), VALUE_MAX);
    JCSystem.commitTransaction();
  }

  /** Gives each record's access, the length of its name, and the name. */
  private void list(APDU apdu, byte[] buffer) {
    requireNoParameters(buffer);
    requireInUse();
    if (!isLoggedIn()) deny();
    short size = 0;
    for (short slot = 0; slot < SLOTS; slot++) {
      if (nameLengths[slot] == 0) continue;
      buffer[size++] = access[slot];
      buffer[size++] = nameLengths[slot];
      size = Util.arrayCopyNonAtomic(names, (short)(slot * NAME_MAX), buffer, size, nameLengths[slot]);
    }
    apdu.setOutgoingAndSend((short)0, size);
  }

  private short findNamed(byte[] buffer, short end) {
    short size = lastField(buffer, ISO7816.OFFSET_CDATA, end, TAG_NAME);
    return find(buffer, (short)(end - size), size);
  }

  private short find(byte[] buffer, short at, short size) {
    if (size == 0 || size > NAME_MAX) badData();
    for (short slot = 0; slot < SLOTS; slot++) {
      if (FAULT == NAME_PREFIX ? nameLengths[slot] < size : nameLengths[slot] != size) continue;
      if (Util.arrayCompare(buffer, at, names, (short)(slot * NAME_MAX), size) == 0) return slot;
    }
    return -1;
  }

  private short freeSlot() {
    short slot = 0;
    while (slot < SLOTS && nameLengths[slot] != 0)
      slot++;
    if (slot == SLOTS) ISOException.throwIt(ISO7816.SW_FILE_FULL);
    return slot;
  }

  // Helpers

  /** Gives the length of the object at `at`, which must have this tag and lie before `end`. */
  private static short field(byte[] buffer, short at, short end, byte tag) {
    if ((short)(end - at) < 2 || buffer[at] != tag) badData();
    short size = (short)(buffer[(short)(at + 1)] & 0xFF);
    if (size > (short)(end - at - 2)) badData();
    return size;
  }

  private static short lastField(byte[] buffer, short at, short end, byte tag) {
    short size = field(buffer, at, end, tag);
    if ((short)(at + 2 + size) != end) badData();
    return size;
  }

  private static void copyPadded(byte[] from, short at, short size, byte[] to, short place, short room) {
    Util.arrayCopy(from, at, to, place, size);
    if (size < room) Util.arrayCopy(ZEROS, (short)0, to, (short)(place + size), (short)(room - size));
  }

  /** Receives all the data, and gives the offset of its end. */
  private static short receive(APDU apdu, byte[] buffer) {
    short got = apdu.setIncomingAndReceive();
    short length = apdu.getIncomingLength();
    if (length > (short)(buffer.length - ISO7816.OFFSET_CDATA)) ISOException.throwIt(ISO7816.SW_WRONG_LENGTH);
    while (got < length)
      got += apdu.receiveBytes((short)(ISO7816.OFFSET_CDATA + got));
    return (short)(ISO7816.OFFSET_CDATA + length);
  }

  private static void requireNoParameters(byte[] buffer) {
    if (Util.getShort(buffer, ISO7816.OFFSET_P1) != 0) ISOException.throwIt(ISO7816.SW_INCORRECT_P1P2);
  }

  private boolean isLoggedIn() {
    return session[PATIENT] == YES || session[CLINICIAN] == YES;
  }
  private void requireInUse() {
    if (state != IN_USE) refuse();
  }
  private static void clear(byte[] array) {
    Util.arrayFillNonAtomic(array, (short)0, (short)array.length, (byte)0);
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
