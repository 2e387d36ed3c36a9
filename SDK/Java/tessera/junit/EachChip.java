package tessera.junit;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.TestTemplate;

/**
 * Runs a test once for each real chip, on a card that is built with that profile. Write it in place of {@code @Test},
 * in a class with a static {@link TesseraExtension}. Beside {@link EachTear}, the test runs for each tear on each chip.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
@TestTemplate
public @interface EachChip {
  /** The profiles. With none, they are all of {@link tessera.Tessera#chips}. */
  String[] value() default {};
}
