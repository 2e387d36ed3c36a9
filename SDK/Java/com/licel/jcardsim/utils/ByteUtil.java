package com.licel.jcardsim.utils;

import static java.util.Objects.requireNonNull;

import javacard.framework.Util;
import tessera.Hex;
import tessera.hosted.HostedUtil;

/** Hex, and status words. */
public final class ByteUtil {
  private ByteUtil() {}

  /** White space may stand anywhere. */
  public static byte[] byteArray(String hexString) {
    return Hex.parse(requireNonNull(hexString, "the hex is null").replaceAll("\\s", ""));
  }

  /** In capitals. */
  public static String hexString(byte[] bytes) {
    return Hex.format(bytes);
  }

  /** The same for a part. */
  public static String hexString(byte[] bytes, int offset, int length) {
    return Hex.format(HostedUtil.slice(bytes, offset, length));
  }

  /** The two bytes there, with the high one first. */
  public static short getShort(byte[] bArray, int offset) {
    return Util.makeShort(bArray[offset], bArray[offset + 1]);
  }

  /** The last two bytes. */
  public static short getSW(byte[] apduBuffer) {
    if (apduBuffer.length < 2)
      throw new IllegalArgumentException("the reply " + hexString(apduBuffer) + " has no status word");
    return getShort(apduBuffer, apduBuffer.length - 2);
  }

  /** Throws an {@link AssertionError} if the reply has another status word. */
  public static void requireSW(byte[] apduBuffer, int expected) {
    requireSW(apduBuffer, (short)expected);
  }

  /** The same. */
  public static void requireSW(byte[] apduBuffer, short expected) {
    short status = getSW(apduBuffer);
    if (status != expected)
      throw new AssertionError(String.format("expected the status word %04X, and got %04X", expected, status));
  }
}
