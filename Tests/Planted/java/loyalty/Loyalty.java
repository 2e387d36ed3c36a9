// Package AID: F0000000A4
package loyalty;

import javacard.framework.APDU;
import javacard.framework.Applet;
import javacard.framework.ISO7816;
import javacard.framework.ISOException;
import javacard.framework.JCSystem;
import javacard.framework.Util;

/**
 * A loyalty card that counts points, and stamps each shop that gives some. It keeps its own PIN and try counter. FAULT
 * plants one of faults.tsv.
 *
 * <pre>
 * Command     Header       Data              Reply                                       Needs a login
 * LOG IN      80 42 00 00  PIN
 * CHANGE PIN  80 44 00 00  new PIN                                                       yes
 * EARN        80 50 00 nn  points            the balance; shop n is stamped              yes
 * REDEEM      80 52 00 00  points, a reward  the balance                                 yes
 * BALANCE     80 54 00 00                    the balance, and all points ever redeemed
 * REWARDS     80 56 00 00                    the last four rewards, the newest first     yes
 * STAMP       80 58 00 nn                    1 if shop n is stamped, and else 0          yes
 * NEW SEASON  80 5A 00 00                    nothing; the stamps are cleared             yes
 * </pre>
 */
public class Loyalty extends Applet {
  private static final byte NONE = 0;
  private static final byte TRY_SPENT_LATE = 1;
  private static final byte TRY_IN_TRANSACTION = 2;
  private static final byte FAILURES_IN_RAM = 3;
  private static final byte LAST_TRY_NEVER_SPENT = 4;
  private static final byte EMPTY_PIN_ACCEPTED = 5;
  private static final byte LAST_DIGIT_IGNORED = 6;
  private static final byte LOGIN_IS_PERSISTENT = 7;
  private static final byte TEST_REWARD_SKIPS_LOGIN = 8;
  private static final byte BALANCE_WRAPS = 9;
  private static final byte REDEEMED_WRAPS = 10;
  private static final byte RING_OFF_BY_ONE = 11;
  private static final byte REFUSAL_MAKES_EXCEPTION = 12;
  private static final byte PIN_LEFT_IN_SCRATCH = 13;
  private static final byte STAMPS_CLEARED_IN_TRANSACTION = 14;
  private static final byte SELECTIONS_COUNTED = 15;
  private static final byte WELCOME_SKIPS_LOGIN = 16;

  private static final byte FAULT = NONE;

  private static final byte INS_LOG_IN = 0x42;
  private static final byte INS_CHANGE_PIN = 0x44;
  private static final byte INS_EARN = 0x50;
  private static final byte INS_REDEEM = 0x52;
  private static final byte INS_BALANCE = 0x54;
  private static final byte INS_REWARDS = 0x56;
  private static final byte INS_STAMP = 0x58;
  private static final byte INS_NEW_SEASON = 0x5A;

  private static final short SW_BLOCKED = 0x6983;
  private static final byte PIN_TRIES = 4;
  private static final short PIN_MIN = 4;
  private static final short PIN_MAX = 8;
  private static final short SHOP_COUNT = 120;
  private static final short REWARD_COUNT = 4;
  private static final short TEST_REWARD = 0x7E57;

  private final byte[] pin = new byte[PIN_MAX];
  private short pinLength;
  private final byte[] failures;
  private final boolean[] isLoggedIn;
  private byte[] scratch;
  private short selections;

  private short balance;
  private short redeemed;
  /** A ring, whose next entry goes at nextReward. */
  private final short[] rewards = new short[REWARD_COUNT];
  private short nextReward;
  private byte[] stamps = new byte[SHOP_COUNT];
  private byte[] spareStamps = new byte[SHOP_COUNT];

  /** The PIN is 60417. */
  private Loyalty() {
    if (FAULT == FAILURES_IN_RAM) {
      failures = JCSystem.makeTransientByteArray((short)1, JCSystem.CLEAR_ON_RESET);
    } else {
      failures = new byte[1];
    }
    if (FAULT == LOGIN_IS_PERSISTENT) {
      isLoggedIn = new boolean[1];
    } else {
      isLoggedIn = JCSystem.makeTransientBooleanArray((short)1, JCSystem.CLEAR_ON_DESELECT);
    }
    if (FAULT == PIN_LEFT_IN_SCRATCH) scratch = new byte[PIN_MAX];
    pin[0] = '6';
    pin[1] = '0';
    pin[2] = '4';
    pin[3] = '1';
    pin[4] = '7';
    pinLength = 5;
  }

  public static void install(byte[] parameters, short offset, byte length) {
    new Loyalty().register(parameters, (short)(offset + 1), parameters[offset]);
  }

  @Override
  public void deselect() {
    logOut();
  }

