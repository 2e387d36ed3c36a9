/* An applet with one fault of each kind that `tessera check` looks for. -DFAULT=<name> chooses it, and NONE has none.
 */
#define _GNU_SOURCE
#include <stdlib.h>
#include <sys/random.h>
#include <tessera.h>
#include <time.h>

enum fault {
  NONE,
  CRASH,
  CRASH_BEHIND_PIN,
  HANG,
  GLOBAL_LOGIN,
  GLOBAL_COUNTER,
  GLOBAL_FROM_INSTALL,
  OWN_RANDOM,
  CLOCK,
  CRASH_ON_REPEAT,
  OWN_RANDOM_IN_INSTALL,
  TORN_PURSE,
  OPEN_TRANSACTION,
  ANY_AID,
  RAW_CLASS,
  OWN_AID,
  NEVER_SELECTED,
};

#ifndef FAULT
#define FAULT NONE
#endif

enum instruction {
  DEBIT = 0x10,
  BALANCE = 0x12,
  LOGIN = 0x20,
  SECRET = 0x22,
  SERIAL = 0x30,
  PARSE = 0x40,
  NONCE = 0x84
};

static const enum fault fault = FAULT;
static const uint8_t own_aid[] = {0xF0, 0, 0, 0, 0x0C, 0x01};
/* Like a coverage counter, this changes no reply. */
static volatile unsigned calls;

static uint8_t load(const tessera_instance *self, const char *key) {
  uint8_t value = 0;
  (void)tessera_load(self, key, &value, 1);
  return value;
}

static tessera_status debit(const tessera_instance *self, const tessera_command *command) {
  if (command->data_length != 1) return TESSERA_SW_WRONG_LENGTH;
  if (fault != TORN_PURSE) (void)self->host->begin(self);
  if (command->data[0] > load(self, "balance")) {
    if (fault != OPEN_TRANSACTION && fault != TORN_PURSE) (void)self->host->abort(self);
    return TESSERA_SW_CONDITIONS_NOT_SATISFIED;
  }
  const uint8_t balance = (uint8_t)(load(self, "balance") - command->data[0]);
  const uint8_t spent = (uint8_t)(load(self, "log") + command->data[0]);
  (void)tessera_store(self, "balance", &balance, 1);
  (void)tessera_store(self, "log", &spent, 1);
  return fault == TORN_PURSE ? TESSERA_SW_SUCCESS : tessera_status_of(self->host->commit(self));
}

static bool *login(const tessera_instance *self) {
  static bool is_logged_in;
  return fault == GLOBAL_LOGIN ? &is_logged_in : self->host->transient(self, TESSERA_CLEAR_ON_DESELECT);
}

static uint8_t installed_serial;

static tessera_status install(const tessera_instance *self, const tessera_install *fields) {
  (void)fields;
  const uint8_t balance = 100;
  uint8_t key[8] = {0};
  installed_serial = 7;
  if (fault == OWN_RANDOM_IN_INSTALL && getrandom(key, sizeof key, 0) < 0) return TESSERA_SW_UNKNOWN_FAULT;
  (void)tessera_store(self, "key", key, sizeof key);
  return tessera_status_of(tessera_store(self, "balance", &balance, 1));
}

static tessera_status answer_select(const tessera_command *command) {
  if (fault == OWN_AID &&
      (command->data_length != sizeof own_aid || memcmp(command->data, own_aid, sizeof own_aid) != 0)) {
    return TESSERA_SW_NOT_FOUND;
  }
  return tessera_is_selecting(command) || fault == ANY_AID ? TESSERA_SW_SUCCESS : TESSERA_SW_NOT_FOUND;
}

static tessera_status parse(const tessera_command *command) {
  if (fault == CRASH && command->data_length > 33) abort();
  while (fault == HANG && command->p1 != 0)
    calls++;
  return TESSERA_SW_WRONG_DATA;
}

static tessera_status nonce(const tessera_instance *self, tessera_response *response) {
  /* A constant that every compiler folds, so that only this build imports a clock, for which check waits. */
  if (FAULT == CLOCK) {
    tessera_reply_uint(response, (uint32_t)time(NULL), 4);
    return TESSERA_SW_SUCCESS;
  }
  uint8_t *repeats = (uint8_t *)self->host->transient(self, TESSERA_CLEAR_ON_DESELECT) + 1;
  if (++*repeats == 20 && fault == CRASH_ON_REPEAT) abort();
  response->length = 8;
  if (fault == OWN_RANDOM) return getrandom(response->data, 8, 0) == 8 ? TESSERA_SW_SUCCESS : TESSERA_SW_UNKNOWN_FAULT;
  return tessera_status_of(self->host->random(self, response->data, 8));
}

static tessera_status process(const tessera_instance *self, const tessera_command *command,
                              tessera_response *response) {
  static uint8_t serial;
  calls++;
  if (command->base_class == 0 && command->ins == TESSERA_INS_SELECT) return answer_select(command);
  if ((fault == RAW_CLASS ? command->cla : command->base_class) != 0x80) return TESSERA_SW_CLASS_NOT_SUPPORTED;
  switch (command->ins) {
  case DEBIT: return debit(self, command);
  case PARSE: return parse(command);
  case NONCE: return nonce(self, response);
  case BALANCE: tessera_reply_uint(response, (uint32_t)(load(self, "balance") << 8 | load(self, "log")), 2); break;
  case SERIAL:
    tessera_reply_uint(response,
                       fault == GLOBAL_COUNTER        ? serial++
                       : fault == GLOBAL_FROM_INSTALL ? installed_serial
                                                      : 0,
                       1);
    break;
  case LOGIN:
    *login(self) = command->data_length == 4 && memcmp(command->data, "1234", 4) == 0;
    return *login(self) ? TESSERA_SW_SUCCESS : TESSERA_SW_WRONG_DATA;
  case SECRET:
    if (!*login(self)) return TESSERA_SW_SECURITY_STATUS_NOT_SATISFIED;
    if (fault == CRASH_BEHIND_PIN && command->data_length == 17) abort();
    break;
  default: return TESSERA_SW_INSTRUCTION_NOT_SUPPORTED;
  }
  return TESSERA_SW_SUCCESS;
}

static tessera_status on_select(const tessera_instance *self, const tessera_selection *selection) {
  (void)self, (void)selection;
  return fault == NEVER_SELECTED ? TESSERA_SW_CONDITIONS_NOT_SATISFIED : TESSERA_SW_SUCCESS;
}

const tessera_plugin *tessera_plugin_entry(uint32_t host_abi_version) {
  static const tessera_module module = {.size = sizeof module,
                                        .name = "purse",
                                        .aid = "F00000000C01",
                                        .clear_on_deselect_size = 2,
                                        .install = install,
                                        .select = on_select,
                                        .process = process};
  static const tessera_module *const modules[] = {&module};
  static const tessera_plugin plugin = {sizeof plugin, TESSERA_ABI_VERSION, "Faulty", "1", "F00000000C", modules, 1, 0};
  return host_abi_version >= 1 ? &plugin : NULL;
}
