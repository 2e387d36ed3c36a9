/* Calls each function of libtessera, rightly and wrongly. The C template's applet is linked in, and its product is the
 * argument. It prints what failed, and then the exit status is 1. */
#include <libtessera.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tessera.h>

#define AID "F00000000101"
#define LOG_IN "00A4040006" AID " -> 9000\n002000800431323334 -> 9000\n"
#define CHECK(condition) check((condition), __LINE__, #condition)
#define WORKS(call) gives((call), NULL, __LINE__)
#define FAILS(call, code) gives((call), (code), __LINE__)

static void check(bool holds, int line, const char *what) {
  if (holds) return;
  printf("line %d: %s\n", line, what);
  exit(1);
}

static void gives(const tessera_error *error, const char *code, int line) {
  check(code ? error && strcmp(error->code, code) == 0 && error->message[0] : !error, line,
        error ? error->message : "no error");
}

static bool add_five(tessera_card *card, void *runs) {
  ++*(int *)runs;
  return !tessera_card_expect(card, LOG_IN "80010000010502 -> 0005 9000");
}

static bool fail(tessera_card *card, void *context) {
  (void)context;
  return !tessera_card_expect(card, "80CA0000 -> 1234");
}

static bool reenter(tessera_card *card, void *tears) {
  tessera_card *torn = NULL;
  FAILS(tessera_tears_next(*(tessera_tears **)tears, &torn, NULL), "invalidInput");
  WORKS(tessera_tears_free(*(tessera_tears **)tears));
  WORKS(tessera_card_free(card));
  return false;
}

static void test_commands(tessera_card *card) {
  const uint8_t get[] = {0x80, 0xCA, 0, 0, 4};
  uint8_t reply[6];
  size_t length = 0;
  tessera_snapshot *before = NULL;
  WORKS(tessera_card_snapshot(card, &before));
  WORKS(tessera_card_expect(card, LOG_IN "80010000010702 -> 0007 9000"));
  WORKS(tessera_card_transmit(card, get, sizeof get, reply, sizeof reply, &length));
  CHECK(length == 6 && memcmp(reply, "\x00\x01\x00\x07\x90\x00", 6) == 0);
  FAILS(tessera_card_transmit(card, get, sizeof get, reply, 5, &length), "invalidInput");
  CHECK(length == 6);

  const tessera_value count = {.kind = TESSERA_VALUE_SIGNED, .number = 0x1234};
  tessera_value value;
  WORKS(tessera_card_call(card, AID, "set_count", &count, 1, NULL));
  WORKS(tessera_card_record(card, AID, "count", &value));
  CHECK(value.kind == TESSERA_VALUE_BYTES && value.length == 2 && memcmp(value.bytes, "\x12\x34", 2) == 0);

  WORKS(tessera_card_cut_power(card, 1, true));
  FAILS(tessera_card_expect(card, "002000800431323334 -> 9000"), "expectationFailed");
  WORKS(tessera_card_inject(card, "lose reply", "80CA"));
  FAILS(tessera_card_transmit(card, get, sizeof get, reply, sizeof reply, &length), "noAnswer");
  WORKS(tessera_card_reset(card));
  WORKS(tessera_card_restore(card, before));
  WORKS(tessera_card_record(card, AID, "count", &value));
  CHECK(value.kind == TESSERA_VALUE_NOTHING);
  WORKS(tessera_snapshot_free(before));

  const char *text = NULL;
  WORKS(tessera_card_text(card, TESSERA_TEXT_TRACE, &text));
  CHECK(strstr(text, "VERIFY") != NULL);
}

