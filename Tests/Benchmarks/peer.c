/* Peer.java's echo, from C through libtessera. Its argument is the echo applet's CAP file. */
#include <libtessera.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { header_length = 5, payload_length = 32 };

int main(int count, char **words) {
  const char *load[] = {count == 2 ? words[1] : NULL, NULL};
  tessera_card_options options = {.size = sizeof options, .load = load};
  tessera_card *card = NULL;
  if (tessera_card_new(&options, &card) || tessera_card_expect(card, "00A40400 06 F00000000101 -> 9000")) return 1;
  uint8_t command[header_length + payload_length + 1] = {0x80, 0x01, 0x00, 0x00, payload_length, 1, 2, 3};
  static uint8_t reply[TESSERA_REPLY_MAX];
  char line[32] = "send 1";
  do {
    for (long left = strtol(line + strlen("send"), NULL, 10); left > 0; left--) {
      size_t length = 0;
      if (tessera_card_transmit(card, command, sizeof command, reply, sizeof reply, &length)) return 1;
      if (length != payload_length + 2 || memcmp(reply, command + header_length, payload_length) != 0) return 1;
    }
    if (puts("done") < 0 || fflush(stdout) != 0) return 1;
  } while (fgets(line, sizeof line, stdin));
  return 0;
}
