/**
 * Cards as {@code javax.smartcardio} shows them, so that one test can run here and on a chip. A reader answers and
 * fails as the JDK's own provider does for PC/SC.
 */
package tessera.smartcardio;
