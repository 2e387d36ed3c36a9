import Tessera
import TestSupport
import Testing

/// States, deletions and second paths. The issuer logs in with an answer, which the check must compute anew.
@Suite struct AccessTests {
  typealias Fault = (name: String, kind: Finding.Kind, words: String)

  static let faults: [Fault] = [
    ("FROZEN_PAYS", .stateIgnored, "(80400000) still works after 00600000"),
    ("DELETED_READS", .notDeleted, "(00E40001) leaves the data"),
    ("DUMP_OPEN", .noLogin, "(80268100) works with no login, and gives out data"),
  ]

  /// It never freezes the purse, and deletes nothing. The answer is from OpenSSL.
  static let script = """
    seed 1
    00A40400 06 F0000000AA01 -> 9000
    00840000 10 -> * 9000
    00820000 10 EFFCBD6E55512F26031D904494652AB6 -> 9000
    80420000 01 32 -> 9000
    80220001 08 6D79207365637265 -> 9000
    80220000 08 46726F6E74203132 -> 9000
    00A40400 06 F0000000AA01 -> 9000
    80268000 08 -> * 9000
    80400000 01 02 -> 9000
    00200080 04 32353830 -> 9000
    80240001 08 -> * 9000
    """

  static func source(isFaulty: Bool) -> String {
    """
    import javacard.security.*;
    public class Purse extends Applet {
      static final boolean \(faults.map { "\($0.name) = \(isFaulty)" }.joined(separator: ", "));
      static final byte[] FIRST = {'2', '5', '8', '0', 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12};
      final OwnerPIN pin = new OwnerPIN((byte) 3, (byte) 4);
      final AESKey key = (AESKey) KeyBuilder.buildKey(KeyBuilder.TYPE_AES, (short) 128, false);
      final Signature mac = Signature.getInstance(Signature.ALG_AES_MAC_128_NOPAD, false);
      final byte[] answer = JCSystem.makeTransientByteArray((short) 16, JCSystem.CLEAR_ON_DESELECT);
      final byte[] stage = JCSystem.makeTransientByteArray((short) 1, JCSystem.CLEAR_ON_DESELECT);
      final byte[] notes = new byte[16];
      final boolean[] isUsed = new boolean[2];
      boolean isFrozen;
      byte balance;
      Purse() { pin.update(FIRST, (short) 0, (byte) 4); key.setKey(FIRST, (short) 0); }
      public static void install(byte[] b, short o, byte l) { new Purse().register(b, (short) (o + 1), b[o]); }
      public void deselect() { pin.reset(); }
      static void need(boolean isSo, short status) { if (!isSo) ISOException.throwIt(status); }
      static byte slot(byte number) { need(number == 0 || number == 1, WRONG); return number; }
      static final short WRONG = 0x6A80, LOCKED = 0x6982;
      public void process(APDU apdu) {
        if (selectingApplet()) return;
        byte[] b = apdu.getBuffer();
        byte ins = b[1], slot;
        short length = ins == 0x24 || ins == 0x26 || ins == (byte) 0x84 ? 0 : apdu.setIncomingAndReceive();
        switch (ins) {
          case (byte) 0x84:
            RandomData.OneShot random = RandomData.OneShot.open(RandomData.ALG_KEYGENERATION);
            random.nextBytes(b, (short) 0, (short) 16);
            random.close();
            mac.init(key, Signature.MODE_SIGN);
            mac.sign(b, (short) 0, (short) 16, answer, (short) 0);
            stage[0] = 1;
            apdu.setOutgoingAndSend((short) 0, (short) 16);
            return;
          case (byte) 0x82:
            need(stage[0] == 1, LOCKED);
            stage[0] = 0;
            need(length == 16 && Util.arrayCompare(b, (short) 5, answer, (short) 0, length) == 0, LOCKED);
            stage[0] = 2;
            return;
          case 0x20: need(length == 4, WRONG); need(pin.check(b, (short) 5, (byte) 4), (short) 0x6300); return;
          case 0x60: need(stage[0] == 2, LOCKED); isFrozen = b[3] == 0; return;
          case 0x42:
            need(stage[0] == 2, LOCKED);
            need(!isFrozen && length == 1 && b[5] > 0 && b[5] <= (short) (100 - balance), WRONG);
            balance += b[5];
            return;
          case 0x40:
            need((FROZEN_PAYS || !isFrozen) && length == 1 && b[5] > 0 && b[5] <= balance, WRONG);
            balance -= b[5];
            return;
          case 0x22:
            need(stage[0] == 2, LOCKED);
            need(length == 8, WRONG);
            slot = slot(b[3]);
            JCSystem.beginTransaction();
            Util.arrayCopy(b, (short) 5, notes, (short) (8 * slot), length);
            isUsed[slot] = true;
            JCSystem.commitTransaction();
            return;
          case (byte) 0xE4: need(stage[0] == 2, LOCKED); isUsed[slot(b[3])] = false; return;
          case 0x24:
            slot = slot(b[3]);
            need(slot == 0 || pin.isValidated(), LOCKED);
            need(DELETED_READS || isUsed[slot], WRONG);
            break;
          case 0x26:
            slot = slot((byte) (b[2] ^ (byte) 0x80));
            need(DUMP_OPEN || slot == 0 || pin.isValidated(), LOCKED);
            need(isUsed[slot], WRONG);
            break;
          default: ISOException.throwIt(ISO7816.SW_INS_NOT_SUPPORTED); return;
        }
        apdu.setOutgoingAndSend((short) 0, Util.arrayCopyNonAtomic(notes, (short) (8 * slot), b, (short) 0, (short) 8));
      }
    }
    """
  }

  func findings(in file: String) throws -> [Finding] {
    var settings = Check.Settings()
    settings.randomCommands = 0
    let load = try Loadable.all([file], isolation: nil, variables: [:])[0]
    return try Check(load, scripts: [Script(text: Self.script, name: "use")], settings: settings).findings
  }

  @Test func eachFaultHasAScriptThatFailsUntilItIsMended() throws {
    let sources = try JavaSources([
      "faulty/Purse.java": Self.source(isFaulty: true), "sound/Purse.java": Self.source(isFaulty: false),
    ])
    let (faulty, sound) = try (sources.cap("faulty", "--debug"), sources.cap("sound", "--debug"))
    #expect(try findings(in: sound).map(\.summary) == [])
    let (all, scratch) = try (findings(in: faulty), Scratch())
    for fault in Self.faults {
      let found = all.first { $0.kind == fault.kind && $0.summary.contains(fault.words) }
      let script = try scratch.write("found.apdu", #require(found, "\(fault.name): \(all.map(\.summary))").text)
      #expect(try tessera("run", "--load", faulty, script).status == 1, "\(fault.name)")
      #expect(try tessera("run", "--load", sound, script).status == 0, "\(fault.name)")
    }
  }
}
