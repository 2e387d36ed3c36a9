package tessera.smartcardio;

import java.util.function.UnaryOperator;
import javax.smartcardio.ATR;
import javax.smartcardio.CardChannel;
import javax.smartcardio.CardException;
import javax.smartcardio.ResponseAPDU;
import tessera.Card;
import tessera.Hex;
import tessera.TesseraException;

/** A connection to the card in a reader. It ends when it is disconnected, or when the card leaves. */
final class Connection extends javax.smartcardio.Card {
  private static final byte[] OPEN_CHANNEL = {0x00, Channel.MANAGE_CHANNEL, 0x00, 0x00, 0x01};

  final boolean completesReplies;
  private final Reader reader;
  private final Card card;
  private final UnaryOperator<byte[]> link;
  private final String protocol;
  private final ATR atr;
  private final Channel basicChannel;
  /** Why it has ended, or null. */
  private volatile String end;
  private volatile Thread exclusiveUser;

  Connection(Reader reader, Card card, UnaryOperator<byte[]> link, String protocol, boolean completesReplies) {
    this.reader = reader;
    this.card = card;
    this.link = link;
    this.protocol = protocol;
    this.completesReplies = completesReplies;
    atr = new ATR(card.atr());
    basicChannel = new Channel(this, 0);
  }

  @Override
  public ATR getATR() {
    return atr;
  }

  @Override
  public String getProtocol() {
    return protocol;
  }

  @Override
  public CardChannel getBasicChannel() {
    checkOpen();
    return basicChannel;
  }

  @Override
  public CardChannel openLogicalChannel() throws CardException {
    ResponseAPDU reply = new ResponseAPDU(transmit(OPEN_CHANNEL));
    if (reply.getSW() != Channel.SUCCESS || reply.getNr() != 1) {
      throw new CardException("the card opened no channel, and answered " + Hex.format(reply.getBytes()));
    }
    return new Channel(this, reply.getData()[0]);
  }

  @Override
  public synchronized void beginExclusive() throws CardException {
    checkOpen();
    if (exclusiveUser != null)
      throw new CardException("the thread " + exclusiveUser.getName() + " has exclusive access already");
    exclusiveUser = Thread.currentThread();
  }

  @Override
  public synchronized void endExclusive() {
    checkOpen();
    if (exclusiveUser != Thread.currentThread()) throw new IllegalStateException("this thread has no exclusive access");
    exclusiveUser = null;
  }

  @Override
  public byte[] transmitControlCommand(int controlCode, byte[] command) throws CardException {
    checkOpen();
    throw new CardException("the reader has no control codes");
  }

  @Override
  public void disconnect(boolean reset) throws CardException {
    if (!reader.isCardPresent() || !isOpen()) return;
    checkAccess();
    end = "the card has been disconnected";
    try {
      if (reset) card.reset();
    } catch (TesseraException error) {
      throw new CardException(error.getMessage(), error);
    }
  }

  @Override
  public String toString() {
    return "card in " + reader.getName() + ", protocol " + protocol;
  }

  boolean isOpen() {
    return end == null;
  }

  void noteRemoval() {
    if (end == null) end = "the card has been removed";
  }

  void checkOpen() {
    if (end != null) throw new IllegalStateException(end);
  }

  /** The reply has at least a status word. */
  byte[] transmit(byte[] command) throws CardException {
    checkOpen();
    checkAccess();
    byte[] reply;
    try {
      reply = link.apply(command);
    } catch (TesseraException error) {
      reader.isCardPresent();
      throw new CardException(error.getMessage(), error);
    }
    if (reply.length < 2)
      throw new CardException("the card's whole reply is " + Hex.format(reply) + ", which has no status word");
    return reply;
  }

  private void checkAccess() throws CardException {
    Thread user = exclusiveUser;
    if (user != null && user != Thread.currentThread())
      throw new CardException("the thread " + user.getName() + " has exclusive access");
  }
}
