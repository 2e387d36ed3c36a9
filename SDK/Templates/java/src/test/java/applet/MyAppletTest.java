package applet;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.nio.ByteBuffer;
import java.util.Collections;
import javax.smartcardio.CardChannel;
import javax.smartcardio.CardException;
import javax.smartcardio.CommandAPDU;
import javax.smartcardio.ResponseAPDU;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tessera.Card;
import tessera.Hex;
import tessera.junit.EachChip;
import tessera.junit.EachTear;
import tessera.junit.TesseraExtension;

/**
 * Each test gets its own copy of the card. One that takes only a CardChannel also runs on a chip in a reader, with
 * -Dtessera.reader=NAME. There the tests share the card, so none depends on the total that another has left.
 */
class MyAppletTest {
  private static final String AID = "F00000000101";
  private static final String SELECT = "00A40400 06 F00000000101";
  private static final String RIGHT_PIN = "00200080 04 31323334";
  private static final String WRONG_PIN = "00200080 04 30303030";
  private static final String ADD_FIVE = "80010000 01 05 02";
  private static final String GET_DATA = "80CA0000 04";

  @RegisterExtension
  static final TesseraExtension CARD =
      new TesseraExtension(Card.builder().install(MyApplet.class, AID, Hex.parse("31323334")));

  @Test
  void addingNeedsThePin(CardChannel channel) throws CardException {
    assertEquals(0x9000, send(channel, SELECT).getSW());
    assertEquals(0x63C2, send(channel, WRONG_PIN).getSW());
    assertEquals(0x6982, send(channel, ADD_FIVE).getSW());
    assertEquals(0x9000, send(channel, RIGHT_PIN).getSW());
  }

  @Test
  void theTotalGrowsByWhatIsAdded(CardChannel channel) throws CardException {
    send(channel, SELECT);
    int before = ByteBuffer.wrap(send(channel, GET_DATA).getData()).getShort(2);
    send(channel, RIGHT_PIN);
    assertEquals(before + 5, ByteBuffer.wrap(send(channel, ADD_FIVE).getData()).getShort());
  }

  @Test
  void theTotalNeverTurnsNegative(Card card) {
    card.setField(AID, "total", Short.MAX_VALUE - 4);
    card.transmit(SELECT);
    card.transmit(RIGHT_PIN);
    assertEquals(0x6985, card.transmit(ADD_FIVE).getSW());
  }

  @EachTear("addFive")
  void theCountAndTheTotalChangeTogether(Card torn) {
    assertEquals(5 * torn.field(AID, "count").asInt(), torn.field(AID, "total").asInt());
  }

  @EachChip
  void itWorksOnRealChips(Card card, CardChannel channel) throws CardException {
    addFive(channel);
    assertEquals(Collections.emptyList(), card.hazards());
  }

  static void addFive(CardChannel channel) throws CardException {
    for (String command : new String[] {SELECT, RIGHT_PIN, ADD_FIVE})
      assertEquals(0x9000, send(channel, command).getSW());
  }

  private static ResponseAPDU send(CardChannel channel, String command) throws CardException {
    return channel.transmit(new CommandAPDU(Hex.parse(command)));
  }
}
