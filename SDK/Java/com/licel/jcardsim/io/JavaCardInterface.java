package com.licel.jcardsim.io;

import javacard.framework.AID;

/** What a card's owner can do with it too. A failure is a {@code SystemException}, whose message has the cause. */
public interface JavaCardInterface extends CardInterface {
  /** Converts a class of that jar, for {@link #createApplet}. */
  AID loadApplet(AID aid, String appletClassName, byte[] appletJarContents);

  /** The same for one on the class path. */
  AID loadApplet(AID aid, String appletClassName);

  /** Installs what was loaded as that AID, and returns the instance's: the one in the parameters, if they have one. */
  AID createApplet(AID aid, byte[] bArray, short bOffset, byte bLength);

  /** Loads an applet, and creates it. */
  AID installApplet(AID aid, String appletClassName, byte[] bArray, short bOffset, byte bLength);

  /** The same from a jar. */
  AID installApplet(AID aid, String appletClassName, byte[] appletJarContents, byte[] bArray, short bOffset,
                    byte bLength);

  /** Sends SELECT, and returns whether that worked. */
  boolean selectApplet(AID aid);

  /** Sends SELECT, and returns the reply. */
  byte[] selectAppletWithResult(AID aid);

  /**
   * "T=CL" and its longer forms choose the contactless interface. "T=0", "T=1" and "*" choose the contacts, where the
   * profile decides the protocol.
   */
  void changeProtocol(String protocol);

  /** The one that the card speaks on the interface in use. */
  String getProtocol();
}
