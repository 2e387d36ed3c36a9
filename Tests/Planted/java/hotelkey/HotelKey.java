// Package AID: F048440002
package hotelkey;

import javacard.framework.*;
import javacard.security.*;
import javacardx.crypto.Cipher;

/**
 * A hotel's door credential.
 *
 * It has three AES keys: the front desk's (1), the locks' (2) and the auditor's (3). The factory sets them in the
 * clear, and activates the card. After that a reader proves one of the keys, and the card proves it back.
 *
 * Reading needs that session. A command that changes anything also carries a rising sequence number and a MAC:
 * sequence (2), data, CMAC(INS P1 P2 Lc sequence data) (8). Its reply ends with CMAC(90 sequence data) (8).
 *
 * A rights file holds 80 (doors, two bytes each), 81 (valid from and until, four bytes each), and optionally
 * 82 (entries left; FF is no limit) and 83 (a label). Every request for access goes into a ring of audit records.
 */
public final class HotelKey extends Applet {
  private static final byte NONE = 0, CHALLENGE_KEPT = 1, ROLE_BEFORE_PROOF = 2, TRIES_AFTER_COMPARE = 3,
                            MAC_LAST_BYTE = 4, SEQUENCE_EQUAL = 5, DELETE_BY_LOCK = 6, FACTORY_KEY_WHEN_ACTIVE = 7,
                            FILE_COPY_NON_ATOMIC = 8, ENTRY_BEFORE_TRANSACTION = 9, READ_IGNORES_OFFSET = 10,
                            DENIAL_STALE_BYTES = 11, TIME_SIGNED = 12, ODD_DOOR_LIST = 13, AUDIT_RING_OFF_BY_ONE = 14,
                            ENTRIES_UNDERFLOW = 15;
  private static final byte FAULT = NONE;

  private static final byte INS_GET_CHALLENGE = (byte)0x84, INS_AUTHENTICATE = (byte)0x82, INS_GET_DATA = (byte)0xCA,
                            INS_FACTORY_KEY = (byte)0xDA, INS_ACTIVATE = 0x44, INS_READ_FILE = (byte)0xB0,
                            INS_READ_AUDIT = (byte)0xB2, INS_PUT_FILE = (byte)0xD6, INS_DELETE_FILE = (byte)0xE4,
                            INS_ACCESS = 0x30, INS_CLEAR_AUDIT = 0x0E, INS_CHANGE_KEY = 0x24;
  /** Roles are bits, in the order of the keys. */
  private static final byte DESK = 1, LOCK = 2, AUDITOR = 4;
  private static final byte TAG_DOORS = (byte)0x80, TAG_VALIDITY = (byte)0x81, TAG_ENTRIES = (byte)0x82,
                            TAG_LABEL = (byte)0x83;
  private static final byte UNLIMITED = (byte)0xFF, MAX_TRIES = 10;
  private static final short KEYS = 3, FILES = 4, FILE_SIZE = 48, RECORDS = 8, RECORD = 9, MAC = 8;
  private static final short DATA = ISO7816.OFFSET_CDATA, BODY = DATA + 2;
  /** The scratch array has a reply or a file first, and then a block for cryptography. */
  private static final short WORK = FILE_SIZE;
  private static final short ROLE = 0, CHALLENGED = 1, SEQUENCE = 2;
  private static final short SW_TRIES = 0x63C0, SW_BLOCKED = 0x6983, SW_BAD_MAC = 0x6988, SW_NO_DATA = 0x6A88;

  private final AESKey[] keys = new AESKey[KEYS];
  private final byte[] versions = new byte[KEYS], tries = new byte[KEYS], serial = new byte[8];
  private final byte[] files = new byte[FILES * FILE_SIZE], lengths = new byte[FILES],
                       audit = new byte[RECORDS * RECORD];
  private short auditNext, auditCount, events;
  private boolean active;

