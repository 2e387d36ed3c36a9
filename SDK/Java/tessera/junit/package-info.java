/** The extension for JUnit 5. Only this package needs JUnit on the class path. */
package tessera.junit;
