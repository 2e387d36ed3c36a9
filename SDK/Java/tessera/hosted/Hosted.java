package tessera.hosted;

/** What a test is told when it calls more than the JVM has. */
public final class Hosted {
  private Hosted() {}

  /** The subject is such as "javacard.framework.JCSystem.getAID". */
  public static UnsupportedOperationException onlyOnCard(String subject) {
    String cure =
        subject.matches("javacard\\.security\\..*|javacardx\\.crypto\\..*")
            ? "For the test's own cryptography, use java.security and javax.crypto."
            : "Send the applet commands, or read and set its fields with field and setField of tessera.Card, which Simulator.card() returns.";
    return new UnsupportedOperationException(
        subject + " works only on the card. Tessera runs an applet as a chip does, so its objects "
        + "are not in this JVM, and a test cannot make or call them. " + cure);
  }
}
