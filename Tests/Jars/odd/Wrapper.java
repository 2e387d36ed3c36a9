package odd;

import javacard.framework.APDU;

/** As suites write to see an exception on jCardSim. All its classes are Java Card's, but one method is not. */
public class Wrapper extends Seed {
  public static void install(byte[] parameters, short offset, byte length) {
    new Wrapper().register();
  }

  @Override
  public void process(APDU apdu) {
    try {
      super.process(apdu);
    } catch (RuntimeException error) {
      error.printStackTrace();
    }
  }
}
