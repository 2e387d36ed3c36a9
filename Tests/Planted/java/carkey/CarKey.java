// Package AID: F043415201
package carkey;

import javacard.framework.*;
import javacard.security.*;
import javacardx.crypto.Cipher;

/**
 * A car key. The factory provisions it once. The owner pairs with the secret that comes with the car, and can then
 * share keys with four friends, each with rights and a number of uses. A phone answers a challenge with its slot's
 * key, which opens a session. A session's commands end in a counter (2) and a MAC (8), and their secrets are encrypted.
 * The card then signs orders for the car. Starting the engine also needs the drive PIN, in the same session.
 */
public class CarKey extends Applet {
  private static final byte NONE = 0, CHALLENGE_KEPT = 1, SLOT_BEFORE_PROOF = 2, COUNTER_MAY_REPEAT = 3,
                            MAC_ONLY_IF_CLASS = 4, FRIEND_REVOKES = 5, UNPAIR_MISSES_LAST = 6, TRY_COUNTED_LATE = 7,
                            PIN_PREFIX = 8, SHARE_NO_TRANSACTION = 9, NAME_TOO_LONG = 10, TLV_PAST_END = 11,
                            NAME_NOT_PADDED = 12, USES_SIGNED = 13, PAIRS_AGAIN = 14, PIN_OUTLIVES_SESSION = 15;
  private static final byte FAULT = NONE;

  private static final byte INS_GET_CHALLENGE = (byte)0x84, INS_VERIFY = 0x20, INS_PROVISION = 0x02, INS_PAIR = 0x10,
                            INS_AUTHENTICATE = (byte)0x82, INS_SHARE = 0x30, INS_REVOKE = (byte)0xE4,
                            INS_SET_PIN = 0x24, INS_ORDER = (byte)0x88, INS_READ_SLOT = (byte)0xB2,
                            INS_INFO = (byte)0xCA, INS_UNPAIR = (byte)0xEE;
  private static final byte FACTORY = 0, UNPAIRED = 1, PAIRED = 2;
  private static final byte DOORS = 1, TRUNK = 2, ENGINE = 4, ALL_RIGHTS = 7, UNLIMITED = (byte)0xFF;
  private static final byte TAG_VIN = (byte)0x90, TAG_PAIRING_KEY = (byte)0x91, TAG_CAR_KEY = (byte)0x92,
                            TAG_STATE = (byte)0x93, TAG_ORDERS = (byte)0x94, TAG_KEY = (byte)0x80,
                            TAG_RIGHTS = (byte)0x81, TAG_USES = (byte)0x82, TAG_NAME = (byte)0x83;
  /** What a MAC or a derivation is for. */
  private static final byte FOR_PAIRING = 1, FOR_PHONE = 2, FOR_CARD = 3, FOR_MAC = 4, FOR_SECRETS = 5,
                            FOR_OWNER_KEY = 6;
  private static final short SW_TRIES = 0x63C0, SW_BLOCKED = 0x6983, SW_NOT_FOUND = 0x6A88, SW_BAD_MAC = 0x6988;
  private static final short DATA = ISO7816.OFFSET_CDATA;
  private static final byte OWNER = 0, SLOTS = 5, PIN_TRIES = 3;
  private static final short VIN_SIZE = 17, NAME_SIZE = 12, PIN_SIZE = 8;
  /** A slot's record. One with no rights is free. */
  private static final short RIGHTS = 0, USES = 1, NAME_LENGTH = 2, NAME = 3, RECORD = 15;
  /** The session's values. CALLER is the slot plus one, or 0 if there is no session. */
  private static final short CALLER = 0, COUNTER = 1, HAS_CHALLENGE = 2, HAS_PIN = 3;

