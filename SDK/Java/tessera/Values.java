package tessera;

import static java.util.Objects.requireNonNull;

import java.math.BigInteger;
import java.util.function.Function;

/** An array of {@code tessera_value}, as the native code takes it. */
final class Values {
  private static final int NOTHING = 0;
  private static final int SIGNED = 1;
  private static final int UNSIGNED = 2;
  private static final int BOOL = 3;
  private static final int BYTES = 4;

  /** Two for each: its kind, and then its number or its length. */
  final long[] numbers;
  final byte[][] buffers;

  Values(Object[] values) {
    numbers = new long[2 * requireNonNull(values, "the arguments are null").length];
    buffers = new byte[values.length][];
    for (int index = 0; index < values.length; index++) {
      Object value = values[index] instanceof Value ? ((Value)values[index]).content() : values[index];
      requireNonNull(value, "a value is null");
      if (value instanceof byte[]) {
        buffers[index] = (byte[])value;
        set(index, BYTES, buffers[index].length);
      } else if (value instanceof Boolean) {
        set(index, BOOL, (Boolean)value ? 1 : 0);
      } else if (value instanceof Byte || value instanceof Short || value instanceof Integer || value instanceof Long) {
        set(index, SIGNED, ((Number)value).longValue());
      } else if (value instanceof BigInteger) {
        BigInteger number = (BigInteger)value;
        boolean isUnsigned = number.signum() > 0 && number.bitLength() == Long.SIZE;
        set(index, isUnsigned ? UNSIGNED : SIGNED, isUnsigned ? number.longValue() : number.longValueExact());
      } else {
        throw new IllegalArgumentException("a value is a whole number, a boolean or a byte[], and no " +
                                           value.getClass().getName());
      }
    }
  }

  /** The function returns the value's bytes, and puts its kind and its number in the array that it is given. */
  static Value read(Function<long[], byte[]> function) {
    long[] result = new long[2];
    byte[] bytes = function.apply(result);
    switch ((int)result[0]) {
    case NOTHING: return new Value(null);
    case SIGNED: return new Value(BigInteger.valueOf(result[1]));
    case UNSIGNED: return new Value(new BigInteger(Long.toUnsignedString(result[1])));
    case BOOL: return new Value(result[1] != 0);
    default: return new Value(bytes);
    }
  }

  private void set(int index, int kind, long number) {
    numbers[2 * index] = kind;
    numbers[2 * index + 1] = number;
  }
}
