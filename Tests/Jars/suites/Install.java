package suites;

import tessera.Card;
import tessera.TesseraException;

/** Installs each class that is named on one card, from a thread with a small stack, and prints what comes of it. */
public final class Install {
  private Install() {}

  public static void main(String[] names) throws ClassNotFoundException {
    Class<?>[] applets = new Class<?>[ names.length ];
    for (int index = 0; index < names.length; index++)
      applets[index] = Class.forName(names[index]);
    Card card = Card.builder().build();
    new Thread(null, () -> install(applets, card), "small", 192 << 10).start();
  }

  private static void install(Class<?>[] applets, Card card) {
    for (int index = 0; index < applets.length; index++) {
      try {
        card.install(applets[index], String.format("F0000000%04X", index), new byte[0]);
        System.out.println("installed");
      } catch (TesseraException error) {
        System.out.println(error.getMessage());
      }
    }
  }
}
