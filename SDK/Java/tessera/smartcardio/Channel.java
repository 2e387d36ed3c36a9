package tessera.smartcardio;

import static java.util.Objects.requireNonNull;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.ReadOnlyBufferException;
import java.util.Arrays;
import javax.smartcardio.CardChannel;
import javax.smartcardio.CardException;
import javax.smartcardio.CommandAPDU;
import javax.smartcardio.ResponseAPDU;
import tessera.Hex;

/** A logical channel. It changes commands and completes replies as the JDK's provider for PC/SC does. */
final class Channel extends CardChannel {
  static final byte MANAGE_CHANNEL = 0x70;
  static final int SUCCESS = 0x9000;

  private static final byte GET_RESPONSE = (byte)0xC0;
  private static final byte CLOSE = (byte)0x80;
  private static final int MORE_DATA = 0x61;
  private static final int WRONG_LE = 0x6C;
  private static final int HEADER_LENGTH = 4;
  private static final int LONGEST_SHORT_REPLY = 258;
  private static final int ROUND_LIMIT = 256;

  private final Connection connection;
  private final int number;
  private volatile boolean isClosed;

  Channel(Connection connection, int number) {
    this.connection = connection;
    this.number = number;
  }

  @Override
  public javax.smartcardio.Card getCard() {
    return connection;
  }

  @Override
  public int getChannelNumber() {
    checkOpen();
    return number;
  }

  @Override
  public ResponseAPDU transmit(CommandAPDU command) throws CardException {
    return new ResponseAPDU(exchange(requireNonNull(command, "command is null").getBytes()));
  }

  @Override
  public int transmit(ByteBuffer command, ByteBuffer response) throws CardException {
    requireNonNull(command, "command is null");
    if (requireNonNull(response, "response is null").isReadOnly()) throw new ReadOnlyBufferException();
    if (command == response) throw new IllegalArgumentException("the command and the response are one buffer");
    if (response.remaining() < LONGEST_SHORT_REPLY)
      throw new IllegalArgumentException("the response needs room for " + LONGEST_SHORT_REPLY + " bytes");
    byte[] bytes = new byte[command.remaining()];
    command.get(bytes);
    byte[] reply = exchange(bytes);
    response.put(reply);
    return reply.length;
  }

  @Override
  public void close() throws CardException {
    if (number == 0) throw new IllegalStateException("the basic channel cannot be closed");
    if (isClosed) return;
    isClosed = true;
    byte[] reply = connection.transmit(new byte[] {onThisChannel((byte)0), MANAGE_CHANNEL, CLOSE, (byte)number});
    if (new ResponseAPDU(reply).getSW() != SUCCESS)
      throw new CardException("the card did not close the channel, and answered " + Hex.format(reply));
  }

  private byte[] exchange(byte[] given) throws CardException {
    checkOpen();
    if (given.length < HEADER_LENGTH)
      throw new IllegalArgumentException("a command has at least " + HEADER_LENGTH + " bytes");
    if (given[0] >= 0 && given[1] == MANAGE_CHANNEL) {
      throw new IllegalArgumentException("use openLogicalChannel and close, and not MANAGE CHANNEL");
    }
    boolean isT0 = connection.getProtocol().equals("T=0");
    byte[] command = isT0 ? forT0(given) : given;
    command[0] = onThisChannel(command[0]);
    // The JDK's properties turn this off here too.
    boolean completes = connection.completesReplies &&
                        !"false".equalsIgnoreCase(
                            System.getProperty("sun.security.smartcardio." + (isT0 ? "t0" : "t1") + "GetResponse"));
    ByteArrayOutputStream whole = new ByteArrayOutputStream();
    for (int round = 0; round < ROUND_LIMIT; round++) {
      byte[] reply = connection.transmit(command);
      int dataLength = reply.length - 2;
      if (completes && reply[dataLength] == WRONG_LE && dataLength == 0) {
        command[command.length - 1] = reply[1];
      } else if (completes && reply[dataLength] == MORE_DATA) {
        whole.write(reply, 0, dataLength);
        command = new byte[] {command[0], GET_RESPONSE, 0, 0, reply[dataLength + 1]};
      } else {
        whole.write(reply, 0, reply.length);
        return whole.toByteArray();
      }
    }
    throw new CardException("the card has not finished its reply after " + ROUND_LIMIT + " commands");
  }

  /** T=0 has no extended lengths, and a command with data has no Le. */
  private static byte[] forT0(byte[] command) throws CardException {
    if (command.length < HEADER_LENGTH + 3) return command;
    int dataLength = command[HEADER_LENGTH] & 0xFF;
    if (dataLength == 0) throw new CardException("T=0 has no extended lengths");
    return command.length == HEADER_LENGTH + dataLength + 2 ? Arrays.copyOf(command, command.length - 1) : command;
  }

  /** ISO 7816-4, 5.4.1. A proprietary or reserved class stays as it is. */
  private byte onThisChannel(byte classByte) {
    if (classByte < 0 || (classByte & 0xE0) == 0x20) return classByte;
    return (byte)(number < 4 ? classByte & 0xBC | number : classByte & 0xB0 | 0x40 | number - 4);
  }

  private void checkOpen() {
    connection.checkOpen();
    if (isClosed) throw new IllegalStateException("the channel has been closed");
  }
}
