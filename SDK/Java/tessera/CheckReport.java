package tessera;

import static java.util.stream.Collectors.toList;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** What came of a {@link Check}. */
public final class CheckReport {
  /** How a check has ended. */
  public enum Verdict {
    /** Nothing was found but what is accepted. */
    PASSED,
    /** There is a finding that is not accepted. */
    FAILED,
    /** Nothing was found, by a search that barely ran. */
    INCOMPLETE
  }

  private final Verdict verdict;
  private final List<Finding> all = new ArrayList<>();
  private final String json;
  private final String description;

  /** Runs the check. */
  CheckReport(Handle check) {
    int status = LargeStack.run(() -> Native.runCheck(check));
    verdict = status == 0 ? Verdict.PASSED : status == 1 ? Verdict.FAILED : Verdict.INCOMPLETE;
    long[] numbers = new long[2];
    for (byte[][] texts; (texts = Native.finding(check, all.size(), numbers)) != null;)
      all.add(new Finding(texts, numbers));
    json = Text.decode(Native.checkText(check, Native.CheckText.JSON.ordinal()));
    description = Text.decode(Native.checkText(check, Native.CheckText.REPORT.ordinal()));
  }

  /** Throws an {@link AssertionError} with the whole report, unless the check has passed. */
  public void expectNoFindings() {
    if (verdict != Verdict.PASSED) throw new AssertionError(description);
  }

  /** How it has ended. */
  public Verdict verdict() {
    return verdict;
  }

  /** The faults that are not accepted. */
  public List<Finding> findings() {
    return those(each -> !each.reason().isPresent() && !each.isWarning());
  }

  /** The warnings that are not accepted. */
  public List<Finding> warnings() {
    return those(each -> !each.reason().isPresent() && each.isWarning());
  }

  /** What the file of accepted findings names. */
  public List<Finding> accepted() {
    return those(each -> each.reason().isPresent());
  }

  /** What the command prints with {@code --json}. */
  public String json() {
    return json;
  }

  private List<Finding> those(Predicate<Finding> test) {
    return all.stream().filter(test).collect(toList());
  }

  /** What the command prints. */
  @Override
  public String toString() {
    return description;
  }
}
