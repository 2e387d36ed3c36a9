package com.licel.jcardsim.base;

import static java.util.Objects.requireNonNull;

import com.licel.jcardsim.io.JavaCardInterface;
import com.licel.jcardsim.utils.AIDUtil;
import com.licel.jcardsim.utils.ByteUtil;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import java.util.logging.Logger;
import javacard.framework.AID;
import javacard.framework.Applet;
import javacard.framework.ISO7816;
import javacard.framework.SystemException;
import tessera.CapFile;
import tessera.Card;
import tessera.TesseraException;

/** jCardSim's simulator, on a Tessera card. An applet's class is converted to a CAP file, and runs as on a chip. */
public class Simulator implements JavaCardInterface {
  /** The property that sets the ATR, in hex. */
  public static final String ATR_SYSTEM_PROPERTY = "com.licel.jcardsim.card.ATR";

  private static final String APPLET_PROPERTY = "com.licel.jcardsim.card.applet.";
  private static final int APPLET_PROPERTY_COUNT = 100;
  private static final byte BY_NAME = 0x04;
  private static final byte[] SELECT_CARD_MANAGER = {0x00, ISO7816.INS_SELECT, BY_NAME, 0x00, 0x00};

  /** It has the card. */
  protected final SimulatorRuntime runtime;
  private final Map<AID, Class<? extends Applet>> loaded = new TreeMap<>(AIDUtil.comparator());
  private final StaticFieldGuard staticFields = new StaticFieldGuard();
  /** As the test has named it. */
  private String contactlessProtocol = "T=CL";
  /** The last SELECT by AID that has worked, since a reset. */
  private volatile byte[] lastSelect;

  /** A card of its own. */
  public Simulator() {
    this(new SimulatorRuntime());
  }

  /** It empties the runtime's card. */
  public Simulator(SimulatorRuntime runtime) {
    this(runtime, System.getProperties());
  }

  /** It loads the applets that the properties {@code com.licel.jcardsim.card.applet.N.AID} and {@code .Class} name. */
  protected Simulator(SimulatorRuntime runtime, Properties properties) {
    this.runtime = requireNonNull(runtime, "runtime is null");
    runtime.resetRuntime();
    for (int number = 0; number < APPLET_PROPERTY_COUNT; number++) {
      String aid = properties.getProperty(APPLET_PROPERTY + number + ".AID");
      String name = aid == null ? null : properties.getProperty(APPLET_PROPERTY + number + ".Class");
      if (name != null) loaded.put(AIDUtil.create(aid), find(name, usualLoader()));
    }
  }

  /** The card itself, for what jCardSim lacks: tears, faults, fields, hazards and traces. */
  public Card card() {
    return runtime.card;
  }

  /** Converts the class, for {@link #createApplet}. */
  public synchronized AID loadApplet(AID aid, Class<? extends Applet> appletClass) {
    try {
      CapFile.of(appletClass);
    } catch (TesseraException error) {
      if (!error.code().equals("conversionFailed")) throw error;
      throw new ExplainedException(SystemException.ILLEGAL_VALUE, error.getMessage(), error);
    }
    loaded.put(requireNonNull(aid, "aid is null"), appletClass);
    return aid;
  }

  @Override
  public AID loadApplet(AID aid, String appletClassName) {
    return loadApplet(aid, find(appletClassName, usualLoader()));
  }

  @Override
  public AID loadApplet(AID aid, String appletClassName, byte[] appletJarContents) {
    try {
      Path jar = Files.createTempFile("applet", ".jar");
      try (URLClassLoader loader =
               new URLClassLoader(new URL[] {Files.write(jar, appletJarContents).toUri().toURL()}, usualLoader())) {
        return loadApplet(aid, find(appletClassName, loader));
      } finally {
        Files.delete(jar);
      }
    } catch (IOException error) {
      throw new ExplainedException(SystemException.ILLEGAL_VALUE, "cannot save the applet's jar: " + error, error);
    }
  }

  @Override
  public synchronized AID createApplet(AID aid, byte[] bArray, short bOffset, byte bLength) {
    Class<? extends Applet> appletClass = loaded.get(requireNonNull(aid, "aid is null"));
    if (appletClass == null)
      throw new ExplainedException(SimulatorSystem.SW_APPLET_CREATION_FAILED,
                                   "no applet was loaded as " + AIDUtil.toString(aid), null);
    InstallParameters parameters = new InstallParameters(aid, bArray, bOffset, bLength);
    staticFields.add(appletClass);
    try {
      card().install(appletClass, AIDUtil.toString(parameters.aid), parameters.data);
    } catch (TesseraException error) {
      throw new ExplainedException(SimulatorSystem.SW_APPLET_CREATION_FAILED, error.getMessage(), error);
    }
    return parameters.aid;
  }

  /** The applet gets its AID, and no data of its own. */
  public AID installApplet(AID aid, Class<? extends Applet> appletClass) {
    return installApplet(aid, appletClass, new byte[0], (short)0, (byte)0);
  }

  /** The array has an AID, control information and the applet's own data, each after its length. */
  public synchronized AID installApplet(AID aid, Class<? extends Applet> appletClass, byte[] bArray, short bOffset,
                                        byte bLength) {
    return createApplet(loadApplet(aid, appletClass), bArray, bOffset, bLength);
  }

