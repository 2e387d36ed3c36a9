package tessera.hosted;

import java.util.Arrays;

/** {@code javacard.framework.Util}. A range outside its array changes nothing. */
public final class HostedUtil {
  private HostedUtil() {}

  public static short arrayCopyOnHost(byte[] src, short srcOff, byte[] dest, short destOff, short length) {
    System.arraycopy(src, srcOff, dest, destOff, length);
    return (short)(destOff + length);
  }

  public static short arrayCopyNonAtomicOnHost(byte[] src, short srcOff, byte[] dest, short destOff, short length) {
    return arrayCopyOnHost(src, srcOff, dest, destOff, length);
  }

  public static short arrayFillOnHost(byte[] bArray, short bOff, short bLen, byte bValue) {
    checkRange(bArray, bOff, bLen);
    Arrays.fill(bArray, bOff, bOff + bLen, bValue);
    return (short)(bOff + bLen);
  }

  public static short arrayFillNonAtomicOnHost(byte[] bArray, short bOff, short bLen, byte bValue) {
    return arrayFillOnHost(bArray, bOff, bLen, bValue);
  }

  public static byte arrayCompareOnHost(byte[] src, short srcOff, byte[] dest, short destOff, short length) {
    checkRange(src, srcOff, length);
    checkRange(dest, destOff, length);
    for (int index = 0; index < length; index++) {
      int difference = src[srcOff + index] - dest[destOff + index];
      if (difference != 0) return (byte)Integer.signum(difference);
    }
    return 0;
  }

  public static short makeShortOnHost(byte b1, byte b2) {
    return (short)(b1 << 8 | b2 & 0xFF);
  }

  public static short getShortOnHost(byte[] bArray, short bOff) {
    return makeShortOnHost(bArray[bOff], bArray[bOff + 1]);
  }

  public static short setShortOnHost(byte[] bArray, short bOff, short sValue) {
    return arrayCopyOnHost(new byte[] {(byte)(sValue >> 8), (byte)sValue}, (short)0, bArray, bOff, (short)2);
  }

  /** A copy of a range, which must lie in its array. */
  public static byte[] slice(byte[] array, int offset, int length) {
    checkRange(array, offset, length);
    return Arrays.copyOfRange(array, offset, offset + length);
  }

  /** Copies all of the bytes to an array, and returns their count. */
  static short put(byte[] bytes, byte[] target, short offset) {
    System.arraycopy(bytes, 0, target, offset, bytes.length);
    return (short)bytes.length;
  }

  private static void checkRange(byte[] array, int offset, int length) {
    if (offset + length > array.length || offset < 0 || length < 0) {
      throw new ArrayIndexOutOfBoundsException(length + " bytes at " + offset + " of " + array.length);
    }
  }
}
