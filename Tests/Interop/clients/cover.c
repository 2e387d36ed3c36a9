/* Pays once from the purse, on a fork, and prints what was counted. The arguments are the CAP file and a tracefile to
 * write. */
#include <libtessera.h>
#include <stdio.h>
#include <stdlib.h>

static void must(const tessera_error *error) {
  if (!error) return;
  puts(error->message);
  exit(1);
}

int main(int count, char **arguments) {
  if (count != 3) return 2;
  tessera_card_options options = {.size = sizeof options, .load = (const char *[]){arguments[1], NULL}};
  tessera_card *card = NULL;
  tessera_card *fork = NULL;
  const char *text = NULL;
  must(tessera_coverage_new(&options.coverage));
  must(tessera_card_new(&options, &card));
  must(tessera_card_fork(card, NULL, &fork));
  must(tessera_card_expect(fork, "00A4040006F0000000300100 -> 9000\n8001000002000504 -> 005F 0001 9000"));
  must(tessera_card_free(fork));
  must(tessera_coverage_write(options.coverage, arguments[2], NULL));
  must(tessera_coverage_text(options.coverage, TESSERA_COVERAGE_SUMMARY, NULL, &text));
  printf("%s", text);
  must(tessera_coverage_text(options.coverage, TESSERA_COVERAGE_USAGE, NULL, &text));
  printf("%s", text);
  must(tessera_coverage_free(options.coverage));
  must(tessera_card_expect(card, "00A4040006F0000000300100 -> 9000"));
  must(tessera_card_free(card));
  /* A coverage that has been freed is refused. */
  return tessera_card_new(&options, &card) ? 0 : 1;
}
