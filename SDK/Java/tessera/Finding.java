package tessera;

import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/** A fault that a check has found, or a warning. */
public final class Finding {
  private final String kind;
  private final String instance;
  private final String summary;
  private final String place;
  private final String file;
  private final List<String> fields;
  private final String script;
  private final String acceptance;
  private final String reason;
  private final String description;
  private final boolean isWarning;
  private final int line;

  Finding(byte[][] texts, long[] numbers) {
    kind = Text.decode(texts[0]);
    instance = Text.decode(texts[1]);
    summary = Text.decode(texts[2]);
    place = Text.decode(texts[3]);
    file = Text.decode(texts[4]);
    fields = Text.lines(texts[5]);
    script = Text.decode(texts[6]);
    acceptance = Text.decode(texts[7]);
    reason = Text.decode(texts[8]);
    description = Text.decode(texts[9]);
    isWarning = numbers[0] != 0;
    line = (int)numbers[1];
  }

  /** For programs to compare, such as "torn-writes". Later releases add kinds. */
  public String kind() {
    return kind;
  }

  /** Its AID. */
  public String instance() {
    return instance;
  }

  /** What is wrong, in one line. */
  public String summary() {
    return summary;
  }

  /** The method or function, with its source line. */
  public Optional<String> place() {
    return known(place);
  }

  /** For Java, its path below the source root. */
  public Optional<String> file() {
    return known(file);
  }

  /** In that file. */
  public OptionalInt line() {
    return line == 0 ? OptionalInt.empty() : OptionalInt.of(line);
  }

  /** The fields or records that it concerns. */
  public List<String> fields() {
    return fields;
  }

  /** The text of a script that fails until the fault is mended. A warning's may pass. */
  public String script() {
    return script;
  }

  /** Whether it is only advice, and fails no check. */
  public boolean isWarning() {
    return isWarning;
  }

  /** The line of a file of accepted findings that would accept it, without the reason. */
  public String acceptance() {
    return acceptance;
  }

  /** Why it is accepted, if it is. */
  public Optional<String> reason() {
    return known(reason);
  }

  private static Optional<String> known(String text) {
    return text.isEmpty() ? Optional.empty() : Optional.of(text);
  }

  /** What the command prints of it. */
  @Override
  public String toString() {
    return description;
  }
}
