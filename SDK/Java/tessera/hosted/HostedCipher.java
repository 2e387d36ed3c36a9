package tessera.hosted;

import java.security.GeneralSecurityException;
import javacard.security.AESKey;
import javacard.security.CryptoException;
import javacard.security.Key;
import javacardx.crypto.Cipher;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/** {@code javacardx.crypto.Cipher}, for DES and AES in ECB and CBC modes with no padding. */
public final class HostedCipher extends Cipher {
  private static final int TRIPLE_DES_LENGTH = 24;

  private final byte algorithm;
  /** Null before {@code init}. */
  private javax.crypto.Cipher engine;
  private int direction;
  private SecretKeySpec key;

  private HostedCipher(byte algorithm) {
    this.algorithm = algorithm;
  }

  public static Cipher getInstanceOnHost(byte algorithm, boolean externalAccess) {
    switch (algorithm) {
    case ALG_DES_CBC_NOPAD:
    case ALG_DES_ECB_NOPAD:
    case ALG_AES_BLOCK_128_CBC_NOPAD:
    case ALG_AES_BLOCK_128_ECB_NOPAD: return new HostedCipher(algorithm);
    default: throw Hosted.onlyOnCard("javacardx.crypto.Cipher.getInstance for the algorithm " + algorithm);
    }
  }

  @Override
  public void init(Key theKey, byte theMode) {
    start(theKey, theMode, zeroVector());
  }

  @Override
  public void init(Key theKey, byte theMode, byte[] bArray, short bOff, short bLen) {
    if (!isChained()) throw new CryptoException(CryptoException.ILLEGAL_VALUE);
    start(theKey, theMode, new IvParameterSpec(HostedUtil.slice(bArray, bOff, bLen)));
  }

  @Override
  public short update(byte[] inBuff, short inOffset, short inLength, byte[] outBuff, short outOffset) {
    byte[] output = engine().update(HostedUtil.slice(inBuff, inOffset, inLength));
    return output == null ? 0 : HostedUtil.put(output, outBuff, outOffset);
  }

  /** As the API says, the next message starts with a vector of zeros. */
  @Override
  public short doFinal(byte[] inBuff, short inOffset, short inLength, byte[] outBuff, short outOffset) {
    try {
      byte[] output = engine().doFinal(HostedUtil.slice(inBuff, inOffset, inLength));
      engine.init(direction, key, zeroVector());
      return HostedUtil.put(output, outBuff, outOffset);
    } catch (GeneralSecurityException error) {
      throw new CryptoException(CryptoException.ILLEGAL_USE);
    }
  }

  @Override
  public byte getAlgorithm() {
    return algorithm;
  }

  @Override
  public byte getCipherAlgorithm() {
    if (isAES()) return isChained() ? CIPHER_AES_CBC : CIPHER_AES_ECB;
    return isChained() ? CIPHER_DES_CBC : CIPHER_DES_ECB;
  }

  @Override
  public byte getPaddingAlgorithm() {
    return PAD_NOPAD;
  }

  private void start(Key given, byte mode, IvParameterSpec vector) {
    boolean suits = given instanceof HostedKeyBuilder.Secret && given instanceof AESKey == isAES();
    if (!suits || (mode != MODE_ENCRYPT && mode != MODE_DECRYPT))
      throw new CryptoException(CryptoException.ILLEGAL_VALUE);
    byte[] bytes = ((HostedKeyBuilder.Secret)given).bytes();
    // Triple DES with a key that repeats is single DES, or the form with two keys.
    byte[] whole = new byte[isAES() ? bytes.length : TRIPLE_DES_LENGTH];
    for (int index = 0; index < whole.length; index++)
      whole[index] = bytes[index % bytes.length];
    key = new SecretKeySpec(whole, isAES() ? "AES" : "DESede");
    direction = mode == MODE_ENCRYPT ? javax.crypto.Cipher.ENCRYPT_MODE : javax.crypto.Cipher.DECRYPT_MODE;
    try {
      engine = javax.crypto.Cipher.getInstance(key.getAlgorithm() + (isChained() ? "/CBC" : "/ECB") + "/NoPadding");
      engine.init(direction, key, vector);
    } catch (GeneralSecurityException error) {
      engine = null;
      throw new CryptoException(CryptoException.ILLEGAL_VALUE);
    }
  }

  private javax.crypto.Cipher engine() {
    if (engine == null) throw new CryptoException(CryptoException.INVALID_INIT);
    return engine;
  }

  private IvParameterSpec zeroVector() {
    return isChained() ? new IvParameterSpec(new byte[isAES() ? 16 : 8]) : null;
  }

  private boolean isAES() {
    return algorithm == ALG_AES_BLOCK_128_CBC_NOPAD || algorithm == ALG_AES_BLOCK_128_ECB_NOPAD;
  }

  private boolean isChained() {
    return algorithm == ALG_DES_CBC_NOPAD || algorithm == ALG_AES_BLOCK_128_CBC_NOPAD;
  }
}
