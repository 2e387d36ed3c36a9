import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Parameter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/**
 * Writes the source of the Java Card API as tessera.jar has it. The package {@code tessera.hosted} says how it behaves.
 *
 * <p>Its arguments are the jar of {@code tessera api}, and the folder to write. That jar and the compiled package must
 * be on the class path. The jar's own classes would not do, since the JVM cannot run their methods or say why.
 */
public final class HostedAPI {
  /**
   * Java Card 3.2 has added these as abstract. Here they are not, so that a subclass for an earlier version compiles.
   */
  private static final List<String> LATE_METHODS =
      Arrays.asList(".doIntermediateMessageDigest(", ".KeyAgreement.init(javacard.security.PrivateKey,");

  private HostedAPI() {}

  public static void main(String[] arguments) throws IOException, ReflectiveOperationException {
    try (ZipFile jar = new ZipFile(arguments[0])) {
      for (ZipEntry entry : Collections.list(jar.entries())) {
        String path = entry.getName().replaceAll("\\.class$", "");
        Class<?> type = Class.forName(path.replace('/', '.'));
        // AID has a source of its own.
        if (type.isMemberClass() || type.isAnnotation() || path.equals("javacard/framework/AID")) continue;
        Path file = Paths.get(arguments[1], path + ".java");
        Files.createDirectories(file.getParent());
        Files.write(file, ("package " + type.getPackage().getName() + ";\n\n" + source(type)).getBytes(UTF_8));
      }
    }
  }

  private static String source(Class<?> type) throws ReflectiveOperationException {
    StringBuilder body = new StringBuilder();
    for (Field field : sorted(type.getDeclaredFields())) {
      String value = field.getType().isPrimitive() ? String.valueOf(field.get(null)) : "null";
      body.append("public static final " + name(field.getType()) + " " + field.getName() + " = " + value + ";\n");
    }
    if (keepsReason(type)) {
      body.append("private short reason;\n");
      body.append("public String getMessage() { return String.format(\"reason %04X\", reason); }\n");
    }
    if (!type.isInterface() && !hasReason(type) &&
        Arrays.stream(type.getDeclaredConstructors()).noneMatch(each -> each.getParameterCount() == 0)) {
      // Its subclasses in the API call this one.
      body.append(type.getSimpleName() + "() {}\n");
    }
    for (Constructor<?> constructor : sorted(type.getDeclaredConstructors()))
      body.append(modifiers(constructor) + type.getSimpleName() + parameters(constructor) + " { " + body(constructor) +
                  "}\n");
    for (Method method : methods(type)) {
      String modifiers =
          Modifier.isAbstract(type.getModifiers()) ? modifiers(method) : modifiers(method).replace("abstract ", "");
      body.append(modifiers + name(method.getReturnType()) + " " + method.getName() + parameters(method));
      body.append(modifiers.contains("abstract") ? ";\n" : " { " + body(method) + " }\n");
    }
    for (Class<?> nested : sorted(type.getDeclaredClasses()))
      body.append(source(nested));
    return heading(type) + " {\n" + body.toString().replaceAll("(?m)^", "  ") + "}\n";
  }

  /** Its own, and for a concrete class the abstract ones that the API's jar lets it inherit. */
  private static Method[] methods(Class<?> type) {
    Stream<Method> inherited =
        Arrays.stream(type.getMethods())
            .filter(each -> Modifier.isAbstract(each.getModifiers()) && !Modifier.isAbstract(type.getModifiers()));
    return sorted(Stream.concat(Arrays.stream(type.getDeclaredMethods()).filter(each -> !each.isBridge()), inherited)
                      .toArray(Method[] ::new));
  }

  private static String heading(Class<?> type) {
    String interfaces = Arrays.stream(type.getInterfaces()).map(HostedAPI::name).collect(joining(", "));
    if (type.isInterface())
      return "public interface " + type.getSimpleName() + (interfaces.isEmpty() ? "" : " extends " + interfaces);
    return Modifier.toString(type.getModifiers()) + " class " + type.getSimpleName() + " extends " +
        name(type.getSuperclass()) + (interfaces.isEmpty() ? "" : " implements " + interfaces);
  }

  private static String body(Constructor<?> constructor) {
    Class<?> type = constructor.getDeclaringClass();
    if (keepsReason(type)) return "this.reason = " + arguments(constructor) + "; ";
    if (hasReason(type))
      return "super(" + (constructor.getParameterCount() == 0 ? "(short)0" : arguments(constructor)) + "); ";
    if (Throwable.class.isAssignableFrom(type)) return "";
    return counterpart(type) != null ? "" : refusal("new " + name(type)) + " ";
  }

  private static String body(Method method) {
    Class<?> type = method.getDeclaringClass();
    if (hasReason(type) && method.getName().equals("throwIt"))
      return "throw new " + name(type) + "(" + arguments(method) + ");";
    if (keepsReason(type))
      return method.getName().equals("getReason") ? "return reason;" : "this.reason = " + arguments(method) + ";";
    Class<?> hosted = counterpart(type);
    for (Method other : hosted == null ? new Method[0] : hosted.getDeclaredMethods()) {
      if (other.getName().equals(method.getName() + "OnHost") &&
          Arrays.equals(other.getParameterTypes(), method.getParameterTypes())) {
        return "return " + name(hosted) + "." + other.getName() + "(" + arguments(method) + ");";
      }
    }
    return refusal(name(type) + "." + method.getName());
  }

  private static String refusal(String subject) {
    return "throw tessera.hosted.Hosted.onlyOnCard(\"" + subject + "\");";
  }

  /** Null if it has none. */
  private static Class<?> counterpart(Class<?> type) {
    try {
      return Class.forName("tessera.hosted.Hosted" + type.getSimpleName());
    } catch (ClassNotFoundException none) {
      return null;
    }
  }

  /** Whether it is an exception with a reason code. */
  private static boolean hasReason(Class<?> type) {
    return Arrays.stream(type.getMethods()).anyMatch(method -> method.getName().equals("getReason"));
  }

  private static boolean keepsReason(Class<?> type) {
    return hasReason(type) && !hasReason(type.getSuperclass());
  }

  private static String modifiers(Executable member) {
    boolean isLate = LATE_METHODS.stream().anyMatch(member.toString()::contains);
    return Modifier.toString(member.getModifiers() & ~Modifier.NATIVE & ~(isLate ? Modifier.ABSTRACT : 0)) + " ";
  }

  /** With their parentheses, and what it throws. */
  private static String parameters(Executable member) {
    String list = Arrays.stream(member.getParameters())
                      .map(each -> name(each.getType()) + " " + each.getName())
                      .collect(joining(", "));
    return "(" + list + ")" +
        Arrays.stream(member.getExceptionTypes()).map(each -> " throws " + name(each)).collect(joining());
  }

  private static String arguments(Executable member) {
    return Arrays.stream(member.getParameters()).map(Parameter::getName).collect(joining(", "));
  }

  private static String name(Class<?> type) {
    return type.getCanonicalName();
  }

  /** Reflection has no order of its own, and the same input must give the same jar. */
  private static <Member> Member[] sorted(Member[] members) {
    Arrays.sort(members, Comparator.comparing(Object::toString));
    return members;
  }
}
