package tessera;

import java.nio.file.Path;
import tessera.Native.CoverageText;

/** Counts the Java Card lines, branches and writes of any number of cards. {@link ChipOptions#coverage} takes one. */
public final class Coverage {
  private final Handle handle;
  private final byte[] sources;

  /** Its source files' paths start at their packages' folders. */
  public Coverage() {
    this(null);
  }

  /** Its source files' paths start with that folder, such as {@code src/main/java}, unless it is null. */
  public Coverage(Path sources) {
    NativeLibraries.load();
    handle = Handle.owning(Handle.Kind.COVERAGE, Native.newCoverage());
    this.sources = Text.optional(sources);
  }

  /** How much of each source file ran, and what is missing. */
  public String summary() {
    return text(CoverageText.SUMMARY);
  }

  /** The lines, branches and methods, as an LCOV tracefile. */
  public String lcov() {
    return text(CoverageText.LCOV);
  }

  /** The memory of each install, and the most writes of each kind of command. */
  public String usage() {
    return text(CoverageText.USAGE);
  }

  /** Saves the LCOV tracefile. It replaces only an earlier one. */
  public void write(Path path) {
    Native.writeCoverage(handle, Text.required(path, "path"), sources);
  }

  /** Adds the LCOV text of another process's coverage, which had no folder of sources. */
  public void merge(String lcov) {
    Native.mergeCoverage(handle, Text.required(lcov, "lcov"));
  }

  Handle handle() {
    return handle;
  }

  private String text(CoverageText which) {
    return Text.decode(Native.coverageText(handle, which.ordinal(), sources));
  }
}
