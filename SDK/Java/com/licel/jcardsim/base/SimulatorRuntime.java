package com.licel.jcardsim.base;

import java.util.concurrent.atomic.AtomicLong;
import javacard.framework.AID;
import javacard.framework.Applet;
import tessera.Card;
import tessera.CardBuilder;
import tessera.Hex;
import tessera.Seeds;
import tessera.Snapshot;
import tessera.hosted.Hosted;

/** The card behind a {@link Simulator}. Simulators that are given the same runtime have the same card. */
public class SimulatorRuntime {
  private static final String PREFIX = "com.licel.jcardsim.";
  private static final AtomicLong COUNT = new AtomicLong();

  final Card card;
  private final Snapshot empty;

  /**
   * A new card, with the profile that the property {@code tessera.profile} names.
   *
   * <p>As on jCardSim, its random bytes are the same in each run of the same order, unless {@code
   * com.licel.jcardsim.randomdata.secure} is 1. Each card of a run has its own, unless {@code
   * com.licel.jcardsim.randomdata.seed} is set.
   */
  public SimulatorRuntime() {
    CardBuilder builder = Card.builder();
    String seed = System.getProperty(PREFIX + "randomdata.seed");
    if (seed != null) {
      builder.seed(Hex.format(Hex.parse(seed)).hashCode());
    } else if (!"1".equals(System.getProperty(PREFIX + "randomdata.secure"))) {
      builder.seed((Seeds.runSeed(0) << Integer.SIZE) + COUNT.incrementAndGet());
    }
    String atr = System.getProperty(Simulator.ATR_SYSTEM_PROPERTY);
    card = (atr == null ? builder : builder.atr(atr)).build();
    empty = card.snapshot();
  }

  /** Resets the card. */
  public void reset() {
    card.reset();
  }

  /** Takes everything off the card. */
  public void resetRuntime() {
    card.restore(empty);
  }

  /** It throws, since an applet's objects are on the card. */
  public ApplicationInstance lookupApplet(AID aid) {
    throw Hosted.onlyOnCard("SimulatorRuntime.lookupApplet");
  }

  /** It throws, since an applet's objects are on the card. */
  protected Applet getApplet(AID aid) {
    throw Hosted.onlyOnCard("SimulatorRuntime.getApplet");
  }

  /** There is never one. It is here so that the other tests of a suite that names it still compile. */
  public abstract static class ApplicationInstance {
    private ApplicationInstance() {}

    public abstract Applet getApplet();

    public abstract AID getAID();
  }
}
