package tessera;

/** Something that is done with a card, such as a login and a payment. */
@FunctionalInterface
public interface Scenario {
  /** The card is only lent to it. */
  void run(Card card) throws Exception;
}