static void test_tears(tessera_card *card) {
  int runs = 0;
  int counted = 0;
  tessera_tears *tears = NULL;
  tessera_card *torn = NULL;
  const char *description = NULL;
  WORKS(tessera_tears_new(card, add_five, &runs, &tears));
  for (WORKS(tessera_tears_next(tears, &torn, &description)); torn;
       WORKS(tessera_tears_next(tears, &torn, &description))) {
    CHECK(strstr(description, "of 5") != NULL);
    WORKS(tessera_card_expect(torn, "00A4040006" AID " -> 9000"));
    if (!tessera_card_expect(torn, "80CA000004 -> 0001 0005 9000")) {
      counted++;
    } else {
      WORKS(tessera_card_expect(torn, "80CA000004 -> 0000 0000 9000"));
    }
    WORKS(tessera_card_free(torn));
  }
  /* VERIFY writes twice, and the transaction three times. Only the cut after its commit keeps the amount. */
  CHECK(runs == 11 && counted == 1);
  WORKS(tessera_tears_free(tears));

  WORKS(tessera_tears_new(card, fail, NULL, &tears));
  FAILS(tessera_tears_next(tears, &torn, NULL), "scenarioFailed");
  WORKS(tessera_tears_free(tears));
  WORKS(tessera_tears_new(card, reenter, (void *)&tears, &tears));
  FAILS(tessera_tears_next(tears, &torn, NULL), "scenarioFailed");
}

static void test_stale_handles(tessera_card *card) {
  tessera_card *freed = NULL;
  tessera_snapshot *snapshot = NULL;
  WORKS(tessera_card_fork(card, NULL, &freed));
  WORKS(tessera_card_free(freed));
  FAILS(tessera_card_free(freed), "staleHandle");
  WORKS(tessera_card_snapshot(card, &snapshot));
  tessera_card *const wrong[] = {NULL, freed, (tessera_card *)snapshot, (tessera_card *)&freed};
  for (size_t i = 0; i < sizeof wrong / sizeof wrong[0]; i++) {
    FAILS(tessera_card_reset(wrong[i]), "staleHandle");
    FAILS(tessera_card_restore(wrong[i], snapshot), "staleHandle");
  }
  FAILS(tessera_card_restore(card, (tessera_snapshot *)card), "staleHandle");
  WORKS(tessera_snapshot_free(snapshot));
  WORKS(tessera_card_free(NULL));
}

static void test_wrong_arguments(tessera_card *card) {
  uint8_t byte = 0;
  size_t length = 0;
  const char *text = NULL;
  tessera_card *made = NULL;
  tessera_value value = {.kind = TESSERA_VALUE_BYTES, .length = 4};
  tessera_card_info info = {.size = 4};
  const tessera_card_options wrong[] = {
      {.size = 0},
      {.size = sizeof wrong[0], .flags = 1U << 31},
      {.size = sizeof wrong[0], .seed = 1},
      {.size = sizeof wrong[0], .uid = "0102"},
      {.size = sizeof wrong[0], .atr = "3B"},
      {.size = sizeof wrong[0], .variables = (const char *[]){"\xFF", NULL}},
  };
  for (size_t i = 0; i < sizeof wrong / sizeof wrong[0]; i++)
    CHECK(tessera_card_new(&wrong[i], &made) && !made);
  FAILS(tessera_card_new(NULL, NULL), "invalidInput");
  FAILS(tessera_card_load(card, NULL, NULL), "invalidInput");
  FAILS(tessera_card_fork(card, NULL, NULL), "invalidInput");
  FAILS(tessera_card_create_image(card, NULL), "invalidInput");
  FAILS(tessera_card_describe(card, NULL), "invalidInput");
  FAILS(tessera_card_describe(card, &info), "invalidInput");
  FAILS(tessera_card_transmit(card, NULL, 4, &byte, 1, &length), "invalidInput");
  FAILS(tessera_card_transmit(card, &byte, SIZE_MAX, &byte, 1, &length), "invalidInput");
  FAILS(tessera_card_transmit(card, &byte, 1, NULL, 9, &length), "invalidInput");
  FAILS(tessera_card_transmit(card, &byte, 1, &byte, 1, NULL), "invalidInput");
  FAILS(tessera_card_expect(card, NULL), "invalidInput");
  FAILS(tessera_card_inject(card, "melt", NULL), "invalidInput");
  FAILS(tessera_card_snapshot(card, NULL), "invalidInput");
  FAILS(tessera_tears_new(card, NULL, NULL, NULL), "invalidInput");
  FAILS(tessera_card_call(card, AID, "set_count", &value, 1, NULL), "invalidInput");
  FAILS(tessera_card_call(card, AID, "set_count", &value, SIZE_MAX, NULL), "invalidInput");
  FAILS(tessera_card_record(card, AID, NULL, &value), "invalidInput");
  FAILS(tessera_card_field(card, NULL, "a", &value), "invalidInput");
  FAILS(tessera_card_write_trace(card, NULL, false), "invalidInput");
  FAILS(tessera_card_text(card, 99, &text), "invalidInput");
  WORKS(tessera_card_cut_power(card, UINT32_MAX, true));
}

