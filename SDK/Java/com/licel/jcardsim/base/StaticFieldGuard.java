package com.licel.jcardsim.base;

import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArraySet;
import tessera.CapFile;
import tessera.hosted.Hosted;

/**
 * Stops a test that uses an applet's static fields. It would get the JVM's own copy, and might pass for no reason.
 *
 * <p>The JVM tells nobody of such a use. So this looks at the code of the methods that are calling the simulator. One
 * may not write such a field, or read one that the applet changes.
 */
final class StaticFieldGuard {
  private static final ClassValue<Offences> OFFENCES = new ClassValue<Offences>() {
    @Override
    protected Offences computeValue(Class<?> applet) {
      return new Offences(applet);
    }
  };

  private final Set<Offences> applets = new CopyOnWriteArraySet<>();
  /** Threads may race for these two, which only moves a look. */
  private long commandCount;
  private boolean hasSuspect;

  void add(Class<?> applet) {
    applets.add(OFFENCES.get(applet));
    check();
  }

  /** A look at the stack costs as much as a hundred commands. So until a class is suspect, the looks get ever rarer. */
  void checkBeforeCommand() {
    commandCount++;
    if (hasSuspect || Long.bitCount(commandCount) == 1) check();
  }

  private void check() {
    for (StackTraceElement frame : new Throwable().getStackTrace()) {
      for (Offences applet : applets) {
        Map<String, String> fields = applet.in(frame.getClassName());
        hasSuspect |= !fields.isEmpty();
        String field = fields.get(frame.getMethodName());
        if (field != null)
          throw Hosted.onlyOnCard("The static field " + field + ", which " + frame.getMethodName() + " uses,");
      }
    }
  }

  /** Which methods outside an applet use its static fields. */
  private static final class Offences {
    private final ClassLoader loader;
    private final Set<String> cardClasses;
    private final Set<String> changedOnCard = new HashSet<>();
    private final Map<String, Map<String, String>> known = new ConcurrentHashMap<>();

    Offences(Class<?> applet) {
      loader = applet.getClassLoader();
      cardClasses = CapFile.of(applet).classNames();
      for (String name : cardClasses) {
        for (StaticUse use : StaticUse.in(name, loader)) {
          if (use.isWrite && !use.method.equals("<clinit>")) changedOnCard.add(fieldOf(use));
        }
      }
    }

    /** For each such method of a class, one of the fields. */
    Map<String, String> in(String className) {
      return known.computeIfAbsent(className, name -> {
        Map<String, String> fields = new HashMap<>();
        if (name.matches("(java|jdk|sun|org\\.junit|org\\.gradle|org\\.apache\\.maven)\\..*")) return fields;
        for (StaticUse use : StaticUse.in(name, loader)) {
          String field = fieldOf(use);
          if (use.isWrite ? cardClasses.contains(use.owner) : changedOnCard.contains(field))
            fields.put(use.method, field);
        }
        return fields;
      });
    }

    /** With the class that declares it, since code may name a field through a subclass. */
    private String fieldOf(StaticUse use) {
      String owner = use.owner;
      try {
        while (cardClasses.contains(owner)) {
          Class<?> type = Class.forName(owner, false, loader);
          if (Arrays.stream(type.getDeclaredFields()).anyMatch(field -> field.getName().equals(use.field)))
            return owner + "." + use.field;
          owner = type.getSuperclass() == null ? "" : type.getSuperclass().getName();
        }
      } catch (ClassNotFoundException | LinkageError unloadable) {
        // Then no test can use it either.
      }
      return use.owner + "." + use.field;
    }
  }
}