  private final AESKey macKey = aes(KeyBuilder.TYPE_AES_TRANSIENT_DESELECT),
                       wrapKey = aes(KeyBuilder.TYPE_AES_TRANSIENT_DESELECT);
  private final Signature cmac = Signature.getInstance(Signature.ALG_AES_CMAC_128, false);
  private final Cipher cipher = Cipher.getInstance(Cipher.ALG_AES_BLOCK_128_CBC_NOPAD, false);
  private final RandomData random = RandomData.getInstance(RandomData.ALG_KEYGENERATION);
  private final short[] session = JCSystem.makeTransientShortArray((short)3, JCSystem.CLEAR_ON_DESELECT);
  private final byte[] challenge = JCSystem.makeTransientByteArray((short)16, JCSystem.CLEAR_ON_DESELECT);
  private final byte[] scratch = JCSystem.makeTransientByteArray((short)(WORK + 16), JCSystem.CLEAR_ON_DESELECT);

  private HotelKey() {
    for (short i = 0; i < KEYS; i++) {
      keys[i] = aes(KeyBuilder.TYPE_AES);
      tries[i] = MAX_TRIES;
    }
    random.nextBytes(serial, (short)0, (short)8);
  }

  public static void install(byte[] parameters, short offset, byte length) {
    new HotelKey().register(parameters, (short)(offset + 1), parameters[offset]);
  }

  private static AESKey aes(byte type) {
    return (AESKey)KeyBuilder.buildKey(type, KeyBuilder.LENGTH_AES_128, false);
  }

  public void process(APDU apdu) {
    if (selectingApplet()) {
      endSession();
      session[CHALLENGED] = 0;
      return;
    }
    byte[] buffer = apdu.getBuffer();
    byte ins = buffer[ISO7816.OFFSET_INS];
    require(apdu.isValidCLA() && (byte)(buffer[ISO7816.OFFSET_CLA] & 0xE0) != (byte)0xA0, ISO7816.SW_CLA_NOT_SUPPORTED);
    require(!apdu.isCommandChainingCLA(), ISO7816.SW_COMMAND_CHAINING_NOT_SUPPORTED);
    if (apdu.isISOInterindustryCLA()) {
      require(!apdu.isSecureMessagingCLA(), ISO7816.SW_SECURE_MESSAGING_NOT_SUPPORTED);
      switch (ins) {
      case ISO7816.INS_SELECT: ISOException.throwIt(ISO7816.SW_FILE_NOT_FOUND); return;
      case INS_GET_CHALLENGE: getChallenge(apdu, buffer); return;
      case INS_AUTHENTICATE: authenticate(apdu, buffer); return;
      case INS_GET_DATA: getData(apdu, buffer); return;
      }
    } else if (apdu.isSecureMessagingCLA()) {
      switch (ins) {
      case INS_PUT_FILE: putFile(apdu, buffer); return;
      case INS_DELETE_FILE: deleteFile(apdu, buffer); return;
      case INS_ACCESS: access(apdu, buffer); return;
      case INS_CLEAR_AUDIT: clearAudit(apdu, buffer); return;
      case INS_CHANGE_KEY: changeKey(apdu, buffer); return;
      }
    } else {
      switch (ins) {
      case INS_FACTORY_KEY: factoryKey(apdu, buffer); return;
      case INS_ACTIVATE: activate(buffer); return;
      case INS_READ_FILE: readFile(apdu, buffer); return;
      case INS_READ_AUDIT: readAudit(apdu, buffer); return;
      }
    }
    ISOException.throwIt(ISO7816.SW_INS_NOT_SUPPORTED);
  }

  // Keys

  private void factoryKey(APDU apdu, byte[] buffer) {
    short length = receive(apdu, buffer);
    if (FAULT != FACTORY_KEY_WHEN_ACTIVE) require(!active, ISO7816.SW_CONDITIONS_NOT_SATISFIED);
    require(length == 17, ISO7816.SW_WRONG_LENGTH);
    short key = index(buffer, KEYS);
    require(buffer[DATA] != 0, ISO7816.SW_WRONG_DATA);
    storeKey(key, buffer[DATA], buffer, (short)(DATA + 1));
  }

