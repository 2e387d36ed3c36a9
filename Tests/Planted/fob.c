/* A key fob. A reader and the fob prove a shared AES key to each other, and the holder gives a PIN.
 * Reading a record needs the PIN. Changing one needs the reader too. */
#include <tessera.h>

enum {
  NONE,
  TRY_SPENT_LATE,
  PIN_PREFIX,
  HALF_MAC,
  CHALLENGE_IS_ENOUGH,
  APPEND_TORN,
  OFFSET_UNDERFLOWS,
  ERASE_WITH_EITHER,
  KEY_IS_PUBLIC
};
#ifndef FAULT
#define FAULT NONE
#endif

enum { KEY_SIZE = 16, MAC_SIZE = 16, NONCE_SIZE = 8, SERIAL_SIZE = 4, PIN_MIN = 4, PIN_MAX = 8, PIN_TRIES = 3 };
enum { RECORD_MAX = 32, RECORDS = 6, SW_FAILED = 0x6300, SW_WRONG_OFFSET = 0x6B00 };
enum { IDLE, CHALLENGED, AUTHENTICATED };

/* The fob's own objects. The public ones come first. */
enum { SERIAL, COUNT, PUBLIC_OBJECTS, KEY = PUBLIC_OBJECTS, PIN };
static const char *const objects[] = {"serial", "count", "key", "pin"};
static const char *const records[RECORDS] = {"r1", "r2", "r3", "r4", "r5", "r6"};

typedef struct {
  uint8_t stage, has_pin, challenge[NONCE_SIZE];
} session;

typedef struct {
  uint8_t tries, length, digits[PIN_MAX];
} pin;

/* What each handler is given. */
typedef struct {
  const tessera_instance *self;
  const tessera_command *in;
  tessera_response *out;
  session *session;
} call;

#define REQUIRE(condition, status)                                                                                     \
  do {                                                                                                                 \
    if (!(condition)) return (status);                                                                                 \
  } while (0)
#define TRY(step)                                                                                                      \
  do {                                                                                                                 \
    const tessera_result r_ = (step);                                                                                  \
    if (r_ != TESSERA_OK) return tessera_status_of(r_);                                                                \
  } while (0)
#define DENIED TESSERA_SW_SECURITY_STATUS_NOT_SATISFIED

static bool is_pin_length(uint32_t length) {
  return length >= PIN_MIN && length <= PIN_MAX;
}

static bool may_write(const call *c) {
  return c->session->stage == AUTHENTICATED && c->session->has_pin;
}

static tessera_result store_pin(const call *c, const uint8_t *digits, uint32_t length) {
  pin fresh = {.tries = PIN_TRIES, .length = (uint8_t)length};
  memcpy(fresh.digits, digits, length);
  return tessera_store(c->self, objects[PIN], &fresh, sizeof fresh);
}

static tessera_result store_tries(const call *c, uint8_t tries) {
  return c->self->host->record_write(c->self, objects[PIN], 0, &tries, 1, TESSERA_WRITE_NO_ROLLBACK);
}

/* The CMAC of who speaks, the other side's nonce and the speaker's own. */
static tessera_result prove(const call *c, uint8_t who, const uint8_t *other, const uint8_t *own, uint8_t *mac) {
  uint8_t key[KEY_SIZE], message[1 + 2 * NONCE_SIZE] = {who};
  const tessera_result result = tessera_load(c->self, objects[KEY], key, sizeof key);
  if (result != TESSERA_OK) return result;
  memcpy(message + 1, other, NONCE_SIZE);
  memcpy(message + 1 + NONCE_SIZE, own, NONCE_SIZE);
  tessera_crypto request =
      tessera_crypto_request(TESSERA_MAC, TESSERA_AES_CMAC, key, sizeof key, message, sizeof message);
  return tessera_crypto_run(c->self, &request, mac, MAC_SIZE);
}

