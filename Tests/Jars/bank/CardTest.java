package bank;

import static java.util.stream.Collectors.toList;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.lang.reflect.Array;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import odd.Chatty;
import odd.Seed;
import odd.Wrapper;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;
import shop.Shop;
import tessera.CapFile;
import tessera.Card;
import tessera.CardBuilder;
import tessera.Check;
import tessera.CheckReport;
import tessera.Coverage;
import tessera.Estimate;
import tessera.Finding;
import tessera.Hex;
import tessera.Snapshot;
import tessera.Stopwatch;
import tessera.Tessera;
import tessera.TesseraException;

/** tessera.jar's own names. It is in the applet's package and folder, as tests often are. */
class CardTest {
  static final String BANK = "F00000000B01";
  static final String TELLER = "A00000000C01";
  static final String SHOP = "D00000000D01";
  static final String TRANSIT = "D2760000850100";
  static final String SELECT = "00A4040006";

  private final Card card = selected(bank().seed(1).traced(true).build());

  static CardBuilder bank() {
    return Card.builder().install(Bank.class, BANK);
  }

  static Card selected(Card card) {
    assertEquals("9000", send(card, SELECT + BANK));
    return card;
  }

  static String send(Card card, String command) {
    return Hex.format(card.transmit(Hex.parse(command)));
  }

  static String refusal(String code, Executable action) {
    TesseraException error = assertThrows(TesseraException.class, action);
    assertEquals(code, error.code(), error.getMessage());
    return error.getMessage();
  }

  static void assertHas(String part, Object whole) {
    assertTrue(whole.toString().contains(part), whole.toString());
  }

  @Test
  void aClassGoesOnTheCardWithItsLibraryAndItsPackageButWithoutItsTests() {
    assertEquals("005F00019000", send(card, "8002050004"));
    CapFile file = CapFile.of(Bank.class);
    assertEquals("ledger.cap", file.libraries().get(0).getFileName().toString());
    assertTrue(file.classNames().containsAll(Arrays.asList("bank.Teller", "ledger.Sum")));
    assertFalse(file.classNames().contains("bank.CardTest"));
    assertEquals("123400009000",
                 send(selected(Card.builder().install(Bank.class, BANK, Hex.parse("1234")).build()), "8000000004"));
  }

  @Test
  void appletsShareAPackageOrAnInterfaceWhicheverIsInstalledFirstAndTheFirewallHolds() {
    for (CardBuilder builder : Arrays.asList(
             bank().install(Shop.class, SHOP).install(Teller.class, TELLER),
             Card.builder().install(Shop.class, SHOP).install(Teller.class, TELLER).install(Bank.class, BANK))) {
      Card both = builder.profile("strict").build();
      both.expect(SELECT + TELLER + "\n8000000006 -> 0002 * 9000\n" + SELECT + SHOP + "\n8000070002 -> 005D 9000");
      assertEquals("6F00", send(both, "8000000002"));
      assertHas("SecurityException", both.lastRefusal().get());
      assertEquals(Collections.emptyList(), both.hazards());
    }
  }

  @Test
  void onlyASecondInstanceThatRegistersWithNoAidIsAHazard() {
    card.install(Teller.class, TELLER, new byte[0]);
    assertEquals(0, card.hazards().size());
    card.install(Teller.class, SHOP, new byte[0]);
    assertEquals("registerWithoutAID", card.hazards().get(0).kind());
    assertHas("Teller.java", card.hazards().get(0).place());
  }

  @Test
  void aClassIsConvertedForTheEarliestJavaCardThatHasWhatItUses(@TempDir Path folder) throws IOException {
    Path old = Files.write(folder.resolve("old.json"), "{\"javaCardVersion\": \"2.2.2\"}".getBytes());
    assertEquals("006400009000", send(selected(bank().profile(old.toString()).build()), "8000000004"));
  }

