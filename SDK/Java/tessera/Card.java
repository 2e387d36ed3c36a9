package tessera;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.logging.Logger;
import javax.smartcardio.CardTerminal;
import javax.smartcardio.CommandAPDU;
import javax.smartcardio.ResponseAPDU;
import tessera.Native.CardText;
import tessera.smartcardio.Reader;

/**
 * A Secure Element in a reader. Cards share no state, and any thread may use one.
 *
 * <p>It is freed by {@link #close}, or some time after nothing refers to it.
 */
public final class Card implements AutoCloseable {
  private final Handle handle;
  private final String tear;

  /** The tear is null unless the card comes from one. */
  Card(long number, String tear) {
    handle = Handle.owning(Handle.Kind.CARD, number);
    this.tear = tear;
  }

  Card(Handle lent) {
    handle = lent;
    tear = null;
  }

  /** With no options, it builds an empty standard card. */
  public static CardBuilder builder() {
    return new CardBuilder();
  }

  // What is on it

  /** Installs a sample, a plugin, a CAP file or a product: all of it, or none. */
  public void load(String name) {
    load(name, Collections.emptyMap());
  }

  /** The same, with values for a product's variables. */
  public void load(String name, Map<String, String> variables) {
    NativeLibraries.load();
    Native.load(handle.open(), new byte[][] {Text.required(name, "what to load")},
                ChipOptions.settings(requireNonNull(variables, "the variables are null")));
  }

  /** Does what {@link CardBuilder#install(Class, String, byte[])} does. */
  public void install(Class<?> applet, String aid, byte[] parameters) {
    load(CapFile.of(applet).instance(aid, parameters));
  }

  /** Deletes an instance, and its data. Neither it nor another of its package may be selected. */
  public void delete(String aid) {
    Native.delete(handle.open(), Text.required(aid, "aid"));
  }

  /** Writes the card to a new file, and keeps it there from now on. {@link CardBuilder#image} opens it again. */
  public void createImage(Path path) {
    Native.createImage(handle.open(), Text.required(path, "path"));
  }

  /** Ends the card's workers, and lets go of its image. To close it again does nothing. */
  @Override
  public void close() {
    handle.close();
  }

  /** Whether it has not been closed. */
  public boolean isOpen() {
    return !handle.isClosed();
  }

  // Commands

  /**
   * Sends one command exactly as given, and returns the data and the status word. It never sends GET RESPONSE.
   *
   * @throws TesseraException with the code "powerLost" or "noAnswer" if no reply comes, or "pluginCrashed"
   */
  public byte[] transmit(byte[] command) {
    return Native.transmit(handle.open(), requireNonNull(command, "command is null"));
  }

  /** The same, with the classes of {@code javax.smartcardio}. */
  public ResponseAPDU transmit(CommandAPDU command) {
    return new ResponseAPDU(transmit(requireNonNull(command, "command is null").getBytes()));
  }

  /** The same, for a command in hex. */
  public ResponseAPDU transmit(String command) {
    return new ResponseAPDU(transmit(Hex.parse(command)));
  }

  /**
   * Runs the text of a script, as {@code tessera run} does.
   *
   * @throws AssertionError at its first failure
   */
  public void expect(String script) {
    Native.expect(handle.open(), Text.required(script, "script"));
    for (String caveat : lines(CardText.CAVEATS))
      Logger.getLogger("tessera").warning(caveat);
  }

  /** Resets the whole card. */
  public void reset() {
    Native.reset(handle.open());
  }

  /** A new reader that holds this card, for code that takes a {@code javax.smartcardio} terminal. */
  public CardTerminal terminal() {
    Reader reader = new Reader("Tessera");
    reader.insert(this);
    return reader;
  }

  /** Whether commands and resets use the contactless interface. */
  public boolean isContactless() {
    return info().isContactless;
  }

  /** Chooses the interface for the commands and resets that follow. */
  public void setContactless(boolean isContactless) {
    Native.setContactless(handle.open(), isContactless);
  }

  // Time

  /** What applets get from {@code SysTime.uptime}. A reset or a loss of power makes it zero. */
  public Duration uptime() {
    return Estimate.microseconds(info().uptime);
  }