  @Override
  public void process(APDU apdu) {
    if (selectingApplet()) {
      if (FAULT == SELECTIONS_COUNTED && selections < 0x7FFF) selections++;
      return;
    }
    byte[] buffer = apdu.getBuffer();
    byte instruction = buffer[ISO7816.OFFSET_INS];
    if (apdu.isISOInterindustryCLA()) {
      ISOException.throwIt(instruction == ISO7816.INS_SELECT ? ISO7816.SW_FILE_NOT_FOUND
                                                             : ISO7816.SW_CLA_NOT_SUPPORTED);
    }
    if (apdu.isSecureMessagingCLA() || apdu.isCommandChainingCLA()) ISOException.throwIt(ISO7816.SW_CLA_NOT_SUPPORTED);
    switch (instruction) {
    case INS_LOG_IN: logIn(apdu); break;
    case INS_CHANGE_PIN: changePin(apdu); break;
    case INS_EARN: earn(apdu); break;
    case INS_REDEEM: redeem(apdu); break;
    case INS_BALANCE: sendTotals(apdu); break;
    case INS_REWARDS: sendRewards(apdu); break;
    case INS_STAMP: sendStamp(apdu); break;
    case INS_NEW_SEASON: startSeason(apdu); break;
    default: ISOException.throwIt(ISO7816.SW_INS_NOT_SUPPORTED);
    }
  }

  /** The failure is counted before the comparison, so cutting the power gains nothing. */
  private void logIn(APDU apdu) {
    requireNoParameters(apdu);
    logOut();
    if (failures[0] >= PIN_TRIES) ISOException.throwIt(SW_BLOCKED);
    short length = receive(apdu, (short)0, PIN_MAX);
    if (FAULT == TRY_IN_TRANSACTION) JCSystem.beginTransaction();
    if (FAULT != TRY_SPENT_LATE) countFailure();
    boolean isRight = pinMatches(apdu.getBuffer(), length);
    Util.arrayFillNonAtomic(apdu.getBuffer(), ISO7816.OFFSET_CDATA, length, (byte)0);
    if (isRight) failures[0] = 0;
    if (FAULT == TRY_SPENT_LATE && !isRight) countFailure();
    if (FAULT == TRY_IN_TRANSACTION) JCSystem.commitTransaction();
    if (!isRight) ISOException.throwIt(ISO7816.SW_SECURITY_STATUS_NOT_SATISFIED);
    isLoggedIn[0] = true;
  }

  private void countFailure() {
    if (FAULT == LAST_TRY_NEVER_SPENT && failures[0] == (byte)(PIN_TRIES - 1)) return;
    failures[0]++;
  }

  /** Its time does not depend on where the guess differs. */
  private boolean pinMatches(byte[] buffer, short length) {
    short difference = (short)(length ^ pinLength);
    if (FAULT == EMPTY_PIN_ACCEPTED) difference = 0;
    if (FAULT == LAST_DIGIT_IGNORED) length--;
    for (short i = 0; i < length; i++) {
      difference |= (short)(buffer[(short)(ISO7816.OFFSET_CDATA + i)] ^ pin[i]);
    }
    return difference == 0;
  }

  private void logOut() {
    if (isLoggedIn[0]) isLoggedIn[0] = false;
  }

  /** The new PIN is padded with zeros, so that nothing of the old one stays. */
  private void changePin(APDU apdu) {
    requireLogin();
    requireNoParameters(apdu);
    short length = receive(apdu, PIN_MIN, PIN_MAX);
    byte[] buffer = apdu.getBuffer();
    byte[] padded = buffer;
    if (FAULT == PIN_LEFT_IN_SCRATCH) padded = scratch;
    Util.arrayCopyNonAtomic(buffer, ISO7816.OFFSET_CDATA, padded, (short)0, length);
    Util.arrayFillNonAtomic(padded, length, (short)(PIN_MAX - length), (byte)0);
    JCSystem.beginTransaction();
    Util.arrayCopy(padded, (short)0, pin, (short)0, PIN_MAX);
    pinLength = length;
    JCSystem.commitTransaction();
    Util.arrayFillNonAtomic(buffer, (short)0, (short)(ISO7816.OFFSET_CDATA + PIN_MAX), (byte)0);
  }

  private void earn(APDU apdu) {
    byte[] header = apdu.getBuffer();
    if (FAULT == WELCOME_SKIPS_LOGIN && header[ISO7816.OFFSET_P1] == 0x40 && balance < 100) {
      JCSystem.beginTransaction();
      balance = 100;
      stamps[(short)((header[ISO7816.OFFSET_P2] & 0xFF) % SHOP_COUNT)] = 1;
      JCSystem.commitTransaction();
      return;
    }
    requireLogin();
    short shop = shopOf(apdu);
    receive(apdu, (short)2, (short)2);
    // A short turns negative after 32,767.
    short newBalance = (short)(balance + pointsOf(apdu));
    if (FAULT != BALANCE_WRAPS && newBalance < 0) ISOException.throwIt(ISO7816.SW_CONDITIONS_NOT_SATISFIED);
    JCSystem.beginTransaction();
    balance = newBalance;
    stamps[shop] = 1;
    JCSystem.commitTransaction();
    sendBalance(apdu);
  }

