package tessera.junit;

import java.util.HashMap;
import java.util.Map;
import tessera.Card;
import tessera.CardBuilder;
import tessera.Scenario;
import tessera.Seeds;

/** The prepared cards of which tests get forks, one for each profile. */
final class BaseCards {
  private final CardBuilder builder;
  private final Scenario setUp;
  private final Map<String, Card> cards = new HashMap<>();

  BaseCards(CardBuilder builder, Scenario setUp) {
    this.builder = builder.traced(true);
    this.setUp = setUp;
  }

  /** It has a trace of its own. With no chip, it has the builder's profile. */
  synchronized Card fork(String chip) {
    return cards.computeIfAbsent(chip, this::build).fork();
  }

  private Card build(String chip) {
    // Any test may be the first to need the card, so its seed must not come from that test's series.
    Seeds.Series series = Seeds.series("");
    try {
      return prepare((chip == null ? builder : builder.copy().profile(chip)).build());
    } finally {
      series.close();
    }
  }

  private Card prepare(Card card) {
    try {
      setUp.run(card);
      return card;
    } catch (Exception | AssertionError failure) {
      AssertionError error = new AssertionError("the card's setUp has failed: " + failure.getMessage(), failure);
      card.explain(error);
      card.close();
      throw error;
    }
  }
}
