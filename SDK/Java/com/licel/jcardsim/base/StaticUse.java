package com.licel.jcardsim.base;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * A method's read or write of a static field, from its class file. Chapter 4 of the JVM's specification has the
 * format.
 */
final class StaticUse {
  private static final int GETSTATIC = 0xB2;
  private static final int PUTSTATIC = 0xB3;
  private static final int UTF8 = 1;
  private static final int LONG = 5;
  private static final int DOUBLE = 6;
  private static final int FIELD_REFERENCE = 9;
  /** By its tag, how many numbers of two bytes a constant has. A method handle has one byte more. */
  private static final int[] CONSTANT_SIZES = {0, 0, 0, 2, 2, 4, 4, 1, 1, 2, 2, 2, 2, 0, 0, 1, 1, 2, 2, 1, 1};
  private static final int METHOD_HANDLE = 15;
  /** The bytes of a Code attribute that come before its code. */
  private static final int CODE_START = 8;

  final String method;
  final String owner;
  final boolean isWrite;
  final String field;

  private StaticUse(String method, String owner, String field, boolean isWrite) {
    this.method = method;
    this.owner = owner;
    this.field = field;
    this.isWrite = isWrite;
  }

  /** None if the class has no file, as a lambda's has not. */
  static List<StaticUse> in(String className, ClassLoader loader) {
    try (InputStream file = loader.getResourceAsStream(className.replace('.', '/') + ".class")) {
      return file == null ? new ArrayList<>()
                          : new ClassReader(new DataInputStream(new BufferedInputStream(file))).uses;
    } catch (IOException error) {
      throw new UncheckedIOException("cannot read the class " + className, error);
    }
  }

  private static final class ClassReader {
    final List<StaticUse> uses = new ArrayList<>();
    private final DataInputStream input;
    private final String[] texts;
    /** Each constant's tag, and then its numbers. */
    private final int[][] constants;

    ClassReader(DataInputStream input) throws IOException {
      this.input = input;
      bytes(8); // Its magic number and version.
      constants = new int[input.readUnsignedShort()][];
      texts = new String[constants.length];
      for (int index = 1; index < constants.length; index++) {
        int tag = readConstant(index);
        if (tag == LONG || tag == DOUBLE) index++;
      }
      bytes(6); // Its flags, name and superclass.
      bytes(2 * input.readUnsignedShort());
      readMembers();
      readMembers();
    }

    private int readConstant(int index) throws IOException {
      int tag = input.readUnsignedByte();
      if (tag >= CONSTANT_SIZES.length) throw new IOException("it has a constant of the unknown kind " + tag);
      if (tag == UTF8) texts[index] = input.readUTF();
      if (tag == METHOD_HANDLE) bytes(1);
      constants[index] = new int[1 + CONSTANT_SIZES[tag]];
      constants[index][0] = tag;
      for (int part = 1; part < constants[index].length; part++)
        constants[index][part] = input.readUnsignedShort();
      return tag;
    }

    private void readMembers() throws IOException {
      for (int members = input.readUnsignedShort(); members > 0; members--) {
        bytes(2); // Its flags.
        String name = texts[input.readUnsignedShort()];
        bytes(2); // Its type.
        for (int attributes = input.readUnsignedShort(); attributes > 0; attributes--) {
          boolean isCode = "Code".equals(texts[input.readUnsignedShort()]);
          byte[] contents = bytes(input.readInt());
          if (isCode) search(name, contents);
        }
      }
    }

    /**
     * It does not follow the instructions: it is rare for other bytes to look like one that names an applet's field.
     */
    private void search(String method, byte[] attribute) {
      int end = CODE_START + ByteBuffer.wrap(attribute).getInt(CODE_START - Integer.BYTES);
      for (int position = CODE_START; position + 2 < end; position++) {
        int opcode = attribute[position] & 0xFF;
        int index = (attribute[position + 1] & 0xFF) << 8 | attribute[position + 2] & 0xFF;
        int[] reference = index < constants.length ? constants[index] : null;
        if ((opcode != GETSTATIC && opcode != PUTSTATIC) || reference == null || reference[0] != FIELD_REFERENCE)
          continue;
        String owner = texts[constants[reference[1]][1]].replace('/', '.');
        uses.add(new StaticUse(method, owner, texts[constants[reference[2]][1]], opcode == PUTSTATIC));
      }
    }

    private byte[] bytes(int count) throws IOException {
      byte[] bytes = new byte[count];
      input.readFully(bytes);
      return bytes;
    }
  }
}
