package tessera;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.Objects;

/**
 * A field's value or a hook's result: a number, a boolean, bytes, or nothing.
 *
 * <p>To ask for another kind than it has gives an {@link IllegalStateException}.
 */
public final class Value {
  /** A BigInteger, a Boolean, a byte[] or null. */
  private final Object content;

  Value(Object content) {
    this.content = content;
  }

  /** Whether it is a null reference, or the result of a hook that has none. */
  public boolean isNull() {
    return content == null;
  }

  /** A Java Card byte or short is signed here, as it is on the card. */
  public int asInt() {
    return as(BigInteger.class, "a number").intValueExact();
  }

  /** A hook's unsigned result above {@link Long#MAX_VALUE} is negative, as for {@link Long#toUnsignedString}. */
  public long asLong() {
    return as(BigInteger.class, "a number").longValue();
  }

  /** Its truth value. */
  public boolean asBoolean() {
    return as(Boolean.class, "a boolean");
  }

  /** An array of shorts or ints has each element's high byte first. */
  public byte[] asBytes() {
    return as(byte[].class, "bytes").clone();
  }

  Object content() {
    return content;
  }

  private <T> T as(Class<T> type, String words) {
    if (!type.isInstance(content)) throw new IllegalStateException("the value is " + this + ", and not " + words);
    return type.cast(content);
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Value && Objects.deepEquals(content, ((Value)other).content);
  }

  @Override
  public int hashCode() {
    return Arrays.deepHashCode(new Object[] {content});
  }

  /** A number in decimal, bytes in hex, "true", "false" or "null". */
  @Override
  public String toString() {
    return content instanceof byte[] ? Hex.format((byte[])content) : String.valueOf(content);
  }
}
