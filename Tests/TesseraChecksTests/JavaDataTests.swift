import Tessera
import TestSupport
import Testing

/// The applet has all its faults at once, in an instruction each, and is checked again with all of them mended. It
/// also has the sound designs that look like those faults.
@Suite struct JavaDataTests {
  static let members = """
    byte[] work = JCSystem.makeTransientByteArray((short) 64, JCSystem.CLEAR_ON_DESELECT);
    byte[] nonce = JCSystem.makeTransientByteArray((short) 8, JCSystem.CLEAR_ON_DESELECT);
    byte[] name = new byte[12], label = new byte[9], file = new byte[32], ring = new byte[4], table = new byte[20];
    byte head, checksum, version, low, high, labelLength, uses; short token = 0x1234, balance = 100, credit = 5, setting; boolean hasKey;
    javacard.security.AESKey key = (javacard.security.AESKey) javacard.security.KeyBuilder.buildKey((byte) 15, (short) 128, false);
    javacard.security.Signature mac = javacard.security.Signature.getInstance((byte) 18, false);
    javacard.security.MessageDigest sha = javacard.security.MessageDigest.getInstance((byte) 4, false);
    byte[] slots = new byte[48], sizes = new byte[3], notes = new byte[24], noteSizes = new byte[3], log = new byte[32]; byte entries;
    static void need(boolean is) { if (!is) ISOException.throwIt((short) 0x6A80); }
    short receive(APDU apdu, short least, short most) {
      short n = apdu.setIncomingAndReceive(); need(n >= least && n <= most);
      return Util.arrayCopyNonAtomic(apdu.getBuffer(), (short) 5, work, (short) 0, n);
    }
    void send(APDU apdu, byte[] bytes, short at, short n) {
      apdu.setOutgoing(); apdu.setOutgoingLength(n); apdu.sendBytesLong(bytes, at, n);
    }
    """

