package tessera.junit;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.Extension;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ExtensionContext.Namespace;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.jupiter.api.extension.TestTemplateInvocationContext;
import org.junit.jupiter.api.extension.TestTemplateInvocationContextProvider;
import org.junit.platform.commons.support.AnnotationSupport;
import org.junit.platform.commons.support.HierarchyTraversalMode;
import org.opentest4j.TestAbortedException;
import tessera.Card;
import tessera.CardBuilder;
import tessera.Scenario;
import tessera.Tessera;

/**
 * Gives each test its own fork of one card. A test that fails shows the card's trace and seed, and the applet's stack.
 *
 * <pre><code>
 * &#64;RegisterExtension
 * static final TesseraExtension CARD = new TesseraExtension(Card.builder().install(Purse.class, "F00000003001"));
 *
 * &#64;Test
 * void selects(Card card) { ... }
 * </code></pre>
 *
 * <p>A test, and its {@code @BeforeEach} and {@code @AfterEach} methods, may take a {@link Card}, a {@code
 * CardTerminal} or a {@code CardChannel}. All are the same card. If the property {@code tessera.reader} names a PC/SC
 * reader, the last two are the chip in that, and tests that need more are skipped.
 */
public final class TesseraExtension
    implements BeforeEachCallback, AfterEachCallback, ParameterResolver, TestTemplateInvocationContextProvider {
  private final BaseCards baseCards;
  /** That of the test which this thread is running under {@link EachChip}. */
  private final ThreadLocal<String> currentChip = new ThreadLocal<>();
  private final Namespace namespace = Namespace.create(this);

  /** The card is built once, when the first test needs it. With no seed, it takes the run's. */
  public TesseraExtension(CardBuilder builder) {
    this(builder, card -> {});
  }

  /** The same, and the card is then prepared once by {@code setUp}, such as with a personalization. */
  public TesseraExtension(CardBuilder builder, Scenario setUp) {
    baseCards =
        new BaseCards(requireNonNull(builder, "builder is null").copy(), requireNonNull(setUp, "setUp is null"));
  }

  /**
   * Another fork on the running test's chip, for a test that needs two cards or cannot take parameters. The caller
   * closes it.
   */
  public Card fork() {
    return baseCards.fork(currentChip.get());
  }

  @Override
  public void beforeEach(ExtensionContext context) {
    if (TestCard.readerName() != null && takesCard(context)) TestCard.skip();
    context.getStore(namespace).put(TestCard.class, new TestCard(context.getUniqueId(), this::fork));
  }

  @Override
  public void afterEach(ExtensionContext context) throws Exception {
    currentChip.remove();
    TestCard card = context.getStore(namespace).remove(TestCard.class, TestCard.class);
    if (card == null) return;
    String name = context.getRequiredTestClass().getName() + "." + context.getRequiredTestMethod().getName();
    card.finish(context.getExecutionException().filter(failure -> !(failure instanceof TestAbortedException)), name);
  }

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    return TestCard.isView(parameter.getParameter().getType());
  }

  @Override
  public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
    return testCard(context).view(parameter.getParameter().getType());
  }

  @Override
  public boolean supportsTestTemplate(ExtensionContext context) {
    Method test = context.getRequiredTestMethod();
    return AnnotationSupport.isAnnotated(test, EachChip.class) || AnnotationSupport.isAnnotated(test, EachTear.class);
  }

  @Override
  public Stream<TestTemplateInvocationContext> provideTestTemplateInvocationContexts(ExtensionContext context) {
    if (TestCard.readerName() != null) return Stream.of(invocation(null, "skipped", TestCard::skip));
    Method test = context.getRequiredTestMethod();
    Optional<Scenario> scenario = AnnotationSupport.findAnnotation(test, EachTear.class)
                                      .map(each -> new ScenarioMethod(context.getRequiredTestClass(), each.value()));
    // A null stands for the builder's own profile.
    List<String> chips = AnnotationSupport.findAnnotation(test, EachChip.class)
                             .map(each -> each.value().length == 0 ? Tessera.chips() : Arrays.asList(each.value()))
                             .orElse(Collections.singletonList(null));
    return chips.stream().flatMap(chip
                                  -> scenario.isPresent()
                                         ? tears(chip, scenario.get())
                                         : Stream.of(invocation(chip, chip, () -> baseCards.fork(chip))));
  }

  private Stream<TestTemplateInvocationContext> tears(String chip, Scenario scenario) {
    String prefix = chip == null ? "" : chip + ": ";
    try (Card start = baseCards.fork(chip)) {
      // A first run says now if the scenario does not work there, so that the other chips still get their turn.
      try (Card trial = start.fork()) {
        try {
          scenario.run(trial);
        } catch (Exception | AssertionError failure) {
          trial.explain(failure);
          throw failure;
        }
      }
      return StreamSupport.stream(start.tears(scenario).spliterator(), false)
          .map(torn -> invocation(chip, prefix + torn.tear().get(), () -> torn));
    } catch (Exception | AssertionError failure) {
      return Stream.of(invocation(chip, prefix + "no tear", () -> {
        throw new AssertionError("the scenario fails with no tear: " + failure.getMessage(), failure);
      }));
    }
  }

  private TestTemplateInvocationContext invocation(String chip, String name, Supplier<Card> card) {
    return new TestTemplateInvocationContext() {
      @Override
      public String getDisplayName(int index) {
        return name;
      }

      @Override
      public List<Extension> getAdditionalExtensions() {
        return Collections.singletonList((BeforeEachCallback)context -> {
          currentChip.set(chip);
          testCard(context).use(card.get());
        });
      }
    };
  }

  /** Whether the test, or a method that runs around it, takes a {@link Card}. */
  private static boolean takesCard(ExtensionContext context) {
    List<Method> methods = new ArrayList<>(Collections.singleton(context.getRequiredTestMethod()));
    for (Class<?> type = context.getRequiredTestClass(); type != null; type = type.getEnclosingClass()) {
      methods.addAll(AnnotationSupport.findAnnotatedMethods(type, BeforeEach.class, HierarchyTraversalMode.TOP_DOWN));
      methods.addAll(AnnotationSupport.findAnnotatedMethods(type, AfterEach.class, HierarchyTraversalMode.TOP_DOWN));
    }
    return methods.stream().anyMatch(method -> Arrays.asList(method.getParameterTypes()).contains(Card.class));
  }

  private TestCard testCard(ExtensionContext context) {
    TestCard card = context.getStore(namespace).get(TestCard.class, TestCard.class);
    if (card == null) {
      throw new ExtensionConfigurationException(
          "a card is one test's, so only a test or its @BeforeEach and @AfterEach methods can take it; "
          + "to prepare the card for all tests, give TesseraExtension a setUp");
    }
    return card;
  }
}