/* Done once, in the factory. Data: the serial number, the key, the PIN. */
static tessera_status personalize(const call *c) {
  const uint32_t fixed = SERIAL_SIZE + KEY_SIZE;
  const uint8_t count = 0;
  uint32_t length;
  REQUIRE(c->self->host->record_length(c->self, objects[KEY], &length) == TESSERA_E_NOT_FOUND,
          TESSERA_SW_CONDITIONS_NOT_SATISFIED);
  REQUIRE(c->in->data_length > fixed && is_pin_length(c->in->data_length - fixed), TESSERA_SW_WRONG_LENGTH);
  TRY(c->self->host->begin(c->self));
  tessera_result result = tessera_store(c->self, objects[SERIAL], c->in->data, SERIAL_SIZE);
  if (result == TESSERA_OK) result = tessera_store(c->self, objects[KEY], c->in->data + SERIAL_SIZE, KEY_SIZE);
  if (result == TESSERA_OK) result = tessera_store(c->self, objects[COUNT], &count, 1);
  if (result == TESSERA_OK) result = store_pin(c, c->in->data + fixed, c->in->data_length - fixed);
  return tessera_status_of(tessera_finish(c->self, result));
}

static tessera_status get_challenge(const call *c) {
  REQUIRE(c->in->data_length == 0, TESSERA_SW_WRONG_LENGTH);
  c->session->stage = IDLE;
  TRY(c->self->host->random(c->self, c->session->challenge, NONCE_SIZE));
  c->session->stage = CHALLENGED;
  tessera_reply(c->out, c->session->challenge, NONCE_SIZE);
  return TESSERA_SW_SUCCESS;
}

/* Data: the reader's nonce and proof. Reply: the fob's proof. A challenge is good for one attempt. */
static tessera_status authenticate(const call *c) {
  const bool is_challenged = c->session->stage == CHALLENGED;
  c->session->stage = IDLE;
  REQUIRE(is_challenged, TESSERA_SW_CONDITIONS_NOT_SATISFIED);
  REQUIRE(c->in->data_length == NONCE_SIZE + MAC_SIZE, TESSERA_SW_WRONG_LENGTH);
  const uint8_t *nonce = c->in->data, *proof = nonce + NONCE_SIZE;
  uint8_t mac[MAC_SIZE];
  TRY(prove(c, 'R', c->session->challenge, nonce, mac));
  REQUIRE(tessera_equal(c->self, proof, mac, FAULT == HALF_MAC ? sizeof proof : sizeof mac), SW_FAILED);
  TRY(prove(c, 'F', nonce, c->session->challenge, mac));
  c->session->stage = AUTHENTICATED;
  tessera_reply(c->out, mac, sizeof mac);
  return TESSERA_SW_SUCCESS;
}

/* The try is spent before the comparison, so cutting the power gains nothing. */
static tessera_status check_pin(const call *c, const uint8_t *digits, uint32_t length) {
  pin stored;
  uint8_t given[PIN_MAX] = {0};
  c->session->has_pin = false;
  REQUIRE(is_pin_length(length), TESSERA_SW_WRONG_LENGTH);
  TRY(tessera_load(c->self, objects[PIN], &stored, sizeof stored));
  REQUIRE(stored.tries > 0, TESSERA_SW_AUTHENTICATION_BLOCKED);
  const uint8_t left = (uint8_t)(stored.tries - 1);
  if (FAULT != TRY_SPENT_LATE) TRY(store_tries(c, left));
  memcpy(given, digits, length);
  const bool is_right = FAULT == PIN_PREFIX
                            ? tessera_equal(c->self, given, stored.digits, length)
                            : tessera_equal(c->self, given, stored.digits, PIN_MAX) && length == stored.length;
  if (FAULT == TRY_SPENT_LATE && !is_right) TRY(store_tries(c, left));
  REQUIRE(is_right, TESSERA_SW_TRIES_LEFT(left));
  TRY(store_tries(c, PIN_TRIES));
  c->session->has_pin = true;
  return TESSERA_SW_SUCCESS;
}

/* With no data, it only reports. */
static tessera_status verify(const call *c) {
  if (c->in->data_length > 0) return check_pin(c, c->in->data, c->in->data_length);
  uint8_t tries;
  TRY(tessera_load(c->self, objects[PIN], &tries, 1));
  REQUIRE(tries > 0, TESSERA_SW_AUTHENTICATION_BLOCKED);
  return c->session->has_pin ? TESSERA_SW_SUCCESS : TESSERA_SW_TRIES_LEFT(tries);
}

