/**
 * A simulated Secure Element that a Java test holds, with no reader and no pcscd.
 *
 * <pre>{@code
 * try (Card card = Card.builder().install(Purse.class, "F00000003001").build()) {
 *   ResponseAPDU reply = card.transmit("00A40400 06 F00000003001");
 * }
 * }</pre>
 *
 * <p>An AID is text in hex, and spaces and colons may stand between its bytes. A null gives a {@link
 * java.lang.NullPointerException}, and a closed object an {@link java.lang.IllegalStateException}. What Tessera cannot
 * do gives a {@link tessera.TesseraException}. A card's refusal of a command is a status word, and no exception.
 */
package tessera;
