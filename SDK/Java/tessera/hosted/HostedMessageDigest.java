package tessera.hosted;

import java.security.NoSuchAlgorithmException;
import javacard.security.CryptoException;
import javacard.security.MessageDigest;

/** {@code javacard.security.MessageDigest}, for MD5, SHA-1 and SHA-2. */
public final class HostedMessageDigest extends MessageDigest {
  private final byte algorithm;
  private final java.security.MessageDigest engine;

  private HostedMessageDigest(byte algorithm, String name) {
    this.algorithm = algorithm;
    try {
      engine = java.security.MessageDigest.getInstance(name);
    } catch (NoSuchAlgorithmException error) {
      throw new CryptoException(CryptoException.NO_SUCH_ALGORITHM);
    }
  }

  public static MessageDigest getInstanceOnHost(byte algorithm, boolean externalAccess) {
    switch (algorithm) {
    case ALG_MD5: return new HostedMessageDigest(algorithm, "MD5");
    case ALG_SHA: return new HostedMessageDigest(algorithm, "SHA-1");
    case ALG_SHA_224: return new HostedMessageDigest(algorithm, "SHA-224");
    case ALG_SHA_256: return new HostedMessageDigest(algorithm, "SHA-256");
    case ALG_SHA_384: return new HostedMessageDigest(algorithm, "SHA-384");
    case ALG_SHA_512: return new HostedMessageDigest(algorithm, "SHA-512");
    default: throw Hosted.onlyOnCard("javacard.security.MessageDigest.getInstance for the algorithm " + algorithm);
    }
  }

  @Override
  public void update(byte[] inBuff, short inOffset, short inLength) {
    engine.update(HostedUtil.slice(inBuff, inOffset, inLength));
  }

  @Override
  public short doFinal(byte[] inBuff, short inOffset, short inLength, byte[] outBuff, short outOffset) {
    return HostedUtil.put(engine.digest(HostedUtil.slice(inBuff, inOffset, inLength)), outBuff, outOffset);
  }

  @Override
  public short doIntermediateMessageDigest(byte[] outBuff, short outOffset) {
    throw Hosted.onlyOnCard("javacard.security.MessageDigest.doIntermediateMessageDigest");
  }

  @Override
  public void reset() {
    engine.reset();
  }

  @Override
  public byte getAlgorithm() {
    return algorithm;
  }

  @Override
  public byte getLength() {
    return (byte)engine.getDigestLength();
  }
}
