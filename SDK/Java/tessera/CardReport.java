package tessera;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a card was doing when a test failed. Its stack trace is the applet's, so that an editor can follow it. */
final class CardReport extends Exception {
  private static final long serialVersionUID = 1L;
  private static final int TRACE_LINES = 200;
  /** Such as ", from com.example.Purse.process (Purse.java:20)". */
  private static final Pattern FRAME = Pattern.compile(", (?:at|from) (\\S+)\\.(\\S+) \\((\\S+\\.java):(\\d{1,9})\\)");

  CardReport(Card card) {
    super(describe(card));
    List<StackTraceElement> frames = new ArrayList<>();
    for (Matcher frame = FRAME.matcher(card.lastRefusal().orElse("")); frame.find();) {
      frames.add(
          new StackTraceElement(frame.group(1), frame.group(2), frame.group(3), Integer.parseInt(frame.group(4))));
    }
    setStackTrace(frames.toArray(new StackTraceElement[0]));
  }

  private static String describe(Card card) {
    List<String> lines = new ArrayList<>();
    lines.add("the " + card + "; -Dtessera.seed=" + Long.toUnsignedString(Seeds.runSeed()) +
              " repeats any seeds that were drawn");
    try {
      List<String> trace = Arrays.asList(card.trace().split("\n"));
      int leftOut = Math.max(0, trace.size() - TRACE_LINES);
      if (leftOut > 0) lines.add("(" + leftOut + " earlier lines are left out)");
      lines.addAll(trace.subList(leftOut, trace.size()));
    } catch (TesseraException untraced) {
      lines.add("It has no trace; build it with traced(true) to see one here.");
    }
    for (Hazard hazard : card.hazards())
      lines.add("Hazard: " + hazard);
    card.lastRefusal().ifPresent(reason -> lines.add("The last command: " + FRAME.matcher(reason).replaceAll("")));
    return String.join("\n", lines);
  }
}
