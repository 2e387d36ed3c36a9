package tessera;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;

/** Runs long native work whose depth depends on its input. On a test's own stack, an overflow would end the JVM. */
final class LargeStack {
  private static final long SIZE = 32 << 20;

  private LargeStack() {}

  static <Result> Result run(Supplier<Result> work) {
    try {
      return CompletableFuture.supplyAsync(work, task -> new Thread(null, task, "Tessera", SIZE).start()).join();
    } catch (CompletionException wrapper) {
      throw Tears.unchecked(wrapper.getCause());
    }
  }
}