  /** RFC 4269, B.2. The jar's own OpenSSL must find its provider of SEED. */
  @Test
  void anAppletRunsBesideOnesThatNoChipCouldTakeAndThoseAreToldWhy() {
    Card seed = Card.builder().install(Seed.class, SHOP).build();
    seed.expect(SELECT + SHOP +
                "\n80000000 10 00000000000000000000000000000000 10 -> C11F22F20140505084483597E4370F43 9000");
    assertHas("odd/Chatty.java:14: Java Card has no String",
              refusal("conversionFailed", () -> CapFile.of(Chatty.class)));
    assertHas("printStackTrace", refusal("conversionFailed", () -> CapFile.of(Wrapper.class)));
    assertHas("is no applet", refusal("conversionFailed", () -> CapFile.of(ledger.Sum.class)));
    assertHas("no folder or jar", refusal("conversionFailed", () -> CapFile.of(String.class)));
  }

  @Test
  void theAppletSeesTheFieldsThatATestSets() {
    card.setField(BANK, "level", 0xFE);
    card.setField(BANK, "isFrozen", true);
    card.setField(BANK, "clerk.mood", (byte)7);
    card.setField(BANK, "name", Hex.parse("414243"));
    card.setField(BANK, "name[1]", -1);
    card.setField(BANK, "payments", card.field(BANK, "balance"));
    card.expect("800E000008 -> FFFE 01 07 01 41FF43 9000\n8000000004 -> 0064 0064 9000");
    assertEquals(-2, card.field(BANK, "level").asInt());
    assertTrue(card.field(BANK, "isFrozen").asBoolean());
    assertArrayEquals(Hex.parse("41FF43"), card.field(BANK, "name").asBytes());
    assertThrows(IllegalStateException.class, () -> card.field(BANK, "level").asBytes());
    assertHas("-128 to 255", refusal("invalidInput", () -> card.setField(BANK, "level", 256)));
    assertThrows(IllegalArgumentException.class, () -> card.setField(BANK, "level", 1.5));
  }

  @Test
  void tearsPartTwoWritesUnlessATransactionJoinsThem() {
    for (String instruction : new String[] {"02", "04"}) {
      Set<String> states = new TreeSet<>();
      for (Card torn : card.tears(fork -> fork.transmit("80" + instruction + "050004"))) {
        assertHas("power cut", torn.tear().get());
        states.add(torn.field(BANK, "balance") + "/" + torn.field(BANK, "payments"));
      }
      assertEquals(instruction.equals("02") ? "[100/0, 95/1]" : "[100/0, 95/0, 95/1]", states.toString());
    }
    assertEquals(100, card.field(BANK, "balance").asInt());
  }

  @Test
  void aScenariosOwnFailureComesOutAndItsCardIsOnlyLent() {
    AssertionError own = new AssertionError();
    assertSame(own, assertThrows(AssertionError.class, () -> card.tears(fork -> { throw own; }).iterator().next()));
    assertHas("IOException",
              refusal("scenarioFailed", () -> card.tears(fork -> { throw new IOException(); }).iterator().next()));
    assertThrows(LinkageError.class, () -> card.tears(fork -> { throw new LinkageError(); }).iterator().next());
    List<Card> kept = new ArrayList<>();
    assertHas("no write", refusal("invalidInput", () -> card.tears(kept::add).iterator().next()));
    assertThrows(IllegalStateException.class, kept.get(0)::reset);
  }

  @Test
  void faultsHappenWhereTheyAreAskedFor() {
    card.cutPowerAfterWrite(1);
    refusal("powerLost", () -> card.transmit("8004050004"));
    card.cutPowerBeforeWrite(1);
    refusal("powerLost", () -> selected(card).transmit("8004050004"));
    card.cutPowerBeforeWrite(1);
    card.cancelPowerCut();
    card.inject("lose reply", "8002");
    refusal("noAnswer", () -> selected(card).transmit("8002050004"));
    card.inject("force status 6581");
    assertEquals("6581", send(card, "8000000004"));
    card.advanceTime(Duration.ofMinutes(1));
    assertEquals(60, card.uptime().getSeconds());
    card.setPresent(false);
    assertFalse(card.isPresent());
    refusal("noAnswer", () -> card.transmit("8000000004"));
    card.setPresent(true);
    assertEquals("005A00019000", send(selected(card), "8000000004"));
    assertHas("line 2", assertThrows(AssertionError.class, () -> card.expect("\n8000000004 -> 6A82")).getMessage());
  }

