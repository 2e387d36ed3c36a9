package suites;

import bank.Bank;
import java.nio.ByteBuffer;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import javax.smartcardio.Card;
import javax.smartcardio.CardChannel;
import javax.smartcardio.CardTerminal;
import javax.smartcardio.CommandAPDU;
import javax.smartcardio.TerminalFactory;
import tessera.Hex;
import tessera.smartcardio.TesseraProvider;

/** Prints what a provider does with a bank's card: Tessera's, or with the argument "pcsc" the JDK's own. */
public final class Dialogue {
  private static final String SELECT = "00A4040006F00000000B01";

  private Dialogue() {}

  private static void show(String step, Callable<Object> action) {
    try {
      System.out.println(step + ": " + action.call());
    } catch (Exception error) {
      System.out.println(step + ": " +
                         (error instanceof ExecutionException ? error.getCause() : error).getClass().getName());
    }
  }

  private static String send(CardChannel channel, String command) throws Exception {
    return Hex.format(channel.transmit(new CommandAPDU(Hex.parse(command))).getBytes());
  }

  public static void main(String[] arguments) throws Exception {
    TerminalFactory factory =
        arguments[0].equals("pcsc")
            ? TerminalFactory.getDefault()
            : TerminalFactory.getInstance("Tessera", tessera.Card.builder().install(Bank.class, "F00000000B01").build(),
                                          new TesseraProvider());
    CardTerminal terminal = factory.terminals().list().get(0);
    show("present", () -> terminal.isCardPresent() + " " + terminal.waitForCardPresent(1));
    show("no protocol", () -> terminal.connect("T=7"));
    Card card = terminal.connect("*");
    show("card",
         () -> card.getProtocol() + " " + Hex.format(card.getATR().getBytes()) + " " + (terminal.connect("*") == card));
    CardChannel basic = card.getBasicChannel();
    for (String command : new String[] {SELECT, "8002050004", "8000000000", "8000000002", "80000000010000",
                                        "8010030000", "80100300000000", "800A0000", "0100000004", "0070000001"})
      show(command, () -> send(basic, command));
    show("buffers", () -> basic.transmit(ByteBuffer.wrap(Hex.parse("8000000004")), ByteBuffer.allocate(258)));
    show("small buffer", () -> basic.transmit(ByteBuffer.wrap(Hex.parse("8000000004")), ByteBuffer.allocate(8)));
    show("short command", () -> basic.transmit(ByteBuffer.allocate(3), ByteBuffer.allocate(258)));

    CardChannel second = card.openLogicalChannel();
    show("second", () -> second.getChannelNumber() + " " + send(second, SELECT) + " " + send(second, "00A4040000"));
    second.close();
    show("closed", () -> send(second, SELECT));
    card.beginExclusive();
    FutureTask<Object> other = new FutureTask<>(() -> send(basic, SELECT));
    new Thread(other).start();
    show("other thread", other::get);
    card.endExclusive();

    card.disconnect(false);
    show("disconnected", () -> send(basic, SELECT));
    show("still selected", () -> send(terminal.connect("*").getBasicChannel(), "8000000004"));
    terminal.connect("*").disconnect(true);
    show("after a reset", () -> send(terminal.connect("*").getBasicChannel(), "8000000004"));
  }
}
