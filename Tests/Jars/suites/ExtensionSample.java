package suites;

import static org.junit.jupiter.api.Assertions.assertEquals;

import bank.Bank;
import javax.smartcardio.CardChannel;
import javax.smartcardio.CardException;
import javax.smartcardio.CommandAPDU;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tessera.Card;
import tessera.Hex;
import tessera.junit.EachChip;
import tessera.junit.EachTear;
import tessera.junit.TesseraExtension;

/** Some of these fail on purpose. test_jars.py runs them, and reads the report. */
class ExtensionSample {
  private static final String BANK = "F00000000B01";

  @RegisterExtension
  static final TesseraExtension CARD =
      new TesseraExtension(Card.builder().install(Bank.class, BANK), card -> card.setField(BANK, "balance", 50));

  static String send(CardChannel channel, String command) throws CardException {
    return Hex.format(channel.transmit(new CommandAPDU(Hex.parse(command))).getBytes());
  }

  static void pay(CardChannel channel) throws CardException {
    send(channel, "00A4040006" + BANK);
    send(channel, "8004050004");
  }

  @BeforeEach
  void select(CardChannel channel) throws CardException {
    assertEquals("9000", send(channel, "00A4040006" + BANK));
  }

  @RepeatedTest(20)
  void eachHasItsOwnFork(Card card) {
    card.expect("8002050004 -> 002D 0001 9000");
  }

  @Test
  void needsOnlyAChannel(CardChannel channel) throws CardException {
    assertEquals("6985", send(channel, "800A000004"));
  }

  @Test
  void failsInTheApplet(Card card) {
    assertEquals(0x9000, card.transmit("8008000004").getSW(),
                 "another card has the seed " + Card.builder().build().seed());
  }

  @EachChip({"jcop4-j3r180", "no-such-chip"})
  void runsOnChips(Card card) {
    card.startTiming();
    CARD.fork().startTiming();
  }

  @Nested
  class Inner {
    @EachChip({"standard", "t0"})
    @EachTear("pay")
    void failsForHalfAPayment(Card torn) {
      assertEquals(50, torn.field(BANK, "balance").asInt() + 5 * torn.field(BANK, "payments").asInt());
    }
  }
}
