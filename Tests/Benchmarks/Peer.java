import com.licel.jcardsim.base.Simulator;
import com.licel.jcardsim.base.SimulatorRuntime;
import com.licel.jcardsim.utils.AIDUtil;
import com.licel.jcardsim.utils.ByteUtil;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.util.Arrays;
import javacard.framework.AID;
import javacard.framework.Applet;

/**
 * One side of a Java Card figure. It runs on jCardSim, or on Tessera under jCardSim's names.
 * Its arguments are an applet's class, its AID, a command and the reply.
 *
 * <p>It makes a card and sends the command once. Then each line of its input, such as "send 1000" or "make 10", asks
 * for that many commands or new cards. After each of these steps it prints "done".
 */
public final class Peer {
  private final Class<? extends Applet> applet;
  private final AID aid;
  private final byte[] parameters;
  private final byte[] command;
  private final byte[] reply;
  private Simulator card;

  private Peer(String[] words) throws ClassNotFoundException {
    applet = Class.forName(words[0]).asSubclass(Applet.class);
    aid = AIDUtil.create(words[1]);
    parameters = ByteUtil.byteArray(String.format("%02X%s010000", words[1].length() / 2, words[1]));
    command = ByteUtil.byteArray(words[2]);
    reply = ByteUtil.byteArray(words[3]);
  }

  private void make() {
    card = new Simulator(new SimulatorRuntime());
    card.installApplet(aid, applet, parameters, (short)0, (byte)parameters.length);
    card.selectApplet(aid);
    send();
  }

  private void send() {
    if (!Arrays.equals(card.transmitCommand(command), reply)) throw new IllegalStateException("wrong reply");
  }

  public static void main(String[] words) throws Exception {
    Peer peer = new Peer(words);
    peer.make();
    System.out.println("done");
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
    for (String line = input.readLine(); line != null; line = input.readLine()) {
      boolean makes = line.startsWith("make");
      for (int left = Integer.parseInt(line.split(" ")[1]); left > 0; left--) {
        if (makes)
          peer.make();
        else
          peer.send();
      }
      System.out.println("done");
    }
  }
}
