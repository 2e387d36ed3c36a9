package javacard.framework;

import java.util.Arrays;
import tessera.Hex;
import tessera.hosted.HostedUtil;

/** An application identifier in a test's own JVM. A card has its own class of this name. */
public class AID {
  private static final int RID_LENGTH = 5;
  private static final int LONGEST = 16;

  private final byte[] bytes;

  public AID(byte[] bArray, short offset, byte length) {
    if (length < RID_LENGTH || length > LONGEST) throw new SystemException(SystemException.ILLEGAL_VALUE);
    bytes = HostedUtil.slice(bArray, offset, length);
  }

  public final byte getBytes(byte[] dest, short offset) {
    return getPartialBytes((short)0, dest, offset, (byte)0);
  }

  /** A length of 0 asks for all the rest. */
  public final byte getPartialBytes(short aidOffset, byte[] dest, short oOffset, byte oLength) {
    int count = oLength == 0 ? bytes.length - aidOffset : Math.min(oLength, bytes.length - aidOffset);
    System.arraycopy(bytes, aidOffset, dest, oOffset, count);
    return (byte)count;
  }

  public final boolean equals(byte[] bArray, short offset, byte length) {
    return partialEquals(bArray, offset, length) && length == bytes.length;
  }

  public final boolean partialEquals(byte[] bArray, short offset, byte length) {
    if (bArray == null) return false;
    byte[] start = HostedUtil.slice(bArray, offset, length);
    return length <= bytes.length && Arrays.equals(start, Arrays.copyOf(bytes, length));
  }

  public final boolean RIDEquals(AID otherAID) {
    return otherAID != null && partialEquals(otherAID.bytes, (short)0, (byte)RID_LENGTH);
  }

  @Override
  public final boolean equals(Object anObject) {
    return anObject instanceof AID && Arrays.equals(bytes, ((AID)anObject).bytes);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(bytes);
  }

  /** In hex. */
  @Override
  public String toString() {
    return Hex.format(bytes);
  }
}