#ifndef FROZEN_HEADERS
/* A binding that does not read the header may pass any byte for true. */
static void test_flags(tessera_card *original) {
  typedef const tessera_error *(*setter)(tessera_card *, uint8_t);
  volatile setter set_contactless = (setter)(void (*)(void))tessera_card_set_contactless;
  volatile setter set_present = (setter)(void (*)(void))tessera_card_set_present;
  for (int byte = 0; byte <= UINT8_MAX; byte++) {
    tessera_card *card = NULL;
    tessera_card_info info = {.size = sizeof info};
    WORKS(tessera_card_fork(original, NULL, &card));
    WORKS(set_contactless(card, (uint8_t)byte));
    WORKS(set_present(card, (uint8_t)byte));
    WORKS(tessera_card_describe(card, &info));
    CHECK(info.is_contactless == (byte != 0) && info.is_present == (byte != 0));
    WORKS(tessera_card_free(card));
  }
}

/* The linked applet is native, so it gets no estimate and has no hazards. The card manager gets one. */
static void test_chips(tessera_card *untimed, const char *product) {
  const char *text = NULL;
  tessera_card *card = NULL;
  tessera_stopwatch *stopwatch = NULL;
  tessera_estimate last = {.size = sizeof last};
  tessera_estimate sum = {.size = sizeof sum};
  tessera_hazard hazard = {.size = sizeof hazard, .kind = ""};
  WORKS(tessera_chip_names(&text));
  CHECK(strstr(text, "jcop4-j3r180\n") != NULL);
  FAILS(tessera_card_start_timing(untimed), "noEstimate");
  FAILS(tessera_card_estimate(untimed, &last), "noEstimate");
  FAILS(tessera_stopwatch_new(untimed, &stopwatch), "noEstimate");
  FAILS(tessera_card_expect(untimed, "00A40400 within 1 s"), "noEstimate");

  const tessera_card_options options = {.size = sizeof options,
                                        .flags = TESSERA_CARD_TIMED,
                                        .profile = "jcop4-j3r180",
                                        .load = (const char *[]){product, NULL},
                                        .entry = tessera_plugin_entry};
  WORKS(tessera_card_new(&options, &card));
  WORKS(tessera_card_expect(card, "00A4040000"));
  WORKS(tessera_card_estimate(card, &last));
  CHECK(last.link > 0 && last.total == last.bytecodes + last.api + last.writes + last.link);
  CHECK(strstr(last.description, "estimate") && strcmp(last.unmeasured, "the security domain\n") == 0);
  WORKS(tessera_stopwatch_new(card, &stopwatch));
  WORKS(tessera_card_expect(card, "00A4040000 within 1 s \n 00A4040000"));
  WORKS(tessera_stopwatch_read(stopwatch, &sum));
  CHECK(llabs(sum.total - 2 * last.total) <= 4);
  WORKS(tessera_stopwatch_expect(stopwatch, UINT64_MAX, &text));
  CHECK(strstr(text, "no measurement of the security domain") != NULL);
  FAILS(tessera_stopwatch_expect(stopwatch, (uint64_t)last.total, NULL), "expectationFailed");
  WORKS(tessera_card_expect(card, LOG_IN));
  FAILS(tessera_card_estimate(card, &last), "noEstimate");
  FAILS(tessera_stopwatch_expect(stopwatch, UINT64_MAX, NULL), "noEstimate");
  WORKS(tessera_card_hazard(card, SIZE_MAX, &hazard));
  CHECK(!hazard.kind);

  hazard.size = 4;
  FAILS(tessera_card_hazard(card, 0, &hazard), "invalidInput");
  FAILS(tessera_card_hazard(card, 0, NULL), "invalidInput");
  FAILS(tessera_card_estimate(card, NULL), "invalidInput");
  FAILS(tessera_stopwatch_new(card, NULL), "invalidInput");
  FAILS(tessera_stopwatch_read(stopwatch, NULL), "invalidInput");
  FAILS(tessera_chip_names(NULL), "invalidInput");
  WORKS(tessera_card_free(card));
  WORKS(tessera_stopwatch_free(stopwatch));
  FAILS(tessera_stopwatch_read(stopwatch, &sum), "staleHandle");
}