  static let process = """
    short n, amount; byte ins = buffer[1], p2 = buffer[3];
    need(buffer[0] == 0 && buffer[2] == 0 && (p2 == 0 || ins == 0x16 || ins == 0x2C || ins == 0x2E || ins == 0x3C || ins == 0x40));
    JCSystem.beginTransaction();
    switch (ins) {
    case 0x02: n = receive(apdu, (short) 1, (short) 12);
      if (!FAULTY) Util.arrayFill(name, (short) 0, (short) 12, (byte) 0);
      Util.arrayCopy(work, (short) 0, name, (short) 0, n); break;
    case 0x04: send(apdu, name, (short) 0, (short) 12); break;
    case 0x06: n = receive(apdu, (short) 1, (short) (FAULTY ? 20 : 9)); labelLength = (byte) (n > 9 ? 9 : n);
      Util.arrayCopy(work, (short) 0, label, (short) 0, labelLength); break;
    case 0x08: send(apdu, label, (short) 0, labelLength); break;
    case 0x0A: n = apdu.setIncomingAndReceive(); need(FAULTY ? n <= 2 : n == 2);
      setting = Util.getShort(buffer, (short) 5); break;
    case 0x10: receive(apdu, (short) 2, (short) 2); amount = Util.getShort(work, (short) 0);
      need(amount > 0 && amount <= (short) (FAULTY ? balance : balance - 2)); balance -= (short) (amount + 2); break;
    case 0x12: receive(apdu, (short) 16, (short) 16); key.setKey(work, (short) 0); hasKey = true;
      Util.arrayCopy(work, (short) 0, table, (short) 4, (short) 16); break;
    case 0x14: need(hasKey); mac.init(key, (byte) 1);
      apdu.setOutgoingAndSend((short) 0, mac.sign(file, (short) 0, (short) 16, buffer, (short) 0)); break;
    case 0x16: need(p2 >= 0 && p2 < (FAULTY ? 20 : 4)); send(apdu, table, p2, (short) 1); break;
    case 0x18: hasKey = false;
      if (!FAULTY) { key.clearKey(); Util.arrayFill(table, (short) 4, (short) 16, (byte) 0); } break;
    case 0x1A: receive(apdu, (short) 1, (short) 1);
      need(work[0] == (byte) (version + 1) && (FAULTY || version != -1)); version = work[0]; break;
    case 0x1C: if (!FAULTY) need(apdu.setIncomingAndReceive() == 1); else need(buffer[4] == 1);
      need(buffer[5] == 7); break;
    case 0x22: receive(apdu, (short) 1, (short) 1); ring[(short) (head++ & 3)] = work[0]; break;
    case 0x26: n = receive(apdu, (short) 4, (short) 4); while (n > 0) checksum += work[--n];
      buffer[0] = checksum; apdu.setOutgoingAndSend((short) 0, (short) 1); break;
    case 0x28: need(high != 9); if (++low == 0) high++; buffer[0] = low; apdu.setOutgoingAndSend((short) 0, (short) 1); break;
    case 0x2A: receive(apdu, (short) 2, (short) 2); amount = Util.getShort(work, (short) 0);
      need(amount > 0 && amount <= (short) (credit + 500)); credit -= amount; break;
    case 0x2C: n = receive(apdu, (short) 1, (short) 16); need(p2 >= 0 && p2 <= 16);
      Util.arrayCopy(work, (short) 0, file, p2, n); break;
    case 0x2E: need(p2 >= 0 && p2 <= 16); send(apdu, file, p2, (short) 16); break;
    case 0x30: receive(apdu, (short) 8, (short) 8); Util.arrayCopyNonAtomic(work, (short) 0, nonce, (short) 0, (short) 8); break;
    case 0x32: work[0] = 1; Util.arrayCopyNonAtomic(nonce, (short) 0, work, (short) 1, (short) 8);
      send(apdu, work, (short) 0, (short) 9); break;
    case 0x34: work[0] = 1; work[5] = 2; if (!FAULTY) Util.arrayFillNonAtomic(work, (short) 1, (short) 4, (byte) 0);
      send(apdu, work, (short) 0, (short) 6); break;
    case 0x36: receive(apdu, (short) 4, (short) 4); need(Util.getShort(work, (short) 2) == token && (FAULTY || uses != -1));
      token *= 77; buffer[0] = ++uses; apdu.setOutgoingAndSend((short) 0, (short) 1); break;
    case 0x38: n = (short) (receive(apdu, (short) 6, (short) (FAULTY ? 15 : 13)) - 4);
      sha.doFinal(work, (short) 0, n, buffer, (short) 0);
      need(Util.arrayCompare(work, n, buffer, (short) 0, (short) 4) == 0 && work[0] >= 0 && work[0] < 3);
      Util.arrayCopy(work, (short) 1, slots, (short) (8 * work[0]), --n); sizes[work[0]] = (byte) n; break;
    case 0x3A: n = (short) (receive(apdu, (short) 2, (short) 9) - 1); need(work[0] >= 0 && work[0] < 2);
      Util.arrayCopy(work, (short) 1, notes, (short) (8 * work[0]), n); noteSizes[work[0]] = (byte) n; break;
    case 0x3C: need(p2 >= 0 && p2 < noteSizes[0]); send(apdu, notes, p2, (short) (noteSizes[0] - (FAULTY ? 0 : p2))); break;
    case 0x3E: need(entries < 4); work[0] = 7;
      if (!FAULTY) Util.arrayFillNonAtomic(work, (short) 1, (short) 5, (byte) 0);
      Util.arrayCopy(work, (short) 0, log, (short) (6 * entries++), (short) 6); break;
    case 0x40: need(p2 >= 0 && p2 < (short) (entries + (FAULTY ? 1 : 0))); send(apdu, log, (short) (6 * p2), (short) 6); break;
    case (byte) 0xC0: need(FAULTY); apdu.setOutgoingAndSend((short) 0, Util.arrayCopy(work, (short) 0, buffer, (short) 0, (short) 2));
      JCSystem.commitTransaction(); return;
    default: ISOException.throwIt(ISO7816.SW_INS_NOT_SUPPORTED);
    }
    JCSystem.commitTransaction();
    """