  private void activate(byte[] buffer) {
    noParameters(buffer);
    require(!active, ISO7816.SW_CONDITIONS_NOT_SATISFIED);
    for (short i = 0; i < KEYS; i++)
      require(versions[i] != 0, ISO7816.SW_CONDITIONS_NOT_SATISFIED);
    active = true;
  }

  /** A version, and the key under the session's wrapping key. A new desk key ends the session. */
  private void changeKey(APDU apdu, byte[] buffer) {
    require(open(apdu, buffer, DESK) == 17, ISO7816.SW_WRONG_LENGTH);
    short key = index(buffer, KEYS);
    require(buffer[BODY] != 0, ISO7816.SW_WRONG_DATA);
    cipher.init(wrapKey, Cipher.MODE_DECRYPT);
    cipher.doFinal(buffer, (short)(BODY + 1), (short)16, scratch, WORK);
    storeKey(key, buffer[BODY], scratch, WORK);
    seal(apdu, buffer, (short)0);
    if (key == 0) endSession();
  }

  private void storeKey(short key, byte version, byte[] value, short offset) {
    JCSystem.beginTransaction();
    keys[key].setKey(value, offset);
    versions[key] = version;
    tries[key] = MAX_TRIES;
    JCSystem.commitTransaction();
    Util.arrayFillNonAtomic(value, offset, (short)16, (byte)0);
  }

  private void getData(APDU apdu, byte[] buffer) {
    short length = 0;
    switch (Util.getShort(buffer, ISO7816.OFFSET_P1)) {
    case 0x0101: length = Util.arrayCopyNonAtomic(serial, (short)0, buffer, (short)0, (short)8); break;
    case 0x0102:
      buffer[0] = (byte)(active ? 1 : 0);
      length = Util.arrayCopyNonAtomic(versions, (short)0, buffer, (short)1, KEYS);
      length = Util.arrayCopyNonAtomic(tries, (short)0, buffer, length, KEYS);
      break;
    default: ISOException.throwIt(SW_NO_DATA);
    }
    apdu.setOutgoingAndSend((short)0, length);
  }

  // The session

  private void getChallenge(APDU apdu, byte[] buffer) {
    noParameters(buffer);
    require(active, ISO7816.SW_CONDITIONS_NOT_SATISFIED);
    endSession();
    random.nextBytes(challenge, (short)0, (short)16);
    session[CHALLENGED] = 1;
    Util.arrayCopyNonAtomic(challenge, (short)0, buffer, (short)0, (short)16);
    apdu.setOutgoingAndSend((short)0, (short)16);
  }

  /** Takes the reader's nonce and cryptogram, of 16 bytes each, and gives the card's cryptogram. */
  private void authenticate(APDU apdu, byte[] buffer) {
    short length = receive(apdu, buffer);
    endSession();
    require(session[CHALLENGED] != 0, ISO7816.SW_CONDITIONS_NOT_SATISFIED);
    if (FAULT != CHALLENGE_KEPT) session[CHALLENGED] = 0;
    require(length == 32, ISO7816.SW_WRONG_LENGTH);
    short key = index(buffer, KEYS);
    require(tries[key] > 0, SW_BLOCKED);
    if (FAULT == ROLE_BEFORE_PROOF) session[ROLE] = (short)(1 << key);
    if (FAULT != TRIES_AFTER_COMPARE) tries[key]--;
    cmac.init(keys[key], Signature.MODE_SIGN);
    derive((byte)1, buffer);
    if (Util.arrayCompare(scratch, WORK, buffer, (short)(DATA + 16), (short)16) != 0) {
      if (FAULT == TRIES_AFTER_COMPARE) tries[key]--;
      Util.arrayFillNonAtomic(scratch, WORK, (short)16, (byte)0);
      ISOException.throwIt((short)(SW_TRIES | tries[key]));
    }
    tries[key] = MAX_TRIES;
    derive((byte)3, buffer);
    macKey.setKey(scratch, WORK);
    derive((byte)4, buffer);
    wrapKey.setKey(scratch, WORK);
    derive((byte)2, buffer);
    session[ROLE] = (short)(1 << key);
    Util.arrayCopyNonAtomic(scratch, WORK, buffer, (short)0, (short)16);
    apdu.setOutgoingAndSend((short)0, (short)16);
  }

