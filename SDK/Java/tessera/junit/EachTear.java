package tessera.junit;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.TestTemplate;

/**
 * Runs a test once for each place at which the power can fail in a scenario. Each run gets the card as that cut has
 * left it. Write it in place of {@code @Test}, in a class with a static {@link TesseraExtension}.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
@TestTemplate
public @interface EachTear {
  /** The scenario: the name of a static method of the test class, which takes a card as a test does. */
  String value();
}
