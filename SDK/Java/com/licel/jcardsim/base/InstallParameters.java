package com.licel.jcardsim.base;

import javacard.framework.AID;
import javacard.framework.SystemException;
import tessera.Hex;
import tessera.hosted.HostedUtil;

/**
 * What a test gives {@code install}: an AID, control information and the applet's own data, each after its length.
 *
 * <p>jCardSim passes the bytes on as they are. A chip writes the first two fields itself, and so does Tessera. Suites
 * often leave out the later fields, or put a dummy in the first.
 */
final class InstallParameters {
  private static final int SHORTEST_AID = 5;
  private static final int LONGEST_AID = 16;

  final AID aid;
  final byte[] data;

  /** @param named the instance's AID, unless the parameters have one */
  InstallParameters(AID named, byte[] array, short offset, byte length) {
    byte[] bytes = length == 0 ? new byte[0] : HostedUtil.slice(array, offset, length & 0xFF);
    byte[][] fields = {{}, {}, {}};
    for (int field = 0, position = 0; field < fields.length && position < bytes.length; field++) {
      int size = bytes[position++] & 0xFF;
      if (position + size > bytes.length) {
        throw new ExplainedException(SystemException.ILLEGAL_VALUE,
                                     "no chip would pass the install parameters " + Hex.format(bytes) +
                                         ": they are an AID, control information and the "
                                         + "applet's data, each after its length, and the applet must read them so",
                                     null);
      }
      fields[field] = HostedUtil.slice(bytes, position, size);
      position += size;
    }
    int aidLength = fields[0].length;
    aid = aidLength < SHORTEST_AID || aidLength > LONGEST_AID ? named : new AID(fields[0], (short)0, (byte)aidLength);
    data = fields[2];
  }
}
