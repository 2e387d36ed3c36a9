/// An applet with a PIN, a PUK, an administrator's key and orders that have a MAC. All its instructions are proprietary,
/// and some have numbers that ISO uses otherwise.
enum SafeApplet {
  /// Each switch of the source plants a fault, and is off unless it is named.
  static func source(with faults: [String]) -> String {
    let switches = Set(text.matches(of: /\$(\w+)/).map { String($0.1) }).sorted()
    return switches.reduce(text) { $0.replacing("$" + $1, with: "\(faults.contains($1))") }
  }

  /// Normal use. The cryptograms are from Python's `cryptography`.
  static func script(with faults: [String]) -> String {
    let changes = [
      ("CONSTANT_CHALLENGE", "66DA4B5CEEE582A383762CBF164780D6", "D3DC171CFD828A7A1D95944857DE48D3"),
      ("AMOUNT_UNSIGNED", "000100644E6E0028169BEE7B", "00010064E8786B698ABA79F8"),
      ("AMOUNT_UNSIGNED", "00020032E8443101D5505390", "00020032F5E74AA4856A338B"),
    ]
    return changes.filter { faults.contains($0.0) }.reduce(use) { $0.replacing($1.1, with: $1.2) }
  }

  private static let use = """
    seed 1
    00A40400 06 F0000000AA01 -> * 9000
    80120000 08 5710A3C4F0E14217 -> * 9000
    80100000 1C 32353830 3733393134363238 3F8A61C05D27E49B18B6F2737AC90D54 -> * 9000
    80300000 10 -> * 9000
    80320000 10 66DA4B5CEEE582A383762CBF164780D6 -> * 9000
    80260000 08 46726F6E74203132 -> * 9000
    802C0000 10 9B04E6D1728F3AC5501D8E67B2F9403C -> * 9000
    801A0000 -> * 9000
    00A40400 06 F0000000AA01 -> * 9000
    80500000 0C 000100644E6E0028169BEE7B -> * 9000
    80500000 0C 00020032E8443101D5505390 -> * 9000
    80140000 04 32353830 -> * 9000
    80200000 08 6D79207365637265 -> * 9000
    80520000 01 05 02 -> * 9000
    80240000 10 00112233445566778899AABBCCDDEEFF 10 -> * 9000
    80160000 08 32353830 39313633 -> * 9000
    801A0000 -> * 9000
    00A40400 06 F0000000AA01 -> * 9000
    80180000 0C 3733393134363238 34343731 -> * 9000
    80140000 04 34343731 -> * 9000
    80220000 08 -> * 9000
    802E0000 10 00112233445566778899AABBCCDDEEFF 10 -> * 9000
    80280000 08 -> * 9000
    802A0000 08 -> * 9000
    801A0000 -> * 9000
    """