  @Test
  void forksSnapshotsAndImagesHoldTheWholeCard(@TempDir Path folder) {
    card.install(Teller.class, TELLER, new byte[0]);
    send(card, SELECT + TELLER);
    Snapshot before = card.snapshot();
    String drawn = send(card.fork(), "8000000006");
    assertNotEquals(drawn, send(card.fork(2), "8000000006"));
    assertEquals(drawn, send(card, "8000000006"));
    card.restore(before);
    assertEquals(drawn, send(card, "8000000006"));

    Path image = folder.resolve("a.card");
    card.createImage(image);
    send(selected(card), "8002050004");
    refusal("cardInUse", () -> Card.builder().image(image).build());
    card.close();
    try (Card again = bank().image(image).build()) {
      again.delete(TELLER);
      assertEquals("6A82", send(again, SELECT + TELLER));
      assertEquals("005F00019000", send(selected(again), "8000000004"));
    }
  }

  @Test
  void theOptionsReachTheCard() {
    Card made = Card.builder().seed(-1).uid("01020304").atr("3B800181").load(Tessera.purseCap()).build();
    assertEquals("card with seed 18446744073709551615", made.toString());
    assertEquals("01020304 3B800181 [T=1]",
                 Hex.format(made.uid()) + " " + Hex.format(made.atr()) + " " + made.protocols());
    assertTrue(Card.builder().contactless(true).build().isContactless());
    assertHas("\"pin\"", refusal("invalidInput", () -> Card.builder().load("badge").variable("pin", "1").build()));
    TesseraException refused = assertThrows(TesseraException.class, () -> card.install(Bank.class, SHOP, new byte[1]));
    assertEquals(0x6A80, refused.status().getAsInt());
    assertTrue(refused.getMessage().startsWith("bank.cap: "), refused.getMessage());
  }

  @Test
  void aPluginHasHooksAndRecordsAndItsCrashIsAnException() {
    try (Card plugins = Card.builder().load("transit").load(System.getProperty("crashing.plugin")).build()) {
      assertTrue(plugins.call(TRANSIT, "set_balance", 0x7E55E7, 1, 600).isNull());
      assertEquals(600, plugins.call(TRANSIT, "balance", 0x7E55E7, 1).asLong());
      assertFalse(plugins.record(TRANSIT, "nothing").isPresent());
      for (Card each : Arrays.asList(plugins.fork(), plugins)) {
        send(each, SELECT + "F00000000C01");
        assertHas("F00000000C01",
                  refusal("pluginCrashed",
                          () -> each.transmit("8040000022" + String.join("", Collections.nCopies(34, "FF")))));
        assertEquals(1, each.crashes().size());
        assertEquals("9000", send(each, SELECT + "F00000000C01"));
      }
    }
  }

  @Test
  void tracesScriptsAndCoverageTellWhatRan(@TempDir Path folder) throws IOException {
    card.setField(BANK, "name", Hex.parse("010203"));
    send(card, "8002050004");
    assertHas("write bank.Bank.balance", card.trace());
    assertHas("set field " + BANK + " name 010203\n80020500 04 -> * 9000", card.script());
    card.writeTrace(folder.resolve("a.jsonl"));
    assertHas("8002050004", Files.readAllLines(folder.resolve("a.jsonl")));

    Coverage coverage = new Coverage();
    send(selected(bank().coverage(coverage).build()).fork(), "8002050004");
    assertHas("SF:ledger/Sum.java", coverage.lcov());
    assertHas("\nDA:8,1\n", coverage.lcov().substring(coverage.lcov().indexOf("SF:ledger")));
    coverage.merge(coverage.lcov());
    assertHas("\nDA:8,2\n", coverage.lcov().substring(coverage.lcov().indexOf("SF:ledger")));
    assertHas("bank/Bank.java", coverage.summary());
    assertHas("command 8002", coverage.usage());
  }

  @Test
  void aChipsTimeAddsUpAndIsHeldToABudget() {
    refusal("noEstimate", card::startTiming);
    assertTrue(Tessera.chips().contains("jcop4-j3r180"));
    Card timed = selected(bank().profile("jcop4-j3r180").timed(true).build());
    try (Stopwatch watch = timed.startStopwatch()) {
      send(timed, "8002050004");
      Estimate one = timed.estimate();
      assertTrue(one.writes().toNanos() > 0);
      assertEquals(one.total(), one.bytecodes().plus(one.api()).plus(one.writes()).plus(one.link()));
      send(timed, "8000000004");
      assertTrue(watch.estimate().total().compareTo(one.total()) > 0);
      watch.expectWithin(Duration.ofSeconds(1));
      assertThrows(AssertionError.class, () -> watch.expectWithin(one.total()));
    }
  }

