package suites;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertNotEquals;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;

import com.licel.jcardsim.utils.AIDUtil;
import com.licel.jcardsim.utils.ByteUtil;
import javacard.framework.AID;
import javacard.framework.ISO7816;
import javacard.framework.ISOException;
import javacard.framework.SystemException;
import javacard.framework.Util;
import javacard.security.AESKey;
import javacard.security.CryptoException;
import javacard.security.DESKey;
import javacard.security.Key;
import javacard.security.KeyBuilder;
import javacard.security.MessageDigest;
import javacard.security.RandomData;
import javacard.security.Signature;
import javacardx.crypto.Cipher;
import org.junit.Test;

/** The part of the Java Card API that a test's own code can call. The rules are those of the API's documentation. */
public class HostedTest {
  private static final short ZERO = 0;

  private static byte[] bytes(String hex) {
    return ByteUtil.byteArray(hex);
  }

  private static String encrypt(byte algorithm, Key key, String hex) {
    Cipher cipher = Cipher.getInstance(algorithm, false);
    cipher.init(key, Cipher.MODE_ENCRYPT);
    byte[] data = bytes(hex);
    short done = cipher.update(data, ZERO, (short)3, data, ZERO);
    return ByteUtil.hexString(data, 0, cipher.doFinal(data, (short)3, (short)(data.length - 3), data, done));
  }

  private static DESKey desKey(String hex) {
    DESKey key = (DESKey)KeyBuilder.buildKey(KeyBuilder.TYPE_DES, (short)(4 * hex.length()), false);
    key.setKey(bytes(hex), ZERO);
    return key;
  }

  @Test
  public void utilWorksOnSignedBytesAndChangesNothingOutOfRange() {
    byte[] array = bytes("0180030405");
    assertEquals(4, Util.arrayCopy(array, ZERO, array, (short)1, (short)3));
    assertEquals(5, Util.arrayFillNonAtomic(array, (short)4, (short)1, (byte)0xEE));
    assertThrows(ArrayIndexOutOfBoundsException.class, () -> Util.setShort(array, (short)4, ZERO));
    assertThrows(ArrayIndexOutOfBoundsException.class, () -> Util.arrayFill(array, (short)1, (short)-1, (byte)0));
    assertEquals("01018003EE", ByteUtil.hexString(array));
    assertEquals((short)0x8003, Util.getShort(array, (short)2));
    assertEquals(1, Util.arrayCompare(array, ZERO, array, (short)1, (short)2));
    assertEquals(0x01FF, Util.makeShort((byte)1, (byte)-1));
    assertEquals(0x6A80,
                 assertThrows(ISOException.class, () -> ISOException.throwIt(ISO7816.SW_WRONG_DATA)).getReason());
  }

  @Test
  public void anAidIsComparedWholeByItsStartOrByItsRid() {
    AID aid = AIDUtil.create("A0000000030102");
    assertTrue(aid.equals(bytes("FFA0000000030102"), (short)1, (byte)7));
    assertFalse(aid.equals(bytes("A0000000030102"), ZERO, (byte)6) || aid.equals(null, ZERO, (byte)7));
    assertTrue(aid.partialEquals(bytes("A000"), ZERO, (byte)2) && aid.RIDEquals(AIDUtil.create("A000000003FF")));
    assertFalse(aid.partialEquals(bytes("A000000003010200"), ZERO, (byte)8) ||
                aid.RIDEquals(AIDUtil.create("A000000004")));
    byte[] part = new byte[4];
    assertEquals(2, aid.getPartialBytes((short)5, part, (short)1, (byte)9));
    assertEquals("00010200", ByteUtil.hexString(part));
    assertEquals("00A4040007A000000003010200", ByteUtil.hexString(AIDUtil.select(aid)));
    assertThrows(SystemException.class, () -> new AID(new byte[4], ZERO, (byte)4));
  }

  /** FIPS 81 (tables B1 and C1, with the vector folded in), SP 800-67 (B.1), FIPS 197 (C.1) and FIPS 180. */
  @Test
  public void ciphersAndDigestsGiveThePublishedValues() {
    assertEquals("3FA40E8A984D4815", encrypt(Cipher.ALG_DES_ECB_NOPAD, desKey("0123456789ABCDEF"), "4E6F772069732074"));
    assertEquals("E5C7CDDE872BF27C43E934008C389C0F",
                 encrypt(Cipher.ALG_DES_CBC_NOPAD, desKey("0123456789ABCDEF"), "5C5B2158F9D8ED9B 68652074696D6520"));
    assertEquals("A826FD8CE53B855F",
                 encrypt(Cipher.ALG_DES_ECB_NOPAD, desKey("0123456789ABCDEF23456789ABCDEF01456789ABCDEF0123"),
                         "5468652071756663"));
    AESKey key = (AESKey)KeyBuilder.buildKey(KeyBuilder.TYPE_AES, KeyBuilder.LENGTH_AES_128, false);
    String block = "00112233445566778899AABBCCDDEEFF";
    assertEquals(
        CryptoException.UNINITIALIZED_KEY,
        assertThrows(CryptoException.class, () -> encrypt(Cipher.ALG_AES_BLOCK_128_ECB_NOPAD, key, block)).getReason());
    key.setKey(bytes("000102030405060708090A0B0C0D0E0F"), ZERO);
    assertEquals("69C4E0D86A7B0430D8CDB78070B4C55A", encrypt(Cipher.ALG_AES_BLOCK_128_ECB_NOPAD, key, block));
    byte[] digest = new byte[20];
    assertEquals(
        20,
        MessageDigest.getInstance(MessageDigest.ALG_SHA, false).doFinal(bytes("616263"), ZERO, (short)3, digest, ZERO));
    assertEquals("A9993E364706816ABA3E25717850C26C9CD0D89D", ByteUtil.hexString(digest));
  }

  @Test
  public void randomBytesFillTheirRangeAndTheRestSaysWhereToLook() {
    byte[] drawn = new byte[18];
    assertEquals(17, RandomData.getInstance(RandomData.ALG_TRNG).nextBytes(drawn, (short)1, (short)16));
    assertTrue(ByteUtil.hexString(drawn).matches("00.*00"));
    assertNotEquals(ByteUtil.hexString(new byte[18]), ByteUtil.hexString(drawn));
    assertTrue(
        assertThrows(UnsupportedOperationException.class, () -> Signature.getInstance(Signature.ALG_ECDSA_SHA, false))
            .getMessage()
            .contains("java.security"));
  }

  @Test
  public void theParametersHaveTheApisNames() throws NoSuchMethodException {
    assertEquals("bOff", Util.class.getMethod("getShort", byte[].class, short.class).getParameters()[1].getName());
  }
}