/* Data: the old PIN's length, the old PIN, the new PIN. */
static tessera_status change_pin(const call *c) {
  REQUIRE(c->in->data_length > 0 && c->in->data[0] < c->in->data_length, TESSERA_SW_WRONG_LENGTH);
  const uint32_t old_length = c->in->data[0], new_length = c->in->data_length - 1 - old_length;
  REQUIRE(is_pin_length(new_length), TESSERA_SW_WRONG_LENGTH);
  const tessera_status status = check_pin(c, c->in->data + 1, old_length);
  REQUIRE(status == TESSERA_SW_SUCCESS, status);
  return tessera_status_of(store_pin(c, c->in->data + 1 + old_length, new_length));
}

/* The reader replaces a forgotten PIN. */
static tessera_status reset_pin(const call *c) {
  REQUIRE(FAULT == CHALLENGE_IS_ENOUGH ? c->session->stage != IDLE : c->session->stage == AUTHENTICATED, DENIED);
  REQUIRE(is_pin_length(c->in->data_length), TESSERA_SW_WRONG_LENGTH);
  c->session->has_pin = false;
  return tessera_status_of(store_pin(c, c->in->data, c->in->data_length));
}

/* P1 is the object. */
static tessera_status get_data(const call *c) {
  uint8_t value[KEY_SIZE];
  uint32_t length;
  REQUIRE(FAULT == KEY_IS_PUBLIC ? c->in->p1 <= PUBLIC_OBJECTS : c->in->p1 < PUBLIC_OBJECTS,
          TESSERA_SW_REFERENCED_DATA_NOT_FOUND);
  REQUIRE(c->in->data_length == 0, TESSERA_SW_WRONG_LENGTH);
  TRY(c->self->host->record_read(c->self, objects[c->in->p1], 0, value, sizeof value, &length));
  tessera_reply(c->out, value, length);
  return TESSERA_SW_SUCCESS;
}

/* The name of the record that P1 numbers, from 1, or null. */
static const char *find_record(const call *c) {
  uint8_t count;
  if (tessera_load(c->self, objects[COUNT], &count, 1) != TESSERA_OK) return NULL;
  return c->in->p1 >= 1 && c->in->p1 <= count ? records[c->in->p1 - 1] : NULL;
}

/* It reads from the offset in P2 to the end. */
static tessera_status read_record(const call *c) {
  REQUIRE(c->session->has_pin, DENIED);
  REQUIRE(c->in->data_length == 0, TESSERA_SW_WRONG_LENGTH);
  const char *name = find_record(c);
  REQUIRE(name, TESSERA_SW_RECORD_NOT_FOUND);
  uint8_t value[RECORD_MAX];
  uint32_t length;
  TRY(c->self->host->record_read(c->self, name, 0, value, sizeof value, &length));
  REQUIRE(c->in->p2 < (FAULT == OFFSET_UNDERFLOWS ? sizeof value : length), SW_WRONG_OFFSET);
  tessera_reply(c->out, value + c->in->p2, (uint8_t)(length - c->in->p2));
  return TESSERA_SW_SUCCESS;
}

static tessera_status update_record(const call *c) {
  REQUIRE(may_write(c), DENIED);
  REQUIRE(c->in->data_length >= 1 && c->in->data_length <= RECORD_MAX, TESSERA_SW_WRONG_LENGTH);
  const char *name = find_record(c);
  REQUIRE(name, TESSERA_SW_RECORD_NOT_FOUND);
  return tessera_status_of(tessera_store(c->self, name, c->in->data, c->in->data_length));
}

