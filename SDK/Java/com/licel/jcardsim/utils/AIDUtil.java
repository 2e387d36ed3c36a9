package com.licel.jcardsim.utils;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.Comparator;
import javacard.framework.AID;
import javacard.framework.ISO7816;
import javax.smartcardio.CommandAPDU;

/** AIDs, and the commands that select them. */
public final class AIDUtil {
  private static final int SHORTEST = 5;
  private static final int LONGEST = 16;
  private static final int BY_NAME = 0x04;

  private AIDUtil() {}

  /** It has 5 to 16 bytes. */
  public static AID create(byte[] aidBytes) {
    if (aidBytes.length < SHORTEST || aidBytes.length > LONGEST) {
      throw new IllegalArgumentException("an AID has " + SHORTEST + " to " + LONGEST + " bytes, not " +
                                         aidBytes.length);
    }
    return new AID(aidBytes, (short)0, (byte)aidBytes.length);
  }

  /** From hex. */
  public static AID create(String aidString) {
    return create(ByteUtil.byteArray(aidString));
  }

  /** A SELECT that asks for any reply. */
  public static byte[] select(AID aid) {
    return select(toString(aid));
  }

  /** The same from hex, which may be only the start of an AID. */
  public static byte[] select(String aid) {
    return new CommandAPDU(ISO7816.CLA_ISO7816, ISO7816.INS_SELECT & 0xFF, BY_NAME, 0, ByteUtil.byteArray(aid), 256)
        .getBytes();
  }

  /** In hex. */
  public static String toString(AID aid) {
    byte[] bytes = new byte[LONGEST];
    return ByteUtil.hexString(Arrays.copyOf(bytes, requireNonNull(aid, "aid is null").getBytes(bytes, (short)0)));
  }

  /** In the order of their hex, after null. */
  public static Comparator<AID> comparator() {
    return Comparator.nullsFirst(Comparator.comparing(AIDUtil::toString));
  }
}