  @Test
  void checkFindsTheDivisionByZeroAndWritesItsScript(@TempDir Path folder) {
    CheckReport report = Check.of(Bank.class, BANK)
                             .scenario(fresh -> selected(fresh).transmit("8008010004"))
                             .commands(0)
                             .save(folder)
                             .run();
    assertEquals(CheckReport.Verdict.FAILED, report.verdict());
    Finding finding =
        report.findings().stream().filter(each -> each.toString().contains("ArithmeticException")).findFirst().get();
    assertEquals("bank/Bank.java " + BANK, finding.file().get() + " " + finding.instance());
    assertHas("Bank.java:" + finding.line().getAsInt(), finding.place().get());
    assertThrows(AssertionError.class, () -> bank().build().expect(finding.script().replaceAll("(?m)^seed.*", "")));
    assertTrue(folder.toFile().list().length > 0);
    assertHas(finding.summary(), assertThrows(AssertionError.class, report::expectNoFindings).getMessage());
    assertHas("\"" + finding.kind() + "\"", report.json());
  }

  @Test
  void anExtendedCommandWithNoLeGetsItsWholeReply() {
    assertEquals(1000, card.transmit("80100A00 000001 00").getNr());
  }

  @Test
  void cardsOnManyThreadsShareNothing() {
    List<Integer> balances = IntStream.range(0, 40)
                                 .parallel()
                                 .mapToObj(count -> {
                                   Card own = count % 2 == 0 ? card.fork() : selected(bank().build());
                                   for (int payment = 0; payment < count; payment++)
                                     own.transmit("8002010004");
                                   return own.field(BANK, "balance").asInt() + count;
                                 })
                                 .distinct()
                                 .collect(toList());
    assertEquals(Collections.singletonList(100), balances);
  }

  @Test
  void endlessRecursionOnASmallStackEndsOnlyTheCommand() throws Exception {
    FutureTask<String> reply = new FutureTask<>(() -> send(card, "800C000004"));
    new Thread(null, reply, "small", 256 << 10).start();
    assertEquals("6F00", reply.get());
  }

  @Test
  void aTestsOwnEndlessRecursionIsAnError() {
    assertHas("128 KiB", assertThrows(StackOverflowError.class, this::sendForEver).getMessage());
  }

  private void sendForEver() {
    if (card.transmit(new byte[4]).length > 0) sendForEver();
  }

  @Test
  void everyMethodRefusesANullAndAClosedCard() throws IllegalAccessException {
    Card closed = card.fork();
    closed.close();
    List<String> safe = Arrays.asList("close", "isOpen", "toString", "tear");
    for (Method method : Card.class.getDeclaredMethods()) {
      if (!Modifier.isPublic(method.getModifiers()) || Modifier.isStatic(method.getModifiers()) ||
          safe.contains(method.getName()))
        continue;
      Class<?>[] types = method.getParameterTypes();
      Object[] arguments =
          Arrays.stream(types).map(type -> type == int.class ? 1 : Array.get(Array.newInstance(type, 1), 0)).toArray();
      boolean hasNull = Arrays.asList(arguments).contains(null);
      Throwable thrown = assertThrows(InvocationTargetException.class,
                                      () -> method.invoke(hasNull ? card : closed, arguments), method.toString())
                             .getCause();
      assertEquals(hasNull ? NullPointerException.class : IllegalStateException.class, thrown.getClass(),
                   method.toString());
    }
    assertThrows(IllegalStateException.class, () -> closed.transmit("00000000"));
    assertThrows(IllegalArgumentException.class, () -> card.field(BANK, "a\0b"));
    assertHas("character 5", assertThrows(IllegalArgumentException.class, () -> card.transmit("00A4O4")).getMessage());
    assertEquals("6700", send(card, ""));
    assertEquals("6700", Hex.format(card.transmit(new byte[100_000])));
    refusal("invalidInput", () -> card.transmit(new byte[2 << 20]));
  }
}
