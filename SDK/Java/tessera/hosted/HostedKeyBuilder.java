package tessera.hosted;

import java.util.Arrays;
import javacard.security.AESKey;
import javacard.security.CryptoException;
import javacard.security.DESKey;
import javacard.security.Key;
import javacard.security.KeyBuilder;

/** {@code javacard.security.KeyBuilder}, for DES and AES keys. */
public final class HostedKeyBuilder {
  private HostedKeyBuilder() {}

  public static Key buildKeyOnHost(byte keyType, short keyLength, boolean keyEncryption) {
    switch (keyType) {
    case KeyBuilder.TYPE_DES:
    case KeyBuilder.TYPE_DES_TRANSIENT_RESET:
    case KeyBuilder.TYPE_DES_TRANSIENT_DESELECT: return new DES(keyType, keyLength);
    case KeyBuilder.TYPE_AES:
    case KeyBuilder.TYPE_AES_TRANSIENT_RESET:
    case KeyBuilder.TYPE_AES_TRANSIENT_DESELECT: return new AES(keyType, keyLength);
    default: throw Hosted.onlyOnCard("javacard.security.KeyBuilder.buildKey for the type " + keyType);
    }
  }

  abstract static class Secret implements Key {
    private final byte type;
    private final short size;
    private byte[] bytes;

    Secret(byte type, short size, Short... sizes) {
      if (!Arrays.asList(sizes).contains(size)) throw new CryptoException(CryptoException.NO_SUCH_ALGORITHM);
      this.type = type;
      this.size = size;
    }

    public void setKey(byte[] keyData, short kOff) {
      bytes = HostedUtil.slice(keyData, kOff, size / Byte.SIZE);
    }

    public byte getKey(byte[] keyData, short kOff) {
      return (byte)HostedUtil.put(bytes(), keyData, kOff);
    }

    byte[] bytes() {
      if (bytes == null) throw new CryptoException(CryptoException.UNINITIALIZED_KEY);
      return bytes;
    }

    @Override
    public boolean isInitialized() {
      return bytes != null;
    }

    @Override
    public void clearKey() {
      bytes = null;
    }

    @Override
    public byte getType() {
      return type;
    }

    @Override
    public short getSize() {
      return size;
    }
  }

  private static final class DES extends Secret implements DESKey {
    DES(byte type, short size) {
      super(type, size, KeyBuilder.LENGTH_DES, KeyBuilder.LENGTH_DES3_2KEY, KeyBuilder.LENGTH_DES3_3KEY);
    }
  }

  private static final class AES extends Secret implements AESKey {
    AES(byte type, short size) {
      super(type, size, KeyBuilder.LENGTH_AES_128, KeyBuilder.LENGTH_AES_192, KeyBuilder.LENGTH_AES_256);
    }
  }
}
