package tessera.hosted;

import java.security.SecureRandom;
import javacard.security.RandomData;

/** {@code javacard.security.RandomData}. Every algorithm is the JDK's secure one. */
public final class HostedRandomData extends RandomData {
  private final SecureRandom random = new SecureRandom();
  private final byte algorithm;

  private HostedRandomData(byte algorithm) {
    this.algorithm = algorithm;
  }

  public static RandomData getInstanceOnHost(byte algorithm) {
    return new HostedRandomData(algorithm);
  }

  @Override
  public void generateData(byte[] buffer, short offset, short length) {
    nextBytes(buffer, offset, length);
  }

  @Override
  public short nextBytes(byte[] buffer, short offset, short length) {
    byte[] bytes = HostedUtil.slice(buffer, offset, length);
    random.nextBytes(bytes);
    return (short)(offset + HostedUtil.put(bytes, buffer, offset));
  }

  @Override
  public void setSeed(byte[] buffer, short offset, short length) {
    random.setSeed(HostedUtil.slice(buffer, offset, length));
  }

  @Override
  public byte getAlgorithm() {
    return algorithm;
  }
}
