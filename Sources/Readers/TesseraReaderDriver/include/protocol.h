/* What the reader driver and `tessera` say to each other over a Unix stream socket.
 *
 * Each frame is a length in four bytes, big-endian, and that many bytes. The driver speaks first, and gets one frame
 * back for each of its own. Its frames start with one of these requests.
 */
#ifndef TESSERA_READER_PROTOCOL_H
#define TESSERA_READER_PROTOCOL_H

enum {
  TESSERA_READER_POWER_DOWN = 0, /* The answer is empty. */
  TESSERA_READER_POWER_UP = 1,   /* Also a reset. The answer is the ATR. */
  TESSERA_READER_PRESENCE = 2,   /* The answer is one byte: whether the card is there. It changes no state. */
  TESSERA_READER_TRANSMIT = 3,   /* A command follows. The answer is the response, or empty if there is none. */
};

#endif