/* Its time limit has passed before it starts. The tests of the Python package read real findings. */
static void test_check(void) {
  tessera_check *checking = NULL;
  tessera_card *card = NULL;
  tessera_finding finding = {.size = sizeof finding};
  tessera_check_options options = {.size = sizeof options, .load = "badge", .time = 1};
  const char *text = NULL;
  uint32_t verdict = TESSERA_VERDICT_PASSED;
  WORKS(tessera_check_new(&options, &checking));
  FAILS(tessera_check_text(checking, TESSERA_CHECK_REPORT, &text), "invalidInput");
  WORKS(tessera_check_scenario(checking, &card));
  WORKS(tessera_card_expect(card, "00A4040005A000000308"));
  WORKS(tessera_card_free(card));
  WORKS(tessera_check_run(checking, &verdict));
  CHECK(verdict == TESSERA_VERDICT_INCOMPLETE);
  WORKS(tessera_check_text(checking, TESSERA_CHECK_JSON, &text));
  CHECK(strstr(text, "no room for scenario-1") != NULL);
  WORKS(tessera_check_finding(checking, SIZE_MAX, &finding));
  CHECK(!finding.kind);

  FAILS(tessera_check_finding(checking, 0, NULL), "invalidInput");
  FAILS(tessera_check_text(checking, 99, &text), "invalidInput");
  FAILS(tessera_check_run(checking, NULL), "invalidInput");
  FAILS(tessera_check_scenario(checking, NULL), "invalidInput");
  WORKS(tessera_check_free(checking));
  FAILS(tessera_check_run(checking, &verdict), "staleHandle");
  FAILS(tessera_check_new(NULL, &checking), "invalidInput");
  options.deadline = INT64_MAX;
  FAILS(tessera_check_new(&options, &checking), "invalidInput");
  options = (tessera_check_options){.size = sizeof options, .load = "badge", .flags = TESSERA_CARD_TIMED};
  FAILS(tessera_check_new(&options, &checking), "invalidInput");
  options = (tessera_check_options){.size = sizeof options};
  FAILS(tessera_check_new(&options, &checking), "invalidInput");
}
#endif

int main(int count, char **arguments) {
  CHECK(count == 2);
  const tessera_card_options options = {
      .size = sizeof options,
      .flags = TESSERA_CARD_SEEDED | TESSERA_CARD_TRACED,
      .seed = 7,
      .profile = "strict",
      .uid = "01020304",
      .load = (const char *[]){arguments[1], "badge", NULL},
      .entry = tessera_plugin_entry,
  };
  tessera_card *card = NULL;
  WORKS(tessera_card_new(&options, &card));
  tessera_card_info info = {.size = sizeof info};
#ifndef FROZEN_HEADERS
  WORKS(tessera_card_advance_time(card, UINT64_MAX));
  WORKS(tessera_card_describe(card, &info));
  CHECK(info.uptime == INT64_MAX);
  test_chips(card, arguments[1]);
  test_check();
  test_flags(card);
  FAILS(tessera_card_set_field(card, AID, "a", NULL), "invalidInput");
  FAILS(tessera_card_delete(card, "F0000000FFFF"), "noSuchInstance");
  const char *lines = NULL;
  FAILS(tessera_convert_class("a.B", NULL, NULL, ".", &lines), "invalidInput");
  const char *script = NULL;
  WORKS(tessera_card_text(card, TESSERA_TEXT_SCRIPT, &script));
  CHECK(strstr(script, "seed 7\nadvance 9223372036854775807 us\n") != NULL);
#endif
  WORKS(tessera_card_describe(card, &info));
  CHECK(info.seed == 7 && info.uid_length == 4 && info.uid[3] == 4 && info.protocols == 1U << 1 && info.is_present);

  test_commands(card);
  test_tears(card);
  test_stale_handles(card);
  test_wrong_arguments(card);
  WORKS(tessera_card_free(card));
  printf("held by Tessera %s\n", tessera_version());
  return 0;
}