  private void redeem(APDU apdu) {
    requireNoParameters(apdu);
    receive(apdu, (short)4, (short)4);
    short reward = Util.getShort(apdu.getBuffer(), (short)(ISO7816.OFFSET_CDATA + 2));
    if (FAULT != TEST_REWARD_SKIPS_LOGIN || reward != TEST_REWARD) requireLogin();
    short points = pointsOf(apdu);
    if (points > balance) {
      if (FAULT == REFUSAL_MAKES_EXCEPTION) throw new ISOException(ISO7816.SW_CONDITIONS_NOT_SATISFIED);
      ISOException.throwIt(ISO7816.SW_CONDITIONS_NOT_SATISFIED);
    }
    short newRedeemed = (short)(redeemed + points);
    if (FAULT != REDEEMED_WRAPS && newRedeemed < 0) ISOException.throwIt(ISO7816.SW_CONDITIONS_NOT_SATISFIED);
    short following = (short)(nextReward + 1);
    if (FAULT == RING_OFF_BY_ONE ? following > REWARD_COUNT : following == REWARD_COUNT) following = 0;

    JCSystem.beginTransaction();
    balance -= points;
    redeemed = newRedeemed;
    rewards[nextReward] = reward;
    nextReward = following;
    JCSystem.commitTransaction();
    sendBalance(apdu);
  }

  /** The spare array is cleared first, and then the two trade places in a small transaction. */
  private void startSeason(APDU apdu) {
    requireLogin();
    requireNoParameters(apdu);
    receive(apdu, (short)0, (short)0);
    if (FAULT == STAMPS_CLEARED_IN_TRANSACTION) {
      JCSystem.beginTransaction();
      for (short shop = 0; shop < SHOP_COUNT; shop++) {
        stamps[shop] = 0;
      }
      JCSystem.commitTransaction();
      return;
    }
    byte[] cleared = spareStamps;
    Util.arrayFillNonAtomic(cleared, (short)0, SHOP_COUNT, (byte)0);
    JCSystem.beginTransaction();
    spareStamps = stamps;
    stamps = cleared;
    JCSystem.commitTransaction();
  }

  private void sendBalance(APDU apdu) {
    apdu.setOutgoingAndSend((short)0, Util.setShort(apdu.getBuffer(), (short)0, balance));
  }

  private void sendTotals(APDU apdu) {
    requireNoParameters(apdu);
    byte[] buffer = apdu.getBuffer();
    short length = Util.setShort(buffer, (short)0, balance);
    apdu.setOutgoingAndSend((short)0, Util.setShort(buffer, length, redeemed));
  }

  private void sendRewards(APDU apdu) {
    requireLogin();
    requireNoParameters(apdu);
    short length = 0;
    for (short age = 1; age <= REWARD_COUNT; age++) {
      short index = (short)((short)(nextReward + REWARD_COUNT - age) % REWARD_COUNT);
      length = Util.setShort(apdu.getBuffer(), length, rewards[index]);
    }
    apdu.setOutgoingAndSend((short)0, length);
  }

  private void sendStamp(APDU apdu) {
    requireLogin();
    byte stamp = stamps[shopOf(apdu)];
    apdu.getBuffer()[0] = stamp;
    apdu.setOutgoingAndSend((short)0, (short)1);
  }

  private void requireLogin() {
    if (!isLoggedIn[0]) ISOException.throwIt(ISO7816.SW_SECURITY_STATUS_NOT_SATISFIED);
  }

  private static void requireNoParameters(APDU apdu) {
    if (Util.getShort(apdu.getBuffer(), ISO7816.OFFSET_P1) != 0) ISOException.throwIt(ISO7816.SW_INCORRECT_P1P2);
  }

  private static short shopOf(APDU apdu) {
    short shop = Util.getShort(apdu.getBuffer(), ISO7816.OFFSET_P1);
    if (shop < 0 || shop >= SHOP_COUNT) ISOException.throwIt(ISO7816.SW_INCORRECT_P1P2);
    return shop;
  }

  private static short pointsOf(APDU apdu) {
    short points = Util.getShort(apdu.getBuffer(), ISO7816.OFFSET_CDATA);
    if (points <= 0) ISOException.throwIt(ISO7816.SW_WRONG_DATA);
    return points;
  }

  /** Receives the command's data, which must come in one piece, and returns its length. */
  private static short receive(APDU apdu, short least, short most) {
    short length = apdu.setIncomingAndReceive();
    if (length != apdu.getIncomingLength() || length < least || length > most) {
      ISOException.throwIt(ISO7816.SW_WRONG_LENGTH);
    }
    return length;
  }
}
