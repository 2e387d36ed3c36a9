package com.licel.jcardsim.base;

import tessera.hosted.Hosted;

/** The reasons of the exceptions that a {@link Simulator} throws. */
public final class SimulatorSystem {
  /** An install has failed. */
  public static final short SW_APPLET_CREATION_FAILED = 0x6444;

  private SimulatorSystem() {}

  /** It throws, since no runtime is current in a test's own thread. */
  public static SimulatorRuntime instance() {
    throw Hosted.onlyOnCard("SimulatorSystem.instance");
  }
}