  /** Adds to the uptime at once. A card that is out of the reader counts no time. */
  public void advanceTime(Duration duration) {
    Native.advanceTime(handle.open(), Text.microseconds(duration));
  }

  // Real chips

  /** What Java Card code has done here that fails on some chips, once for each place, oldest first. */
  public List<Hazard> hazards() {
    List<Hazard> hazards = new ArrayList<>();
    for (byte[][] parts; (parts = Native.hazard(handle.open(), hazards.size())) != null;)
      hazards.add(new Hazard(parts));
    return hazards;
  }

  /** Estimates each command's time from now on. If nobody has timed the chip, the exception's code is "noEstimate". */
  public void startTiming() {
    Native.startTiming(handle.open());
  }

  /** The last command's. The exception's code is "noEstimate" if there is none, as after a native plugin's command. */
  public Estimate estimate() {
    return new Estimate(result -> Native.lastEstimate(handle.open(), result));
  }

  /** Starts timing, and adds up the commands from now on, such as those of a tap. */
  public Stopwatch startStopwatch() {
    return new Stopwatch(Native.newStopwatch(handle.open()));
  }

  // Faults

  /** Whether the card is in the reader. */
  public boolean isPresent() {
    return info().isPresent;
  }

  /** Takes the card out of the reader, and its power with it; or puts it back. */
  public void setPresent(boolean isPresent) {
    Native.setPresent(handle.open(), isPresent);
  }

  /** Makes the power fail once, just before a coming write. They count from 1, across commands. */
  public void cutPowerBeforeWrite(int write) {
    Native.cutPower(handle.open(), checkedWrite(write), false);
  }

  /** The same, just after that write. */
  public void cutPowerAfterWrite(int write) {
    Native.cutPower(handle.open(), checkedWrite(write), true);
  }

  /** Cancels a cut that has not happened yet. */
  public void cancelPowerCut() {
    Native.cutPower(handle.open(), 0, false);
  }

  /** Makes the next command go wrong. The fault is as in a script, such as "lose reply". */
  public void inject(String fault) {
    Native.inject(handle.open(), Text.required(fault, "fault"), null);
  }

  /** The same, for the next command that starts with a pattern such as "80C7". */
  public void inject(String fault, String pattern) {
    Native.inject(handle.open(), Text.required(fault, "fault"), Text.required(pattern, "pattern"));
  }

  // Copies

  /**
   * An independent card in the same state, which draws the same random bytes. If this one has a trace, it starts its
   * own.
   */
  public Card fork() {
    return new Card(Native.fork(handle.open(), false, 0), null);
  }

  /** The same, with other random bytes. */
  public Card fork(long seed) {
    return new Card(Native.fork(handle.open(), true, seed), null);
  }

  /** For {@link #restore}. */
  public Snapshot snapshot() {
    return new Snapshot(Native.snapshot(handle.open()));
  }

  /** Makes the card exactly what it was. */
  public void restore(Snapshot snapshot) {
    Native.restore(handle.open(), requireNonNull(snapshot, "snapshot is null").handle);
  }

  /**
   * Gives a fork for each place where the power can fail in the scenario: after each write, and before it. This card is
   * not changed.
   *
   * <p>The scenario runs once whole, and once more for each fork. It must make the same writes each time. What it
   * throws once the power has failed is ignored.
   */
  public Iterable<Card> tears(Scenario scenario) {
    requireNonNull(scenario, "scenario is null");
    Card start = fork();
    return () -> new Tears(start.handle, scenario);
  }

  /** For a card that came from {@link #tears}, where the power failed. */
  public Optional<String> tear() {
    return Optional.ofNullable(tear);
  }

  // Looking inside

  /** It is unsigned. */
  public long seed() {
    return info().seed;
  }

  /** That of the interface in use. */
  public byte[] atr() {
    return info().atr;
  }

  /** Those that the ATR declares, such as "T=1". */
  public List<String> protocols() {
    int declared = info().protocols;
    List<String> protocols = new ArrayList<>();
    for (int number = 0; number <= 1; number++) {
      if ((declared >> number & 1) != 0) protocols.add("T=" + number);
    }
    return protocols;
  }