static tessera_status append_record(const call *c) {
  uint8_t count;
  REQUIRE(may_write(c), DENIED);
  REQUIRE(c->in->data_length >= 1 && c->in->data_length <= RECORD_MAX, TESSERA_SW_WRONG_LENGTH);
  TRY(tessera_load(c->self, objects[COUNT], &count, 1));
  REQUIRE(count < RECORDS, TESSERA_SW_NOT_ENOUGH_MEMORY);
  const char *name = records[count++];
  if (FAULT != APPEND_TORN) TRY(c->self->host->begin(c->self));
  tessera_result result = tessera_store(c->self, objects[COUNT], &count, 1);
  if (result == TESSERA_OK) result = tessera_store(c->self, name, c->in->data, c->in->data_length);
  return tessera_status_of(FAULT == APPEND_TORN ? result : tessera_finish(c->self, result));
}

/* Erases the last record. */
static tessera_status erase_record(const call *c) {
  uint8_t count;
  REQUIRE(FAULT == ERASE_WITH_EITHER ? c->session->stage == AUTHENTICATED || c->session->has_pin : may_write(c),
          DENIED);
  REQUIRE(c->in->data_length == 0, TESSERA_SW_WRONG_LENGTH);
  TRY(tessera_load(c->self, objects[COUNT], &count, 1));
  REQUIRE(count > 0, TESSERA_SW_RECORD_NOT_FOUND);
  TRY(c->self->host->begin(c->self));
  tessera_result result = c->self->host->record_delete(c->self, records[--count]);
  if (result == TESSERA_OK) result = tessera_store(c->self, objects[COUNT], &count, 1);
  return tessera_status_of(tessera_finish(c->self, result));
}

static tessera_status log_out(const call *c) {
  memset(c->session, 0, sizeof *c->session);
  return TESSERA_SW_SUCCESS;
}

/* `parameters` has the bits of P1 and P2 that a command uses. The rest must be zero. */
static const struct {
  uint8_t cla, ins;
  uint16_t parameters;
  tessera_status (*run)(const call *);
} commands[] = {
    {0x00, 0x20, 0x0000, verify},       {0x00, 0x24, 0x0000, change_pin},    {0x00, 0x2C, 0x0000, reset_pin},
    {0x00, 0x82, 0x0000, authenticate}, {0x00, 0x84, 0x0000, get_challenge}, {0x80, 0x0C, 0x0000, erase_record},
    {0x80, 0x10, 0x0000, personalize},  {0x80, 0x12, 0x0000, log_out},       {0x80, 0xB2, 0xFFFF, read_record},
    {0x80, 0xCA, 0xFF00, get_data},     {0x80, 0xDC, 0xFF00, update_record}, {0x80, 0xE2, 0x0000, append_record},
};

static tessera_status process(const tessera_instance *self, const tessera_command *in, tessera_response *out) {
  if (tessera_is_selecting(in)) return TESSERA_SW_SUCCESS;
  REQUIRE(in->base_class == 0x00 || in->base_class == 0x80, TESSERA_SW_CLASS_NOT_SUPPORTED);
  REQUIRE(in->base_class != 0x00 || in->ins != TESSERA_INS_SELECT, TESSERA_SW_NOT_FOUND);
  const call c = {self, in, out, self->host->transient(self, TESSERA_CLEAR_ON_DESELECT)};
  for (size_t i = 0; i < sizeof commands / sizeof commands[0]; i++) {
    if (commands[i].cla != in->base_class || commands[i].ins != in->ins) continue;
    REQUIRE(((in->p1 << 8 | in->p2) & ~commands[i].parameters) == 0, TESSERA_SW_WRONG_P1_P2);
    return commands[i].run(&c);
  }
  return TESSERA_SW_INSTRUCTION_NOT_SUPPORTED;
}

const tessera_plugin *tessera_plugin_entry(uint32_t host_abi_version) {
  static const tessera_module fob = {.size = sizeof fob,
                                     .name = "fob",
                                     .aid = "F0000000A301",
                                     .clear_on_deselect_size = sizeof(session),
                                     .process = process};
  static const tessera_module *const modules[] = {&fob};
  static const tessera_plugin plugin = {.size = sizeof plugin,
                                        .abi_version = TESSERA_ABI_VERSION,
                                        .name = "Fob",
                                        .version = "1.0.0",
                                        .package_aid = "F0000000A3",
                                        .modules = modules,
                                        .module_count = 1};
  return host_abi_version >= TESSERA_ABI_VERSION ? &plugin : NULL;
}
