package suites;

import bank.Bank;
import com.licel.jcardsim.base.Simulator;
import com.licel.jcardsim.utils.AIDUtil;
import com.licel.jcardsim.utils.ByteUtil;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;
import tessera.CapFile;

/**
 * Pays once, and prints the reply, the protocol and the CAP file. With the argument "twice" it does so again in a new
 * class loader, and with "emptied" after it has deleted the cache.
 */
public final class Pay {
  private Pay() {}

  public static void main(String[] arguments) throws Exception {
    Simulator card = new Simulator();
    card.selectApplet(card.installApplet(AIDUtil.create("F00000000B01"), Bank.class));
    String reply = ByteUtil.hexString(card.transmitCommand(ByteUtil.byteArray("8002050004")));
    System.out.println(reply + " " + card.getProtocol() + " " + CapFile.of(Bank.class).path());
    if (arguments.length == 0) return;
    if (arguments[0].equals("emptied")) {
      new ProcessBuilder("rm", "-r", CapFile.of(Bank.class).path().getParent().getParent().toString())
          .start()
          .waitFor();
      card.card().load("transit");
      main(new String[0]);
      return;
    }
    List<URL> entries = new ArrayList<>();
    for (String entry : System.getProperty("java.class.path").split(":"))
      entries.add(Paths.get(entry).toUri().toURL());
    try (URLClassLoader loader =
             new URLClassLoader(entries.toArray(new URL[0]), ClassLoader.getSystemClassLoader().getParent())) {
      Method again = loader.loadClass(Pay.class.getName()).getMethod("main", String[].class);
      again.invoke(null, (Object) new String[0]);
    }
  }
}