  /** Its unique identifier. */
  public byte[] uid() {
    return info().uid;
  }

  /** How many persistent writes this card has made. A fork starts at 0. */
  public long writeCount() {
    return info().writeCount;
  }

  /** A Java Card applet's field, private or not, such as "balance", "keys[2].id" or "Limits.most". */
  public Value field(String aid, String name) {
    return Values.read(
        result -> Native.field(handle.open(), Text.required(aid, "aid"), Text.required(name, "name"), result));
  }

  /**
   * Sets such a field, to reach a state that would take many commands. In persistent memory, that is one write.
   *
   * @param value a whole number, signed or not; a boolean; all the bytes of an array; or a {@link Value}
   */
  public void setField(String aid, String name, Object value) {
    Values values = new Values(new Object[] {value});
    Native.setField(handle.open(), Text.required(aid, "aid"), Text.required(name, "name"), values.numbers,
                    values.buffers);
  }

  /** Calls a plugin's test hook. Each argument is a whole number, a boolean or a byte[]. */
  public Value call(String aid, String hook, Object... arguments) {
    Values values = new Values(arguments);
    byte[] instance = Text.required(aid, "aid");
    byte[] name = Text.required(hook, "hook");
    return Values.read(result -> Native.call(handle.open(), instance, name, values.numbers, values.buffers, result));
  }

  /** One of a plugin's records, if there is such a record. */
  public Optional<byte[]> record(String aid, String key) {
    Value value = Values.read(
        result -> Native.record(handle.open(), Text.required(aid, "aid"), Text.required(key, "key"), result));
    return value.isNull() ? Optional.empty() : Optional.of(value.asBytes());
  }

  /** The last hundred crashes of isolated plugins. */
  public List<String> crashes() {
    return lines(CardText.CRASHES);
  }

  /** The last hundred things that went through, but may not be what you meant. */
  public List<String> warnings() {
    return lines(CardText.WARNINGS);
  }

  /** Why an applet has refused the last command, with its stack. An ISOException is explained only under a trace. */
  public Optional<String> lastRefusal() {
    return lines(CardText.REFUSAL).stream().findFirst();
  }

  // Traces

  /** Starts a trace, in place of any earlier one. It grows for as long as the card is used. */
  public void startTrace() {
    startTrace(false);
  }

  /** The same, and if asked it has the Java source lines that ran. */
  public void startTrace(boolean showsLines) {
    Native.startTrace(handle.open(), showsLines);
  }

  /** The trace so far, decoded, with PINs and keys masked. */
  public String trace() {
    return Text.decode(Native.cardText(handle.open(), CardText.TRACE.ordinal()));
  }

  /** A script that replays the card's life, if it has had a trace from its start. It holds PINs and keys. */
  public String script() {
    return Text.decode(Native.cardText(handle.open(), CardText.SCRIPT.ordinal()));
  }

  /** What the applets have logged since the trace began. */
  public List<String> logs() {
    return lines(CardText.LOGS);
  }

  /** Saves the trace as .txt, .jsonl, .pcapng or .html, or its {@link #script} as .apdu. */
  public void writeTrace(Path path) {
    writeTrace(path, false);
  }

  /** The same, and if asked PINs and keys are not masked. */
  public void writeTrace(Path path, boolean showsSecrets) {
    Native.writeTrace(handle.open(), Text.required(path, "path"), showsSecrets);
  }

  /** Adds the card's trace, hazards and seed, and the applet's stack, to a test's failure as a suppressed exception. */
  public void explain(Throwable failure) {
    if (!handle.isClosed()) failure.addSuppressed(new CardReport(this));
  }

  @Override
  public String toString() {
    if (handle.isClosed()) return "closed card";
    return "card with seed " + Long.toUnsignedString(seed()) + (tear == null ? "" : ", after a " + tear);
  }

  private CardInfo info() {
    return Native.describe(handle.open());
  }

  private List<String> lines(CardText which) {
    return Text.lines(Native.cardText(handle.open(), which.ordinal()));
  }

  private static int checkedWrite(int write) {
    if (write < 1) throw new IllegalArgumentException("writes count from 1, so there is no write " + write);
    return write;
  }
}