  static let commands = [
    "0002000003416461", "0004000000", "0006000004686F6D65", "0008000000", "000A0000020102", "00100000020005",
    "00120000107C1E5A90D3B2486FA1C4E7093B5D82F6", "0014000000", "0016000000", "001A00000101", "001C00000107",
    "002200000155", "00260000040102030400", "0028000000", "002A0000020002", "002C000006010203040506", "002E000000",
    "00300000081122334455667788", "0032000000", "0034000000", "00360000040000123400", "00180000",
    "003800000800416461A3FB559C", "003A00000400426F62", "003C000000", "003E0000", "003E0000", "0040000000",
  ]

  static let sources = Result {
    try JavaSources(
      ["faulty", "mended"].reduce(into: [:]) { files, name in
        files["\(name)/A.java"] = JavaSources.applet(
          "static final boolean FAULTY = \(name == "faulty"); \(members)", process: process)
      })
  }

  func findings(in file: String) throws -> [Finding] {
    let load = try Loadable.all([file], isolation: nil, variables: [:])[0]
    let select = CommandAPDU.select(try #require(load.plugins.first?.modules.first?.aid)).bytes.hex
    let script = try Script(text: ([select] + Self.commands).joined(separator: "\n"), name: "use")
    var settings = Check.Settings()
    settings.randomCommands = 0
    let kinds: [Finding.Kind] = [
      .overflow, .staleReply, .shortInput, .longInput, .missingField, .secretSent, .secretLeft, .hazard,
    ]
    return try Check(load, scripts: [script], settings: settings).findings.filter { kinds.contains($0.kind) }
  }

  @Test func eachFaultIsFoundWithAScriptThatFailsUntilItIsMended() throws {
    let expected: [(kind: Finding.Kind, header: String, words: String)] = [
      (.staleReply, "00040000", "the end of a long value"), (.longInput, "00060000", "stores only the first 9"),
      (.shortInput, "000A0000", "the APDU buffer"), (.overflow, "00100000", "goes below zero"),
      (.secretSent, "00160004", "a secret key in the clear, with no login"), (.secretLeft, "00180000", "out of use"),
      (.overflow, "001A0000", "a sequence number"), (.hazard, "001C0000", "unreceivedData"),
      (.staleReply, "00340000", "4 bytes of a transient array"), (.staleReply, "00C00000", "no reply is waiting"),
      (.longInput, "00380000", "in the next slot"), (.staleReply, "003C0005", "when it is given an offset"),
      (.staleReply, "003E0000", "stores bytes of a transient array"), (.staleReply, "00400001", "never written"),
    ]
    let (sources, scratch) = (try Self.sources.get(), try Scratch())
    let (faulty, mended) = try (sources.cap("faulty", "--debug"), sources.cap("mended", "--debug"))
    let found = try findings(in: faulty)
    #expect(found.count == expected.count + 1, "\(found.map(\.summary))")
    // No script can repeat that command, so its counter gets only a warning.
    #expect(found.contains { $0.isWarning && $0.summary.contains("(00360000) adds 1 to a number of 8 bits") })
    for (kind, header, words) in expected {
      let finding = try #require(found.first { $0.summary.contains(header) }, "\(header): \(found.map(\.summary))")
      #expect(finding.kind == kind && finding.summary.contains(words) && finding.isWarning == (kind == .hazard))
      #expect(finding.place?.file == "faulty/A.java")
      let script = try scratch.write("found.apdu", finding.text)
      #expect(try tessera("run", "--load", faulty, script).status == 1, "\(finding.text)")
      #expect(try tessera("run", "--load", mended, script).status == 0, "\(finding.text)")
    }
  }

  /// It has a ring, a checksum, a counter with a carry, an overdraft, a file with offsets and a nonce that is kept.
  @Test func soundCodeHasNoFinding() throws {
    #expect(try findings(in: Self.sources.get().cap("mended", "--debug")).map(\.summary) == [])
  }
}