  @Override
  public synchronized AID installApplet(AID aid, String appletClassName, byte[] bArray, short bOffset, byte bLength) {
    return createApplet(loadApplet(aid, appletClassName), bArray, bOffset, bLength);
  }

  @Override
  public synchronized AID installApplet(AID aid, String appletClassName, byte[] appletJarContents, byte[] bArray,
                                        short bOffset, byte bLength) {
    return createApplet(loadApplet(aid, appletClassName, appletJarContents), bArray, bOffset, bLength);
  }

  /**
   * If the instance or another of its package is selected, it is deselected for that, and the other is selected again.
   */
  public synchronized void deleteApplet(AID aid) {
    try {
      try {
        card().delete(AIDUtil.toString(aid));
      } catch (TesseraException error) {
        if (!error.code().equals("conditionsNotSatisfied")) throw error;
        card().transmit(SELECT_CARD_MANAGER);
        try {
          card().delete(AIDUtil.toString(aid));
        } finally {
          selectAgain();
        }
      }
    } catch (TesseraException error) {
      throw new ExplainedException(SystemException.ILLEGAL_AID, error.getMessage(), error);
    }
  }

  @Override
  public boolean selectApplet(AID aid) {
    return isSuccess(selectAppletWithResult(aid));
  }

  @Override
  public byte[] selectAppletWithResult(AID aid) {
    return transmitCommand(AIDUtil.select(aid));
  }

  /** If the card answers 6F00, the applet's exception and its stack go to the logger "tessera". */
  @Override
  public byte[] transmitCommand(byte[] command) {
    staticFields.checkBeforeCommand();
    byte[] reply = card().transmit(command);
    boolean isSelect = command.length > ISO7816.OFFSET_LC && command[ISO7816.OFFSET_CLA] == 0 &&
                       command[ISO7816.OFFSET_INS] == ISO7816.INS_SELECT && command[ISO7816.OFFSET_P1] == BY_NAME;
    if (isSelect && isSuccess(reply)) lastSelect = command.clone();
    if (reply.length == 2 && ByteUtil.getSW(reply) == ISO7816.SW_UNKNOWN) {
      card().lastRefusal().ifPresent(reason -> Logger.getLogger("tessera").warning("6F00: " + reason));
    }
    return reply;
  }

  @Override
  public synchronized void reset() {
    lastSelect = null;
    runtime.reset();
  }

  /** Takes everything off the card. */
  public final synchronized void resetRuntime() {
    lastSelect = null;
    loaded.clear();
    runtime.resetRuntime();
  }

  @Override
  public byte[] getATR() {
    return card().atr();
  }

  /** Each interface has its own selection, so the applet that was selected last is selected on the new one. */
  @Override
  public synchronized void changeProtocol(String protocol) {
    String name = requireNonNull(protocol, "protocol is null").toUpperCase(Locale.ROOT).replaceAll("\\s", "");
    if (!name.matches("\\*|T=[01]|T=CL(,TYPE_[AB],T[01])?"))
      throw new IllegalArgumentException("there is no protocol " + protocol);
    boolean isContactless = name.startsWith("T=CL");
    if (isContactless != card().isContactless()) {
      card().setContactless(isContactless);
      card().reset();
      selectAgain();
    }
    if (isContactless) contactlessProtocol = protocol;
    // Suites say T=0, which is jCardSim's default, only to go back to the contacts. So it cannot be refused.
    if (name.matches("T=[01]") && !name.equals(getProtocol())) {
      Logger.getLogger("tessera").warning("the card is on its contacts, and speaks " + getProtocol() + " there; for " +
                                          name + ", use -Dtessera.profile=" + (name.equals("T=0") ? "t0" : "standard"));
    }
  }

  /** Of the protocols that its ATR offers on the contacts, a card speaks the later. */
  @Override
  public synchronized String getProtocol() {
    if (card().isContactless()) return contactlessProtocol;
    return card().protocols().contains("T=1") ? "T=1" : "T=0";
  }

  private void selectAgain() {
    if (lastSelect != null && !isSuccess(card().transmit(lastSelect))) lastSelect = null;
  }

  /** Under T=0, a card holds its data back with 61xx. */
  private static boolean isSuccess(byte[] reply) {
    short status = reply.length < 2 ? 0 : ByteUtil.getSW(reply);
    return status == ISO7816.SW_NO_ERROR || (status & 0xFF00) == ISO7816.SW_BYTES_REMAINING_00;
  }

  private static ClassLoader usualLoader() {
    ClassLoader loader = Thread.currentThread().getContextClassLoader();
    return loader != null ? loader : Simulator.class.getClassLoader();
  }

  private static Class<? extends Applet> find(String name, ClassLoader loader) {
    try {
      return Class.forName(requireNonNull(name, "the class's name is null"), false, loader).asSubclass(Applet.class);
    } catch (ClassNotFoundException | ClassCastException error) {
      throw new ExplainedException(SystemException.ILLEGAL_VALUE, "the class path has no applet " + name, error);
    }
  }
}