  private final AESKey pairingKey = key(KeyBuilder.TYPE_AES), carKey = key(KeyBuilder.TYPE_AES);
  private final AESKey macKey = key(KeyBuilder.TYPE_AES_TRANSIENT_DESELECT);
  private final AESKey secretsKey = key(KeyBuilder.TYPE_AES_TRANSIENT_DESELECT);
  private final AESKey[] keys = new AESKey[SLOTS];
  private final byte[] records = new byte[(short)(SLOTS * RECORD)];
  private final byte[] vin = new byte[VIN_SIZE], pin = new byte[PIN_SIZE], orders = new byte[4];
  private final Signature cmac = Signature.getInstance(Signature.ALG_AES_CMAC_128, false);
  private final Cipher aes = Cipher.getInstance(Cipher.ALG_AES_BLOCK_128_ECB_NOPAD, false);
  private final RandomData random = RandomData.getInstance(RandomData.ALG_KEYGENERATION);
  private final short[] session = JCSystem.makeTransientShortArray((short)4, JCSystem.CLEAR_ON_DESELECT);
  private final byte[] challenge = JCSystem.makeTransientByteArray((short)8, JCSystem.CLEAR_ON_DESELECT);
  private final byte[] work = JCSystem.makeTransientByteArray((short)64, JCSystem.CLEAR_ON_DESELECT);
  private byte state = FACTORY, pinLength, pinTries;

  private CarKey() {
    for (short i = 0; i < SLOTS; i++)
      keys[i] = key(KeyBuilder.TYPE_AES);
  }

