/* An applet with a PIN and a counter. The headers in sdk/tessera describe every service. */
#include <tessera.h>

enum { CLASS_ISO = 0x00, CLASS_OURS = 0x80, INS_ADD = 0x01, GROUP_PIN = 0x0001, PIN_TRIES = 3, PIN_MAX = 8 };

/* The block of transient memory that the host clears when the applet is deselected. */
typedef struct session {
  bool is_verified;
} session;

/* The record "pin". It holds only bytes, so it is the same on every machine. */
typedef struct pin {
  uint8_t tries;
  uint8_t length;
  uint8_t digits[PIN_MAX];
} pin;

static session *session_of(const tessera_instance *self) {
  return self->host->transient(self, TESSERA_CLEAR_ON_DESELECT);
}

/* A number that has never been stored is 0. */
static uint32_t load_number(const tessera_instance *self, const char *key) {
  uint8_t bytes[2] = {0};
  (void)tessera_load(self, key, bytes, sizeof bytes);
  return tessera_read_uint(bytes, sizeof bytes);
}

static tessera_result store_number(const tessera_instance *self, const char *key, uint32_t number) {
  const uint8_t bytes[2] = {(uint8_t)(number >> 8), (uint8_t)number};
  return tessera_store(self, key, bytes, sizeof bytes);
}

static tessera_result set_tries(const tessera_instance *self, uint8_t tries) {
  return self->host->record_write(self, "pin", 0, &tries, 1, TESSERA_WRITE_NO_ROLLBACK);
}

/* The try is spent before the comparison, so cutting the power gains nothing. */
static tessera_status verify(const tessera_instance *self, const tessera_command *command) {
  pin stored;
  session_of(self)->is_verified = false;
  if (tessera_load(self, "pin", &stored, sizeof stored) != TESSERA_OK) return TESSERA_SW_REFERENCED_DATA_NOT_FOUND;
  if (stored.tries == 0) return TESSERA_SW_AUTHENTICATION_BLOCKED;
  const uint8_t left = (uint8_t)(stored.tries - 1);
  if (set_tries(self, left) != TESSERA_OK) return TESSERA_SW_UNKNOWN_FAULT;
  if (command->data_length != stored.length || !tessera_equal(self, command->data, stored.digits, stored.length)) {
    return TESSERA_SW_TRIES_LEFT(left);
  }
  session_of(self)->is_verified = true;
  return tessera_status_of(set_tries(self, PIN_TRIES));
}

/* The two records change together or not at all. */
static tessera_status add(const tessera_instance *self, const tessera_command *command, tessera_response *response) {
  if (!session_of(self)->is_verified) return TESSERA_SW_SECURITY_STATUS_NOT_SATISFIED;
  if (command->data_length != 1) return TESSERA_SW_WRONG_LENGTH;
  const uint32_t count = load_number(self, "count") + 1;
  const uint32_t total = load_number(self, "total") + command->data[0];
  if (count > UINT16_MAX || total > UINT16_MAX) {
    return tessera_refuse(self, TESSERA_SW_CONDITIONS_NOT_SATISFIED, "the counter is full");
  }
  tessera_result result = self->host->begin(self);
  if (result == TESSERA_OK) result = store_number(self, "count", count);
  if (result == TESSERA_OK) result = store_number(self, "total", total);
  tessera_reply_uint(response, total, 2);
  return tessera_status_of(tessera_finish(self, result));
}

static tessera_status get_data(const tessera_instance *self, tessera_response *response) {
  tessera_reply_uint(response, load_number(self, "count"), 2);
  tessera_reply_uint(response, load_number(self, "total"), 2);
  return TESSERA_SW_SUCCESS;
}

/* It compares base_class, since the class byte itself also holds the logical channel. */
static tessera_status process(const tessera_instance *self, const tessera_command *command,
                              tessera_response *response) {
  if (tessera_is_selecting(command)) return TESSERA_SW_SUCCESS;
  switch (command->base_class << 8 | command->ins) {
  case CLASS_ISO << 8 | TESSERA_INS_SELECT: return TESSERA_SW_NOT_FOUND;
  case CLASS_ISO << 8 | TESSERA_INS_VERIFY: return verify(self, command);
  case CLASS_OURS << 8 | INS_ADD: return add(self, command, response);
  case CLASS_OURS << 8 | TESSERA_INS_GET_DATA: return get_data(self, response);
  default: return TESSERA_SW_INSTRUCTION_NOT_SUPPORTED;
  }
}

/* The PIN comes from product.json. */
static tessera_status personalize(const tessera_instance *self, const tessera_command *command,
                                  tessera_response *response) {
  (void)response;
  tessera_tlv group;
  if (!tessera_data_group(command, &group) || group.tag != GROUP_PIN || group.length < 4 || group.length > PIN_MAX) {
    return tessera_refuse(self, TESSERA_SW_WRONG_DATA, "expected group 0001, a PIN of 4 to 8 bytes");
  }
  pin stored = {.tries = PIN_TRIES, .length = (uint8_t)group.length};
  memcpy(stored.digits, group.value, group.length);
  return tessera_status_of(tessera_store(self, "pin", &stored, sizeof stored));
}

/* A test hook: tests can call it, and no APDU can. */
static tessera_status set_count(const tessera_instance *self, uint16_t count) {
  return tessera_status_of(store_number(self, "count", count));
}

static const tessera_hook *const hooks[] = {TESSERA_HOOK(set_count, "status (self, u16 count)")};

static const tessera_module applet = {
    .size = sizeof applet,
    .name = "applet",
    .aid = "F00000000101",
    .clear_on_deselect_size = sizeof(session),
    .process = process,
    .personalize = personalize,
    .hooks = hooks,
    .hook_count = sizeof hooks / sizeof hooks[0],
};

const tessera_plugin *tessera_plugin_entry(uint32_t host_abi_version) {
  static const tessera_module *const modules[] = {&applet};
  static const tessera_plugin plugin = {
      .size = sizeof plugin,
      .abi_version = TESSERA_ABI_VERSION,
      .name = "My applet",
      .version = "0.1.0",
      .package_aid = "F000000001",
      .modules = modules,
      .module_count = 1,
  };
  return host_abi_version >= TESSERA_ABI_VERSION ? &plugin : NULL;
}
