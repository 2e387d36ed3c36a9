/* With -DFAULTY=1, several instructions have a fault in what they store or send. With 0, all are sound. */
#include <tessera.h>

#ifndef FAULTY
#define FAULTY 0
#endif

enum { WORK_SIZE = 64, SLOTS = 3, SLOT_SIZE = 12, NAME_SIZE = 8, PIN_SIZE = 6, PRICE = 250, FUNDS = 100000 };
enum { TAG_NOTE = 1, TAG_DOOR = 2, TAG_DAY = 3 };
enum { NOTE = 0x02, STATUS = 0x04, PUT = 0x06, GET = 0x08, GRANT = 0x0A, RENAME = 0x0C, MODE = 0x0E, BUY = 0x10 };
enum { PERSONALIZE = 0x12, LOG_IN = 0x14, DUMP = 0x16 };

/* The one record. */
typedef struct {
  uint32_t balance;
  uint8_t slots[SLOTS * SLOT_SIZE + 4], lengths[SLOTS];
  uint8_t name_and_mode[NAME_SIZE + 1], note[16], grant[2], serial_and_pin[2 + PIN_SIZE];
} card;

#define REQUIRE(condition)                                                                                             \
  if (!(condition)) return TESSERA_SW_WRONG_DATA

static tessera_status grant(card *c, const uint8_t *data, uint32_t length) {
  REQUIRE(length == 6);
  for (const uint8_t *field = data; field < data + length; field += 3) {
    REQUIRE((field[0] == TAG_DOOR || field[0] == TAG_DAY) && field[1] == 1);
    c->grant[field[0] - TAG_DOOR] = field[2];
  }
  REQUIRE(FAULTY || data[0] != data[3]);
  return TESSERA_SW_SUCCESS;
}

static tessera_status obey(card *c, uint8_t *work, const tessera_command *in, tessera_response *out) {
  const uint32_t length = in->data_length;
  uint32_t number = 0;
  switch (in->ins) {
  case NOTE:
    REQUIRE(length >= 2 && work[0] == TAG_NOTE && work[1] <= sizeof c->note && (FAULTY || work[1] == length - 2));
    memset(c->note, 0, sizeof c->note);
    memcpy(c->note, work + 2, work[1]);
    break;
  case STATUS:
    memset(work, 1, FAULTY ? 2 : 8);
    tessera_reply(out, work, 8);
    break;
  case PUT:
    REQUIRE(length >= 1 && length <= SLOT_SIZE + FAULTY);
    memset(c->slots + (size_t)in->p1 * SLOT_SIZE, 0, SLOT_SIZE);
    memcpy(c->slots + (size_t)in->p1 * SLOT_SIZE, work, c->lengths[in->p1] = (uint8_t)length);
    break;
  case GET:
    number = FAULTY && in->ne <= 2 * SLOT_SIZE && in->p1 < 2 ? in->ne : c->lengths[in->p1];
    tessera_reply(out, c->slots + (size_t)in->p1 * SLOT_SIZE, number);
    break;
  case GRANT: return grant(c, work, length);
  case RENAME:
    REQUIRE(length >= 1 && length < NAME_SIZE + FAULTY);
    memset(c->name_and_mode, 0, NAME_SIZE);
    memcpy(c->name_and_mode, work, length);
    c->name_and_mode[length] = 0;
    break;
  case MODE: tessera_reply(out, c->name_and_mode + NAME_SIZE, 1); break;
  case BUY:
    REQUIRE(length == sizeof number);
    memcpy(&number, work, sizeof number);
    REQUIRE(FAULTY ? number * PRICE <= c->balance : number <= c->balance / PRICE);
    c->balance -= number * PRICE;
    break;
  case PERSONALIZE:
    REQUIRE(length == sizeof c->serial_and_pin && c->name_and_mode[NAME_SIZE] == 0);
    memcpy(c->serial_and_pin, work, length);
    c->name_and_mode[NAME_SIZE] = 1;
    c->balance = FUNDS;
    break;
  case LOG_IN:
    REQUIRE(length == 1 + PIN_SIZE && work[0] == PIN_SIZE);
    return memcmp(work + 1, c->serial_and_pin + 2, PIN_SIZE) ? TESSERA_SW_TRIES_LEFT(2) : TESSERA_SW_SUCCESS;
  case DUMP: tessera_reply(out, c->serial_and_pin, FAULTY && in->ne > 2 ? sizeof c->serial_and_pin : 2); break;
  default: return TESSERA_SW_INSTRUCTION_NOT_SUPPORTED;
  }
  return TESSERA_SW_SUCCESS;
}

static tessera_status process(const tessera_instance *self, const tessera_command *in, tessera_response *out) {
  if (tessera_is_selecting(in)) return TESSERA_SW_SUCCESS;
  REQUIRE(in->base_class == 0x80 && in->p1 < (in->ins == PUT || in->ins == GET ? SLOTS : 1) && in->p2 == 0);
  REQUIRE(in->data_length <= WORK_SIZE);
  uint8_t *work = self->host->transient(self, TESSERA_CLEAR_ON_DESELECT);
  if (in->data_length > 0) memcpy(work, in->data, in->data_length);
  card old = {0}, now;
  (void)tessera_load(self, "card", &old, sizeof old);
  memcpy(&now, &old, sizeof now);
  const tessera_status status = obey(&now, work, in, out);
  /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison, cert-exp42-c, cert-flp37-c): one is a copy of the other. */
  if (status != TESSERA_SW_SUCCESS || memcmp(&now, &old, sizeof now) == 0) return status;
  return tessera_status_of(tessera_store(self, "card", &now, sizeof now));
}

const tessera_plugin *tessera_plugin_entry(uint32_t host_abi_version) {
  static const tessera_module module = {.size = sizeof module,
                                        .name = "data",
                                        .aid = "F00000000D01",
                                        .clear_on_deselect_size = WORK_SIZE,
                                        .process = process};
  static const tessera_module *const modules[] = {&module};
  static const tessera_plugin plugin = {.size = sizeof plugin,
                                        .abi_version = TESSERA_ABI_VERSION,
                                        .name = "Data",
                                        .version = "1.0.0",
                                        .package_aid = "F00000000D",
                                        .modules = modules,
                                        .module_count = 1};
  return host_abi_version >= TESSERA_ABI_VERSION ? &plugin : NULL;
}