  /** CMAC(purpose, key number, the card's nonce, the reader's nonce) */
  private void derive(byte purpose, byte[] buffer) {
    scratch[WORK] = purpose;
    cmac.update(scratch, WORK, (short)1);
    cmac.update(buffer, ISO7816.OFFSET_P2, (short)1);
    cmac.update(challenge, (short)0, (short)16);
    cmac.sign(buffer, DATA, (short)16, scratch, WORK);
  }

  private void endSession() {
    session[ROLE] = 0;
    session[SEQUENCE] = 0;
    macKey.clearKey();
    wrapKey.clearKey();
  }

  private void requireRole(short roles) {
    require((short)(session[ROLE] & roles) != 0, ISO7816.SW_SECURITY_STATUS_NOT_SATISFIED);
  }

  /** Checks a protected command, and gives the length of its data at BODY. A bad one ends the session. */
  private short open(APDU apdu, byte[] buffer, short roles) {
    short length = (short)(receive(apdu, buffer) - 2 - MAC);
    requireRole(roles);
    if (length >= 0) {
      short end = (short)(BODY + length);
      cmac.init(macKey, Signature.MODE_SIGN);
      cmac.sign(buffer, ISO7816.OFFSET_INS, (short)(end - ISO7816.OFFSET_INS), scratch, WORK);
      byte difference = 0;
      for (short i = 0; i < MAC; i++) {
        byte bits = (byte)(scratch[(short)(WORK + i)] ^ buffer[(short)(end + i)]);
        if (FAULT == MAC_LAST_BYTE)
          difference = bits;
        else
          difference |= bits;
      }
      short sequence = Util.getShort(buffer, DATA);
      boolean fresh = FAULT == SEQUENCE_EQUAL ? sequence >= session[SEQUENCE] : sequence > session[SEQUENCE];
      if (difference == 0 && fresh) {
        session[SEQUENCE] = sequence;
        return length;
      }
    }
    endSession();
    ISOException.throwIt(SW_BAD_MAC);
    return 0;
  }

  /** Sends the start of the scratch array with its MAC. */
  private void seal(APDU apdu, byte[] buffer, short length) {
    buffer[0] = (byte)0x90;
    Util.setShort(buffer, (short)1, session[SEQUENCE]);
    short end = Util.arrayCopyNonAtomic(scratch, (short)0, buffer, (short)3, length);
    cmac.init(macKey, Signature.MODE_SIGN);
    cmac.sign(buffer, (short)0, end, scratch, WORK);
    Util.arrayCopyNonAtomic(scratch, WORK, buffer, end, MAC);
    apdu.setOutgoingAndSend((short)3, (short)(length + MAC));
  }

  // Rights files

  private void putFile(APDU apdu, byte[] buffer) {
    short length = open(apdu, buffer, DESK);
    short file = index(buffer, FILES);
    require(length <= FILE_SIZE, ISO7816.SW_FILE_FULL);
    validate(buffer, BODY, (short)(BODY + length));
    storeFile(file, buffer, length);
    seal(apdu, buffer, (short)0);
  }

  private void deleteFile(APDU apdu, byte[] buffer) {
    require(open(apdu, buffer, FAULT == DELETE_BY_LOCK ? DESK | LOCK : DESK) == 0, ISO7816.SW_WRONG_LENGTH);
    short file = index(buffer, FILES);
    require(lengths[file] != 0, ISO7816.SW_FILE_NOT_FOUND);
    storeFile(file, buffer, (short)0);
    seal(apdu, buffer, (short)0);
  }

  /** Writes the whole slot, so that nothing is left of the last guest. */
  private void storeFile(short file, byte[] buffer, short length) {
    Util.arrayFillNonAtomic(scratch, (short)0, FILE_SIZE, (byte)0);
    Util.arrayCopyNonAtomic(buffer, BODY, scratch, (short)0, length);
    short start = (short)(file * FILE_SIZE);
    JCSystem.beginTransaction();
    if (FAULT == FILE_COPY_NON_ATOMIC)
      Util.arrayCopyNonAtomic(scratch, (short)0, files, start, FILE_SIZE);
    else
      Util.arrayCopy(scratch, (short)0, files, start, FILE_SIZE);
    lengths[file] = (byte)length;
    JCSystem.commitTransaction();
  }