  public static void install(byte[] parameters, short offset, byte length) {
    new CarKey().register(parameters, (short)(offset + 1), parameters[offset]);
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
      case INS_GET_CHALLENGE: getChallenge(apdu); return;
      case INS_VERIFY: verify(apdu); return;
      default: fail(ISO7816.SW_INS_NOT_SUPPORTED); return;
      }
    }
    switch (ins) {
    case INS_PROVISION:
      requirePlain(apdu);
      provision(apdu);
      return;
    case INS_PAIR:
      requirePlain(apdu);
      pair(apdu);
      return;
    case INS_AUTHENTICATE:
      requirePlain(apdu);
      authenticate(apdu);
      return;
    case INS_READ_SLOT:
      requirePlain(apdu);
      readSlot(apdu);
      return;
    case INS_INFO:
      requirePlain(apdu);
      info(apdu);
      return;
    case INS_SHARE: share(buffer, unwrap(apdu)); return;
    case INS_REVOKE: revoke(buffer, unwrap(apdu)); return;
    case INS_SET_PIN: setPin(buffer, unwrap(apdu)); return;
    case INS_UNPAIR: unpair(buffer, unwrap(apdu)); return;
    case INS_ORDER: order(apdu, unwrap(apdu)); return;
    default: fail(ISO7816.SW_INS_NOT_SUPPORTED);
    }
  }

  // Pairing and sessions

  private void provision(APDU apdu) {
    byte[] buffer = apdu.getBuffer();
    requireParameters(buffer, (short)0);
    short end = (short)(DATA + receive(apdu));
    if (state != FACTORY) fail(ISO7816.SW_CONDITIONS_NOT_SATISFIED);
    short vinAt = value(buffer, end, TAG_VIN, VIN_SIZE);
    short pairingAt = value(buffer, end, TAG_PAIRING_KEY, (short)16);
    short carAt = value(buffer, end, TAG_CAR_KEY, (short)16);
    JCSystem.beginTransaction();
    Util.arrayCopy(buffer, vinAt, vin, (short)0, VIN_SIZE);
    pairingKey.setKey(buffer, pairingAt);
    carKey.setKey(buffer, carAt);
    state = UNPAIRED;
    JCSystem.commitTransaction();
  }

  private void getChallenge(APDU apdu) {
    requireParameters(apdu.getBuffer(), (short)0);
    random.nextBytes(challenge, (short)0, (short)8);
    session[HAS_CHALLENGE] = 1;
    reply(apdu, challenge, (short)8);
  }

  /** The phone's nonce (8) and its proof (8). Both sides derive the owner's key. */
  private void pair(APDU apdu) {
    byte[] buffer = apdu.getBuffer();
    requireParameters(buffer, (short)0);
    requireLength(receive(apdu), (short)16);
    if (FAULT == PAIRS_AGAIN ? state == FACTORY : state != UNPAIRED) fail(ISO7816.SW_CONDITIONS_NOT_SATISFIED);
    if (session[HAS_CHALLENGE] == 0) fail(ISO7816.SW_CONDITIONS_NOT_SATISFIED);
    session[HAS_CHALLENGE] = 0;
    derive(pairingKey, FOR_PAIRING, OWNER, buffer);
    if (!same(work, (short)0, buffer, (short)(DATA + 8), (short)8)) fail(ISO7816.SW_SECURITY_STATUS_NOT_SATISFIED);
    derive(pairingKey, FOR_OWNER_KEY, OWNER, buffer);
    JCSystem.beginTransaction();
    keys[OWNER].setKey(work, (short)0);
    records[RIGHTS] = ALL_RIGHTS;
    records[USES] = UNLIMITED;
    state = PAIRED;
    JCSystem.commitTransaction();
    Util.arrayFillNonAtomic(work, (short)0, (short)16, (byte)0);
  }

  /** P2 is the slot. The phone's nonce (8) and its proof (8). Gives the card's proof. */
  private void authenticate(APDU apdu) {
    byte[] buffer = apdu.getBuffer();
    byte slot = slot(buffer, OWNER);
    requireLength(receive(apdu), (short)16);
    endSession();
    if (state != PAIRED || session[HAS_CHALLENGE] == 0) fail(ISO7816.SW_CONDITIONS_NOT_SATISFIED);
    if (FAULT != CHALLENGE_KEPT) session[HAS_CHALLENGE] = 0;
    requireUsed(slot);
    if (FAULT == SLOT_BEFORE_PROOF) session[CALLER] = (short)(slot + 1);
    derive(keys[slot], FOR_PHONE, slot, buffer);
    if (!same(work, (short)0, buffer, (short)(DATA + 8), (short)8)) fail(ISO7816.SW_SECURITY_STATUS_NOT_SATISFIED);
    derive(keys[slot], FOR_MAC, slot, buffer);
    macKey.setKey(work, (short)0);
    derive(keys[slot], FOR_SECRETS, slot, buffer);
    secretsKey.setKey(work, (short)0);
    session[CALLER] = (short)(slot + 1);
    derive(keys[slot], FOR_CARD, slot, buffer);
    reply(apdu, work, (short)8);
  }

  private void endSession() {
    session[CALLER] = 0;
    session[COUNTER] = 0;
    if (FAULT != PIN_OUTLIVES_SESSION) session[HAS_PIN] = 0;
    macKey.clearKey();
    secretsKey.clearKey();
  }

  /** Checks the counter and the MAC, which covers all but the class. Gives the length of the data before them. */
  private short unwrap(APDU apdu) {
    byte[] buffer = apdu.getBuffer();
    short length = receive(apdu);
    requireSession();
    if (!apdu.isSecureMessagingCLA()) {
      if (FAULT == MAC_ONLY_IF_CLASS) return length;
      endSession();
      fail(ISO7816.SW_SECURITY_STATUS_NOT_SATISFIED);
    }
    if (length >= 10) {
      short macAt = (short)(DATA + length - 8);
      short counter = Util.getShort(buffer, (short)(macAt - 2));
      boolean isFresh = FAULT == COUNTER_MAY_REPEAT ? counter >= session[COUNTER] : counter > session[COUNTER];
      cmac.init(macKey, Signature.MODE_SIGN);
      cmac.sign(buffer, ISO7816.OFFSET_INS, (short)(macAt - 1), work, (short)0);
      if (same(work, (short)0, buffer, macAt, (short)8) && isFresh) {
        session[COUNTER] = counter;
        return (short)(length - 10);
      }
    }
    endSession();
    fail(SW_BAD_MAC);
    return 0;
  }

  // The owner

  /** P2 is the slot, whose key is replaced if it has one. The encrypted key, the rights, the uses and a name. */
  private void share(byte[] buffer, short length) {
    requireOwner();
    byte slot = slot(buffer, (byte)1);
    short end = (short)(DATA + length);
    short keyAt = value(buffer, end, TAG_KEY, (short)16);
    byte rights = buffer[value(buffer, end, TAG_RIGHTS, (short)1)];
    byte uses = buffer[value(buffer, end, TAG_USES, (short)1)];
    short nameAt = find(buffer, end, TAG_NAME);
    short nameLength = buffer[(short)(nameAt - 1)];
    if (rights <= 0 || rights > ALL_RIGHTS || uses == 0 || nameLength == 0) fail(ISO7816.SW_WRONG_DATA);
    if (nameLength > (FAULT == NAME_TOO_LONG ? RECORD : NAME_SIZE)) fail(ISO7816.SW_WRONG_DATA);
    decrypt(buffer, keyAt);
    short at = (short)(slot * RECORD);
    if (FAULT != SHARE_NO_TRANSACTION) JCSystem.beginTransaction();
    records[(short)(at + RIGHTS)] = rights;
    records[(short)(at + USES)] = uses;
    records[(short)(at + NAME_LENGTH)] = (byte)nameLength;
    Util.arrayCopy(buffer, nameAt, records, (short)(at + NAME), nameLength);
    for (short i = nameLength; i < NAME_SIZE; i++)
      records[(short)(at + NAME + i)] = 0;
    keys[slot].setKey(work, (short)0);
    if (FAULT != SHARE_NO_TRANSACTION) JCSystem.commitTransaction();
    Util.arrayFillNonAtomic(work, (short)0, (short)16, (byte)0);
  }

  private void revoke(byte[] buffer, short length) {
    if (FAULT != FRIEND_REVOKES) requireOwner();
    byte slot = slot(buffer, (byte)1);
    requireLength(length, (short)0);
    requireUsed(slot);
    Util.arrayFillNonAtomic(work, (short)0, RECORD, (byte)0);
    JCSystem.beginTransaction();
    erase(slot);
    JCSystem.commitTransaction();
  }

  /** An encrypted block with the PIN's length and its digits. This also unblocks. */
  private void setPin(byte[] buffer, short length) {
    requireOwner();
    requireParameters(buffer, (short)0);
    requireLength(length, (short)16);
    decrypt(buffer, DATA);
    byte digits = work[0];
    boolean isValid = digits >= 4 && digits <= PIN_SIZE;
    for (short i = 1; isValid && i <= digits; i++)
      isValid = work[i] >= '0' && work[i] <= '9';
    if (isValid) {
      JCSystem.beginTransaction();
      Util.arrayCopy(work, (short)1, pin, (short)0, PIN_SIZE);
      pinLength = digits;
      pinTries = PIN_TRIES;
      JCSystem.commitTransaction();
      session[HAS_PIN] = 0;
    }
    Util.arrayFillNonAtomic(work, (short)0, (short)16, (byte)0);
    if (!isValid) fail(ISO7816.SW_WRONG_DATA);
  }

  /** For a sale of the car: every key and the PIN go. */
  private void unpair(byte[] buffer, short length) {
    requireOwner();
    requireParameters(buffer, (short)0);
    requireLength(length, (short)0);
    Util.arrayFillNonAtomic(work, (short)0, RECORD, (byte)0);
    JCSystem.beginTransaction();
    for (byte slot = 0; slot < (FAULT == UNPAIR_MISSES_LAST ? SLOTS - 1 : SLOTS); slot++)
      erase(slot);
    Util.arrayCopy(work, (short)0, pin, (short)0, PIN_SIZE);
    pinLength = 0;
    pinTries = 0;
    state = UNPAIRED;
    JCSystem.commitTransaction();
    endSession();
  }

  /** In a transaction, with zeros in the work area. */
  private void erase(byte slot) {
    Util.arrayCopy(work, (short)0, records, (short)(slot * RECORD), RECORD);
    keys[slot].clearKey();
  }

  // Any driver

  private void verify(APDU apdu) {
    byte[] buffer = apdu.getBuffer();
    requireParameters(buffer, (short)0x0081);
    short length = receive(apdu);
    requireSession();
    if (pinLength == 0) fail(SW_NOT_FOUND);
    if (pinTries == 0) fail(SW_BLOCKED);
    if (length == 0) {
      if (session[HAS_PIN] == 0) fail((short)(SW_TRIES | pinTries));
      return;
    }
    if (length > PIN_SIZE) fail(ISO7816.SW_WRONG_LENGTH);
    session[HAS_PIN] = 0;
    if (FAULT != TRY_COUNTED_LATE) pinTries--;
    boolean isRight = same(pin, (short)0, buffer, DATA, length);
    if (FAULT != PIN_PREFIX) isRight &= length == pinLength;
    if (!isRight) {
      if (FAULT == TRY_COUNTED_LATE) pinTries--;
      fail((short)(SW_TRIES | pinTries));
    }
    if (pinTries != PIN_TRIES) pinTries = PIN_TRIES;
    session[HAS_PIN] = 1;
  }

  /** P1 is what to do, and the data the car's nonce (8). Gives that, the slot, the order's number and a MAC. */
  private void order(APDU apdu, short length) {
    byte[] buffer = apdu.getBuffer();
    byte action = buffer[ISO7816.OFFSET_P1];
    if (action != DOORS && action != TRUNK && action != ENGINE || buffer[ISO7816.OFFSET_P2] != 0)
      fail(ISO7816.SW_INCORRECT_P1P2);
    requireLength(length, (short)8);
    byte slot = (byte)(session[CALLER] - 1);
    short at = (short)(slot * RECORD);
    byte uses = records[(short)(at + USES)];
    if ((records[(short)(at + RIGHTS)] & action) == 0) fail(ISO7816.SW_SECURITY_STATUS_NOT_SATISFIED);
    if (action == ENGINE && session[HAS_PIN] == 0) fail(ISO7816.SW_SECURITY_STATUS_NOT_SATISFIED);
    if (uses == 0) fail(ISO7816.SW_CONDITIONS_NOT_SATISFIED);
    work[0] = action;
    work[1] = slot;
    Util.arrayCopyNonAtomic(orders, (short)0, work, (short)2, (short)4);
    short digit = 5;
    while (digit >= 2 && work[digit] == (byte)0xFF)
      work[digit--] = 0;
    if (digit < 2) fail(ISO7816.SW_CONDITIONS_NOT_SATISFIED);
    work[digit]++;
    JCSystem.beginTransaction();
    Util.arrayCopy(work, (short)2, orders, (short)0, (short)4);
    if (FAULT == USES_SIGNED ? uses > 0 : uses != UNLIMITED) records[(short)(at + USES)] = (byte)(uses - 1);
    JCSystem.commitTransaction();
    cmac.init(carKey, Signature.MODE_SIGN);
    cmac.update(work, (short)0, (short)6);
    cmac.sign(buffer, DATA, (short)8, work, (short)6);
    reply(apdu, work, (short)14);
  }

  /** P2 is the slot: any for the owner, and a friend's own. The name is padded with zeros. */
  private void readSlot(APDU apdu) {
    byte slot = slot(apdu.getBuffer(), OWNER);
    if (session[CALLER] != (short)(slot + 1)) requireOwner();
    requireUsed(slot);
    short at = (short)(slot * RECORD);
    short end = put(TAG_RIGHTS, records, (short)(at + RIGHTS), (short)1, (short)0);
    end = put(TAG_USES, records, (short)(at + USES), (short)1, end);
    work[end++] = TAG_NAME;
    work[end++] = (byte)NAME_SIZE;
    if (FAULT != NAME_NOT_PADDED) Util.arrayFillNonAtomic(work, end, NAME_SIZE, (byte)0);
    Util.arrayCopyNonAtomic(records, (short)(at + NAME), work, end, records[(short)(at + NAME_LENGTH)]);
    reply(apdu, work, (short)(end + NAME_SIZE));
  }

  private void info(APDU apdu) {
    requireParameters(apdu.getBuffer(), (short)0);
    work[0] = TAG_STATE;
    work[1] = 1;
    work[2] = state;
    short end = put(TAG_VIN, vin, (short)0, VIN_SIZE, (short)3);
    reply(apdu, work, put(TAG_ORDERS, orders, (short)0, (short)4, end));
  }

  // Helpers

  /** Leaves in the work area a CMAC of the purpose, the slot, the challenge and the phone's nonce. */
  private void derive(AESKey key, byte purpose, byte slot, byte[] buffer) {
    work[32] = purpose;
    work[33] = slot;
    Util.arrayCopyNonAtomic(challenge, (short)0, work, (short)34, (short)8);
    Util.arrayCopyNonAtomic(buffer, DATA, work, (short)42, (short)8);
    cmac.init(key, Signature.MODE_SIGN);
    cmac.sign(work, (short)32, (short)18, work, (short)0);
  }

  private void decrypt(byte[] buffer, short offset) {
    aes.init(secretsKey, Cipher.MODE_DECRYPT);
    aes.doFinal(buffer, offset, (short)16, work, (short)0);
  }

  private short put(byte tag, byte[] source, short offset, short length, short at) {
    work[at++] = tag;
    work[at++] = (byte)length;
    return Util.arrayCopyNonAtomic(source, offset, work, at, length);
  }

  /** Where the value of a tag that must occur once starts. Tags and lengths have one byte. Unknown tags are skipped. */
  private static short find(byte[] buffer, short end, byte tag) {
    short found = 0;
    for (short at = DATA; at < end;) {
      if ((short)(end - at) < 2) fail(ISO7816.SW_WRONG_DATA);
      boolean isWanted = buffer[at++] == tag;
      short length = buffer[at++];
      if (length < 0) fail(ISO7816.SW_WRONG_DATA);
      if (FAULT != TLV_PAST_END && length > (short)(end - at)) fail(ISO7816.SW_WRONG_DATA);
      if (isWanted) {
        if (found != 0) fail(ISO7816.SW_WRONG_DATA);
        found = at;
      }
      at += length;
    }
    if (found == 0) fail(ISO7816.SW_WRONG_DATA);
    return found;
  }

  private static short value(byte[] buffer, short end, byte tag, short length) {
    short at = find(buffer, end, tag);
    if (buffer[(short)(at - 1)] != length) fail(ISO7816.SW_WRONG_DATA);
    return at;
  }

  private static byte slot(byte[] buffer, byte first) {
    byte slot = buffer[ISO7816.OFFSET_P2];
    if (buffer[ISO7816.OFFSET_P1] != 0 || slot < first || slot >= SLOTS) fail(ISO7816.SW_INCORRECT_P1P2);
    return slot;
  }

  private void requireUsed(byte slot) {
    if (records[(short)(slot * RECORD + RIGHTS)] == 0) fail(SW_NOT_FOUND);
  }

  private void requireSession() {
    if (session[CALLER] == 0) fail(ISO7816.SW_SECURITY_STATUS_NOT_SATISFIED);
  }

  private void requireOwner() {
    if (session[CALLER] != (short)(OWNER + 1)) fail(ISO7816.SW_SECURITY_STATUS_NOT_SATISFIED);
  }

  private static AESKey key(byte type) {
    return (AESKey)KeyBuilder.buildKey(type, KeyBuilder.LENGTH_AES_128, false);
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

  private static void reply(APDU apdu, byte[] source, short length) {
    Util.arrayCopyNonAtomic(source, (short)0, apdu.getBuffer(), (short)0, length);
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