  private static let text = """
    import javacard.security.*;
    import javacardx.crypto.Cipher;

    public class Safe extends Applet {
      static final short DENIED = 0x6982, NOT_NOW = 0x6985, DATA = 5, ADMIN = 0, ASKED = 1;
      final OwnerPIN pin = new OwnerPIN((byte) 3, (byte) 4), puk = new OwnerPIN((byte) 5, (byte) 8);
      final AESKey key = (AESKey) KeyBuilder.buildKey(KeyBuilder.TYPE_AES, (short) 128, false);
      final AESKey own = (AESKey) KeyBuilder.buildKey(KeyBuilder.TYPE_AES, (short) 128, false);
      final Signature cmac = Signature.getInstance(Signature.ALG_AES_CMAC_128, false);
      final Cipher aes = Cipher.getInstance(Cipher.ALG_AES_BLOCK_128_ECB_NOPAD, false);
      final RandomData random = RandomData.getInstance(RandomData.ALG_KEYGENERATION);
      final byte[] serial = new byte[8], label = new byte[8], note = new byte[8];
      final byte[] challenge = ram((short) 16), work = ram((short) 16), session = ram((short) 2);
      boolean isLive;
      byte keyTries = 9;
      short balance, orders;

      public static void install(byte[] b, short o, byte l) { new Safe().register(); }
      static byte[] ram(short n) { return JCSystem.makeTransientByteArray(n, JCSystem.CLEAR_ON_DESELECT); }
      static void need(boolean holds, short status) { if (!holds) ISOException.throwIt(status); }
      static void take(APDU apdu, short length) { need(apdu.setIncomingAndReceive() == length, (short) 0x6700); }
      static void give(APDU apdu, byte[] bytes) {
        Util.arrayCopyNonAtomic(bytes, (short) 0, apdu.getBuffer(), (short) 0, (short) bytes.length);
        apdu.setOutgoingAndSend((short) 0, (short) bytes.length);
      }
      static void check(OwnerPIN secret, byte[] b, byte length) {
        if (!secret.check(b, DATA, length)) ISOException.throwIt((short) (0x63C0 | secret.getTriesRemaining()));
      }
      public void deselect() { pin.reset(); if ($KEY_TRIES_RESTORED) keyTries = 9; }

      public void process(APDU apdu) {
        if (selectingApplet()) return;
        byte[] b = apdu.getBuffer();
        need((b[0] & 0xFC) == 0x80, (short) 0x6E00);
        if ($DEBUG_READ && b[1] == 0x7B) { give(apdu, note); return; }
        need((b[2] == 0 || ($SECOND_UNBLOCK && b[1] == 0x18 && b[2] == 1)) && b[3] == 0, (short) 0x6A86);
        need(isLive == b[1] > 0x12 || ($SERIAL_AGAIN && b[1] == 0x12), NOT_NOW);
        boolean isUser = pin.isValidated(), isAdmin = session[ADMIN] != 0;
        switch (b[1]) {
        case 0x10: // Personalizes: the PIN, the PUK, the key.
          take(apdu, (short) 28);
          pin.update(b, DATA, (byte) 4); puk.update(b, (short) 9, (byte) 8); key.setKey(b, (short) 17);
          random.nextBytes(work, (short) 0, (short) 16); own.setKey(work, (short) 0);
          isLive = true; return;
        case 0x12: take(apdu, (short) 8); Util.arrayCopy(b, DATA, serial, (short) 0, (short) 8); return;
        case 0x14: take(apdu, (short) 4);
          check(pin, b, (byte) 4); if ($PIN_REFILLS_PUK) puk.resetAndUnblock(); return;
        case 0x16: // Changes the PIN.
          byte size = (byte) (apdu.setIncomingAndReceive() - 4);
          need(size == 4 || ($TINY_PIN && size > 0 && size < 4), (short) 0x6700);
          if ($OLD_PIN_IGNORED) need(isUser, DENIED); else check(pin, b, (byte) 4);
          pin.update(b, (short) 9, size); return;
        case 0x18:
          if (b[2] == 1) { take(apdu, (short) 8); puk.check(b, DATA, (byte) 8); pin.resetAndUnblock(); return; }
          take(apdu, (short) 12);
          if ($NEW_PIN_EARLY) pin.update(b, (short) 13, (byte) 4);
          if ($PUK_IGNORED) puk.check(b, DATA, (byte) 8); else check(puk, b, (byte) 8);
          puk.reset(); pin.update(b, (short) 13, (byte) 4); return;
        case 0x1A: if (!$LOGOUT_IDLE) pin.reset(); session[ADMIN] = 0; return;
        case 0x30: // Gives a challenge.
          if (!$CONSTANT_CHALLENGE) random.nextBytes(challenge, (short) 0, (short) 16);
          if ($CHALLENGE_PROMOTES && isUser) session[ADMIN] = 1;
          session[ASKED] = 1; give(apdu, challenge); return;
        case 0x32: // Takes the challenge's cryptogram.
          need(session[ASKED] != 0 || $UNASKED, NOT_NOW);
          if (!$CHALLENGE_SURVIVES) session[ASKED] = 0;
          session[ADMIN] = 0; take(apdu, (short) 16);
          need(keyTries > 0, (short) 0x6983); if (!$KEY_TRY_LATE) keyTries--;
          aes.init(key, Cipher.MODE_ENCRYPT); aes.doFinal(challenge, (short) 0, (short) 16, work, (short) 0);
          if ($UNASKED) Util.arrayFillNonAtomic(challenge, (short) 0, (short) 16, (byte) 0);
          byte difference = 0;
          for (short i = 0; i < 16; i++) {
            if ($DIFFERENCES_CANCEL) difference ^= (byte) (work[i] ^ b[(short) (DATA + i)]);
            else difference |= (byte) (work[i] ^ b[(short) (DATA + i)]);
          }
          if ($KEY_TRY_LATE && difference != 0) keyTries--;
          need(difference == 0, (short) (0x63C0 | keyTries));
          keyTries = 9; session[ASKED] = 0; session[ADMIN] = 1; return;
        case 0x20: need(isUser || $NOTE_WRITE_OPEN, DENIED);
          take(apdu, (short) 8); Util.arrayCopy(b, DATA, note, (short) 0, (short) 8); return;
        case 0x22: need(isUser || $NOTE_READ_OPEN, DENIED); give(apdu, note); return;
        case 0x24: need(isUser || $SIGN_OPEN, DENIED); take(apdu, (short) 16);
          cmac.init(own, Signature.MODE_SIGN); cmac.sign(b, DATA, (short) 16, work, (short) 0); give(apdu, work); return;
        case 0x26: need(isAdmin || ($USER_LABELS && isUser), DENIED);
          take(apdu, (short) 8); Util.arrayCopy(b, DATA, label, (short) 0, (short) 8); return;
        case 0x28: give(apdu, label); return;
        case 0x2E: take(apdu, (short) 16); // Proves the card to anyone.
          cmac.init(key, Signature.MODE_SIGN); cmac.sign(b, DATA, (short) 16, work, (short) 0); give(apdu, work); return;
        case 0x2A: give(apdu, serial); return;
        case 0x2C: need(isAdmin || $KEY_OPEN, DENIED);
          take(apdu, (short) 16); own.setKey(b, DATA); return;
        case 0x50: // Tops up: a rising number, the amount, their MAC.
          short length = apdu.setIncomingAndReceive();
          need(length == 12 || ($MAC_SHORT && length >= 4 && length < 12), (short) 0x6700);
          cmac.init(key, Signature.MODE_SIGN); cmac.sign(b, DATA, (short) ($AMOUNT_UNSIGNED ? 2 : 4), work, (short) 0);
          need($MAC_IGNORED || Util.arrayCompare(work, (short) 0, b, (short) 9, (short) (length - 4)) == 0, DENIED);
          need((Util.getShort(b, DATA) > orders || $ORDER_REPLAYED) && b[7] == 0 && balance < 9999, NOT_NOW);
          JCSystem.beginTransaction();
          orders = Util.getShort(b, DATA); balance += Util.getShort(b, (short) 7);
          JCSystem.commitTransaction();
          return;
        case 0x52: need(isUser || $PAY_OPEN, DENIED);
          take(apdu, (short) 1); need(b[5] > 0 && b[5] <= balance, NOT_NOW); balance -= b[5];
          apdu.setOutgoingAndSend((short) 0, Util.setShort(b, (short) 0, balance)); return;
        case 0x60: // Anyone may wipe it.
          JCSystem.beginTransaction();
          Util.arrayFillNonAtomic(work, (short) 0, (short) 16, (byte) 0);
          if (!$WIPE_KEEPS_NOTE) Util.arrayCopy(work, (short) 0, note, (short) 0, (short) 8);
          key.clearKey(); own.clearKey(); balance = 0; isLive = false;
          JCSystem.commitTransaction(); pin.reset(); session[ADMIN] = 0; return;
        }
        ISOException.throwIt(ISO7816.SW_INS_NOT_SUPPORTED);
      }
    }
    """
}