  private static void validate(byte[] buffer, short at, short end) {
    short seen = 0;
    while (at < end) {
      require((short)(end - at) >= 2, ISO7816.SW_WRONG_DATA);
      byte tag = buffer[at++];
      short length = (short)(buffer[at++] & 0xFF);
      require(length <= (short)(end - at), ISO7816.SW_WRONG_DATA);
      boolean fits = false;
      switch (tag) {
      case TAG_DOORS: fits = length >= 2 && (FAULT == ODD_DOOR_LIST || (length & 1) == 0); break;
      case TAG_VALIDITY: fits = length == 8 && notAfter(buffer, at, buffer, (short)(at + 4)); break;
      case TAG_ENTRIES: fits = length == 1; break;
      case TAG_LABEL: fits = length <= 16; break;
      }
      short bit = (short)(1 << (tag & 3));
      require(fits && (short)(seen & bit) == 0, ISO7816.SW_WRONG_DATA);
      seen |= bit;
      at += length;
    }
    require((seen & 3) == 3, ISO7816.SW_WRONG_DATA);
  }

  /** The place of a tag's value in a stored file, or -1. */
  private short find(short file, byte tag) {
    short at = (short)(file * FILE_SIZE);
    short end = (short)(at + lengths[file]);
    while (at < end) {
      if (files[at] == tag) return (short)(at + 2);
      at += (short)(2 + files[(short)(at + 1)]);
    }
    return -1;
  }

  /** P1 is the offset, and P2 the file. */
  private void readFile(APDU apdu, byte[] buffer) {
    requireRole((short)(DESK | LOCK));
    short file = (short)(buffer[ISO7816.OFFSET_P2] - 1);
    require(file >= 0 && file < FILES && lengths[file] != 0, ISO7816.SW_FILE_NOT_FOUND);
    short offset = (short)(buffer[ISO7816.OFFSET_P1] & 0xFF);
    require(offset < lengths[file], ISO7816.SW_WRONG_P1P2);
    short length = FAULT == READ_IGNORES_OFFSET ? lengths[file] : (short)(lengths[file] - offset);
    short le = apdu.setOutgoing();
    if (le != 0 && le < length) length = le;
    apdu.setOutgoingLength(length);
    apdu.sendBytesLong(files, (short)(file * FILE_SIZE + offset), length);
  }

  // Access and its audit trail

  /**
   * Takes a door and the lock's time. Gives the file that grants it and its end of validity, or zeros; and the event's
   * number.
   */
  private void access(APDU apdu, byte[] buffer) {
    require(open(apdu, buffer, LOCK) == 6, ISO7816.SW_WRONG_LENGTH);
    noParameters(buffer);
    require(events < 0x7FFF, ISO7816.SW_CONDITIONS_NOT_SATISFIED);
    short file = 0;
    while (file < FILES && !grants(file, buffer))
      file++;
    boolean granted = file < FILES;
    byte result = granted ? (byte)(file + 1) : 0;
    short entries = granted ? find(file, TAG_ENTRIES) : -1;
    boolean counted = entries >= 0 && files[entries] != UNLIMITED;

    if (FAULT == ENTRY_BEFORE_TRANSACTION && counted) files[entries]--;
    JCSystem.beginTransaction();
    if (FAULT != ENTRY_BEFORE_TRANSACTION && counted) files[entries]--;
    events++;
    short at = Util.setShort(audit, (short)(auditNext * RECORD), events);
    at = Util.arrayCopy(buffer, BODY, audit, at, (short)6);
    audit[at] = result;
    short next = (short)(auditNext + 1);
    auditNext = (FAULT == AUDIT_RING_OFF_BY_ONE ? next > RECORDS : next >= RECORDS) ? 0 : next;
    if (auditCount < RECORDS) auditCount++;
    JCSystem.commitTransaction();

    scratch[0] = result;
    if (granted)
      Util.arrayCopyNonAtomic(files, (short)(find(file, TAG_VALIDITY) + 4), scratch, (short)1, (short)4);
    else if (FAULT != DENIAL_STALE_BYTES)
      Util.arrayFillNonAtomic(scratch, (short)1, (short)4, (byte)0);
    seal(apdu, buffer, Util.setShort(scratch, (short)5, events));
  }

