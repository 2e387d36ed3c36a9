package tessera.junit;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import tessera.Card;
import tessera.Scenario;

/** The method that an {@link EachTear} names. */
final class ScenarioMethod implements Scenario {
  private final Method method;

  /** It may also be in a superclass, or in a class around the test's. */
  ScenarioMethod(Class<?> testClass, String name) {
    method = find(testClass, name);
    method.setAccessible(true);
  }

  @Override
  public void run(Card card) throws Exception {
    try {
      method.invoke(null, TestCard.view(card, method.getParameterTypes()[0]));
    } catch (InvocationTargetException wrapper) {
      if (wrapper.getCause() instanceof Error) throw(Error) wrapper.getCause();
      throw wrapper.getCause() instanceof Exception ? (Exception)wrapper.getCause() : wrapper;
    }
  }

  private static Method find(Class<?> testClass, String name) {
    for (Class<?> outer = testClass; outer != null; outer = outer.getEnclosingClass()) {
      for (Class<?> type = outer; type != null; type = type.getSuperclass()) {
        for (Method method : type.getDeclaredMethods()) {
          boolean takesCard = method.getParameterCount() == 1 && TestCard.isView(method.getParameterTypes()[0]);
          if (method.getName().equals(name) && Modifier.isStatic(method.getModifiers()) && takesCard) return method;
        }
      }
    }
    throw new ExtensionConfigurationException(
        "@EachTear needs a static method " + name + " in " + testClass.getName() +
        ", whose one parameter is a tessera.Card, a CardTerminal or a CardChannel");
  }
}
