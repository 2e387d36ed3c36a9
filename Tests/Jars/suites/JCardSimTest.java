package suites;

import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertNotEquals;
import static org.junit.Assert.assertNull;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;

import bank.Bank;
import bank.Teller;
import com.licel.jcardsim.base.Simulator;
import com.licel.jcardsim.base.SimulatorRuntime;
import com.licel.jcardsim.io.CAD;
import com.licel.jcardsim.io.JavaxSmartCardInterface;
import com.licel.jcardsim.remote.VSmartCard;
import com.licel.jcardsim.smartcardio.CardSimulator;
import com.licel.jcardsim.smartcardio.CardTerminalSimulator;
import com.licel.jcardsim.utils.AIDUtil;
import com.licel.jcardsim.utils.ByteUtil;
import java.io.DataInputStream;
import java.lang.reflect.Field;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.Arrays;
import java.util.Properties;
import javacard.framework.AID;
import javacard.framework.ISO7816;
import javacard.framework.JCSystem;
import javacard.framework.SystemException;
import javax.smartcardio.CardChannel;
import javax.smartcardio.CardTerminal;
import javax.smartcardio.CardTerminals;
import javax.smartcardio.CommandAPDU;
import javax.smartcardio.TerminalFactory;
import odd.Chatty;
import org.junit.Before;
import org.junit.Test;
import org.junit.function.ThrowingRunnable;

/** A JUnit 4 suite that knows only jCardSim's names. */
public class JCardSimTest {
  private static final AID BANK = AIDUtil.create("F00000000B01");
  private static final AID TELLER = AIDUtil.create("A00000000C01");

  private final CardSimulator simulator = new CardSimulator();

  @Before
  public void install() {
    assertEquals(BANK, simulator.installApplet(BANK, Bank.class));
    assertTrue(simulator.selectApplet(BANK));
  }

  private static String send(Simulator card, String command) {
    return ByteUtil.hexString(card.transmitCommand(ByteUtil.byteArray(command)));
  }

  private static void assertFails(Class<? extends Throwable> type, String words, ThrowingRunnable action) {
    String message = assertThrows(type, action).getMessage();
    assertTrue(message, message.contains(words));
  }

  private static Simulator installedWith(String parameters) {
    byte[] bytes = ByteUtil.byteArray("FFFF" + parameters);
    Simulator card = new Simulator();
    card.selectApplet(card.installApplet(BANK, Bank.class, bytes, (short)2, (byte)(bytes.length - 2)));
    return card;
  }

  @Test
  public void anAbortRollsBackAndAResetKeepsWhatIsPersistent() {
    assertEquals("006400009000", send(simulator, "8006050004"));
    CommandAPDU pay = new CommandAPDU(Bank.proprietaryClass, Bank.PAY, 5, 0, 4);
    assertEquals(ISO7816.SW_NO_ERROR, (short)simulator.transmitCommand(pay).getSW());
    simulator.reset();
    ByteUtil.requireSW(simulator.selectAppletWithResult(BANK), 0x9000);
    assertEquals("005F00019000", send(simulator, "8000000004"));
    simulator.resetRuntime();
    assertFalse(simulator.selectApplet(BANK));
  }

  @Test
  public void installParametersAreTakenInEachFormThatSuitesWrite() {
    for (String parameters : new String[] {"06F00000000B01 0100 021234", "015F 0156 021234", "00 00 021234 000000"})
      assertEquals("123400009000", send(installedWith(parameters), "8000000004"));
    for (String parameters : new String[] {"", "06F00000000B01", "0000000000", "06A00000000C01 00 00"})
      assertEquals("006400009000", send(installedWith(parameters), "8000000004"));
    assertTrue(installedWith("06A00000000C01").selectApplet(TELLER));
    assertFails(SystemException.class, "no chip would pass the install parameters 1234", () -> installedWith("1234"));
    assertFails(SystemException.class, "6A80", () -> installedWith("00 00 0100"));
  }

  @Test
  public void appletsAreLoadedCreatedAndDeleted() {
    simulator.loadApplet(TELLER, "bank.Teller");
    assertFalse(simulator.selectApplet(TELLER));
    simulator.createApplet(TELLER, null, (short)0, (byte)0);
    assertTrue(simulator.selectApplet(TELLER));
    assertTrue(send(simulator, "8000000006").startsWith("0002"));
    simulator.deleteApplet(TELLER);
    assertFalse(simulator.selectApplet(TELLER));
    simulator.createApplet(TELLER, null, (short)0, (byte)0);
    send(simulator, "00A4040006F00000000B01");
    simulator.deleteApplet(TELLER);
    assertEquals("006400009000", send(simulator, "8000000004"));
    assertEquals(SystemException.ILLEGAL_AID,
                 assertThrows(SystemException.class, () -> simulator.deleteApplet(TELLER)).getReason());
    assertFails(SystemException.class, "no applet java.lang.String",
                () -> simulator.loadApplet(TELLER, "java.lang.String"));
    assertFails(SystemException.class, "Chatty.java:14", () -> simulator.installApplet(TELLER, Chatty.class));
  }

  @Test
  public void anAppletComesFromTheBytesOfAJar() throws Exception {
    byte[] jar = Files.readAllBytes(Paths.get(System.getProperty("echo.jar")));
    AID echo =
        simulator.installApplet(AIDUtil.create("F00000000101"), "echo.Echo", jar, new byte[0], (short)0, (byte)0);
    assertTrue(simulator.selectApplet(echo));
    assertEquals("07089000", send(simulator, "80010000 02 0708 00"));
  }