  private boolean grants(short file, byte[] buffer) {
    if (lengths[file] == 0) return false;
    short validity = find(file, TAG_VALIDITY), now = (short)(BODY + 2);
    if (!notAfter(files, validity, buffer, now) || !notAfter(buffer, now, files, (short)(validity + 4))) return false;
    short entries = find(file, TAG_ENTRIES);
    if (entries >= 0 && (FAULT == ENTRIES_UNDERFLOW ? (short)(files[entries] & 0xFF) < 0 : files[entries] == 0))
      return false;
    short at = find(file, TAG_DOORS), door = Util.getShort(buffer, BODY);
    for (short end = (short)(at + files[(short)(at - 1)]); at < end; at += 2) {
      if (Util.getShort(files, at) == door) return true;
    }
    return false;
  }

  /** Compares two unsigned times of four bytes. */
  private static boolean notAfter(byte[] a, short i, byte[] b, short j) {
    for (short n = 0; n < 4; n++) {
      short x = a[i++], y = b[j++];
      if (FAULT != TIME_SIGNED) {
        x &= 0xFF;
        y &= 0xFF;
      }
      if (x != y) return x < y;
    }
    return true;
  }

  /** P1 is the record, and 1 is the newest. */
  private void readAudit(APDU apdu, byte[] buffer) {
    requireRole((short)(DESK | AUDITOR));
    require(buffer[ISO7816.OFFSET_P2] == 0, ISO7816.SW_INCORRECT_P1P2);
    short number = (short)(buffer[ISO7816.OFFSET_P1] & 0xFF);
    require(number >= 1 && number <= auditCount, ISO7816.SW_RECORD_NOT_FOUND);
    short slot = (short)((short)(auditNext + RECORDS - number) % RECORDS);
    Util.arrayCopyNonAtomic(audit, (short)(slot * RECORD), buffer, (short)0, RECORD);
    apdu.setOutgoingAndSend((short)0, RECORD);
  }

  /** Events keep their numbers, so that a gap shows. */
  private void clearAudit(APDU apdu, byte[] buffer) {
    require(open(apdu, buffer, AUDITOR) == 0, ISO7816.SW_WRONG_LENGTH);
    noParameters(buffer);
    Util.arrayFillNonAtomic(scratch, (short)0, RECORD, (byte)0);
    JCSystem.beginTransaction();
    for (short i = 0; i < RECORDS; i++)
      Util.arrayCopy(scratch, (short)0, audit, (short)(i * RECORD), RECORD);
    auditCount = 0;
    auditNext = 0;
    JCSystem.commitTransaction();
    seal(apdu, buffer, (short)0);
  }

  // Helpers

  /** P2 counts from 1. */
  private static short index(byte[] buffer, short count) {
    short number = buffer[ISO7816.OFFSET_P2];
    require(buffer[ISO7816.OFFSET_P1] == 0 && number >= 1 && number <= count, ISO7816.SW_INCORRECT_P1P2);
    return (short)(number - 1);
  }

  private static void noParameters(byte[] buffer) {
    require(Util.getShort(buffer, ISO7816.OFFSET_P1) == 0, ISO7816.SW_INCORRECT_P1P2);
  }

  private static short receive(APDU apdu, byte[] buffer) {
    short got = apdu.setIncomingAndReceive();
    short length = apdu.getIncomingLength();
    require(length <= (short)(buffer.length - DATA), ISO7816.SW_WRONG_LENGTH);
    while (got < length)
      got += apdu.receiveBytes((short)(DATA + got));
    return length;
  }

  private static void require(boolean condition, short status) {
    if (!condition) ISOException.throwIt(status);
  }
}
