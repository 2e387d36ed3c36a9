package tessera;

import java.util.OptionalInt;

/** Something that Tessera could not do. A card's refusal of a command is a status word, and no exception. */
public final class TesseraException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final String code;
  private final String detail;
  private final int status;

  TesseraException(String code, String detail, int status, String message) {
    super(message);
    this.code = code;
    this.detail = detail;
    this.status = status;
  }

  TesseraException(String code, String message, Throwable cause) {
    this(code, "", 0, message);
    initCause(cause);
  }

  /** For programs to compare, such as "powerLost". The manual's page of errors lists them. */
  public String code() {
    return code;
  }

  /** What tells the causes of one code apart, such as "notFound". It may be empty. */
  public String detail() {
    return detail;
  }

  /** The status word that the card gave, if it gave one. */
  public OptionalInt status() {
    return status == 0 ? OptionalInt.empty() : OptionalInt.of(status);
  }
}
