/**
 * The part of the Java Card API that works in a test's own JVM. No card runs this code.
 *
 * <p>The jar's {@code javacard} classes are generated. One of their static methods calls its counterpart here, if it
 * has one:
 * {@code Util.getShort} calls {@code HostedUtil.getShortOnHost}. Every other method throws {@link
 * tessera.hosted.Hosted#onlyOnCard}. The cryptography is the JDK's, so a test that checks a card with it has a second
 * implementation.
 */
package tessera.hosted;