  @Test
  public void simulatorsShareNeitherStaticFieldsNorRandomBytes() {
    String[] replies = new String[2];
    for (int index = 0; index < replies.length; index++) {
      Simulator card = new Simulator();
      card.selectApplet(card.installApplet(TELLER, Teller.class));
      replies[index] = send(card, "8000000006");
      assertTrue(replies[index].startsWith("0001"));
    }
    assertNotEquals(replies[0], replies[1]);
  }

  /** The applet shows APDU.getProtocol, whose constants are the API's. */
  @Test
  public void theAppletSeesTheProtocol() {
    assertEquals("T=1 3B", simulator.getProtocol() + " " + ByteUtil.hexString(simulator.getATR(), 0, 1));
    simulator.changeProtocol("T=CL,TYPE_A,T1");
    assertEquals("81", send(simulator, "800E000008").substring(8, 10));
    assertEquals("T=CL,TYPE_A,T1", simulator.getProtocol());
    // GidsApplet's suite goes back to the contacts so.
    simulator.changeProtocol("T=0");
    assertEquals("T=1", simulator.getProtocol());
    assertEquals("01", send(simulator, "800E000008").substring(8, 10));
    assertFails(IllegalArgumentException.class, "T=2", () -> simulator.changeProtocol("T=2"));
  }

  @Test
  public void aConnectionChoosesTheInterface() throws Exception {
    CardTerminal terminal = CardTerminalSimulator.terminal(simulator);
    for (String protocol : new String[] {"T=CL", "T=1"}) {
      CardChannel channel = terminal.connect(protocol).getBasicChannel();
      channel.transmit(new CommandAPDU(AIDUtil.select(BANK)));
      assertEquals(protocol.equals("T=CL") ? (byte)0x81 : 0x01,
                   channel.transmit(new CommandAPDU(0x80, Bank.SHOW, 0, 0, 8)).getData()[4]);
      channel.getCard().disconnect(true);
    }
  }

  @Test
  public void aCadLoadsTheAppletsOfItsProperties() {
    Properties properties = new Properties();
    properties.setProperty("com.licel.jcardsim.terminal.type", "2");
    properties.setProperty("com.licel.jcardsim.card.applet.0.AID", "F00000000B01");
    properties.setProperty("com.licel.jcardsim.card.applet.0.Class", "bank.Bank");
    JavaxSmartCardInterface card = (JavaxSmartCardInterface) new CAD(properties).getCardInterface();
    assertTrue(card.selectApplet(card.createApplet(BANK, new byte[0], (short)0, (byte)0)));
  }

  @Test
  public void aCardMovesBetweenTerminals() throws Exception {
    CardChannel channel = CardTerminalSimulator.terminal(simulator).connect("T=1").getBasicChannel();
    assertEquals(0x612C, channel.transmit(new CommandAPDU(0x80, Bank.FILL, 3, 0, 256)).getSW());
    String[] names = {"left", "right"};
    CardTerminals terminals =
        TerminalFactory.getInstance("CardTerminalSimulator", names, new CardTerminalSimulator.SecurityProvider())
            .terminals();
    assertFalse(terminals.waitForChange(1));
    CardTerminal right = terminals.getTerminal("right");
    simulator.assignToTerminal(right);
    assertThrows(IllegalStateException.class, () -> channel.transmit(new CommandAPDU(0x80, Bank.READ, 0, 0, 4)));
    assertTrue(terminals.waitForChange(0));
    assertEquals(Arrays.asList(right), terminals.list(CardTerminals.State.CARD_INSERTION));
    new CardSimulator().assignToTerminal(right);
    assertNull(simulator.getAssignedCardTerminal());
    assertFalse(right.waitForCardAbsent(1));
  }

  /** This test is vpcd: it asks for the ATR, and then sends a SELECT. */
  @Test
  public void aVirtualCardAnswersItsReader() throws Exception {
    try (ServerSocket reader = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      VSmartCard card = new VSmartCard(reader.getInetAddress().getHostAddress(), reader.getLocalPort());
      Field inner = VSmartCard.class.getDeclaredField("sim");
      inner.setAccessible(true);
      ((Simulator)inner.get(card)).installApplet(BANK, Bank.class);
      try (Socket link = reader.accept()) {
        link.getOutputStream().write(ByteUtil.byteArray("0001 01 0001 04 000B 00A4040006F00000000B01"));
        DataInputStream input = new DataInputStream(link.getInputStream());
        byte[] atr = new byte[input.readUnsignedShort()];
        input.readFully(atr);
        assertArrayEquals(simulator.getATR(), atr);
        assertEquals(0x00029000, input.readInt());
      }
    }
  }

  @Test
  public void reachingIntoTheAppletSaysWhatToDo() {
    Class<UnsupportedOperationException> type = UnsupportedOperationException.class;
    assertFails(type, "new javacard.framework.Applet works only on the card", Teller::new);
    assertFails(type, "field and setField", JCSystem::beginTransaction);
    assertFails(type, "lookupApplet", () -> new SimulatorRuntime().lookupApplet(BANK).getApplet());
    assertFails(type, "bank.Bank.installs, which readInstalls uses", this::readInstalls);
    assertFails(type, "which writeThroughATerminal uses", this::writeThroughATerminal);
  }

  private void writeThroughATerminal() throws Exception {
    Bank.installs = 1;
    CardTerminalSimulator.terminal(simulator).connect("*").getBasicChannel().transmit(
        new CommandAPDU(0x80, 0, 0, 0, 4));
  }

  private short readInstalls() {
    send(simulator, "8000000004");
    return Bank.installs;
  }
}
