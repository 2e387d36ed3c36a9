/* An NFC Forum Type 4 tag: a capability container and one NDEF file, which readers select, read and update. */
#include <tessera.h>

enum { CONTAINER_FILE = 0xE103, NDEF_FILE = 0xE104, NDEF_SIZE = 1024, SELECT_BY_ID = 0x00, GROUP_MESSAGE = 0xE104 };

/* Its length; mapping 2.0; the most that one read and one update carry; then the NDEF file, free to read and write. */
static const uint8_t container[] = {0x00, 0x0F, 0x20, 0x00,           0xFF, 0x00, 0xFF, 0x04,
                                    0x06, 0xE1, 0x04, NDEF_SIZE >> 8, 0x00, 0x00, 0x00};

/* It is 0 again after each SELECT of the application. */
static uint16_t *selected_file(const tessera_instance *self) {
  return self->host->transient(self, TESSERA_CLEAR_ON_DESELECT);
}

static tessera_status select_file(const tessera_instance *self, const tessera_command *command) {
  if (tessera_is_selecting(command)) return TESSERA_SW_SUCCESS;
  if (command->p1 != SELECT_BY_ID || command->data_length != 2) return TESSERA_SW_NOT_FOUND;
  const uint16_t file = (uint16_t)tessera_read_uint(command->data, 2);
  if (file != CONTAINER_FILE && file != NDEF_FILE) return TESSERA_SW_NOT_FOUND;
  *selected_file(self) = file;
  return TESSERA_SW_SUCCESS;
}

static tessera_status read_binary(const tessera_instance *self, uint32_t offset, uint32_t wanted,
                                  tessera_response *response) {
  const uint16_t file = *selected_file(self);
  const uint32_t size = file == NDEF_FILE ? NDEF_SIZE : sizeof container;
  if (file == 0) return TESSERA_SW_CONDITIONS_NOT_SATISFIED;
  if (offset >= size) return TESSERA_SW_WRONG_P1_P2;
  const uint32_t length = wanted < size - offset ? wanted : size - offset;
  if (file == NDEF_FILE) {
    return tessera_status_of(self->host->record_read(self, "ndef", offset, response->data, length, &response->length));
  }
  tessera_reply(response, container + offset, length);
  return TESSERA_SW_SUCCESS;
}

/* Each update is one write, so it is atomic. A reader sets the length to 0 first, and to its new value last. */
static tessera_status update_binary(const tessera_instance *self, uint32_t offset, const tessera_command *command) {
  if (*selected_file(self) != NDEF_FILE) return TESSERA_SW_SECURITY_STATUS_NOT_SATISFIED;
  if (offset + command->data_length > NDEF_SIZE) return TESSERA_SW_NOT_ENOUGH_MEMORY;
  return tessera_status_of(self->host->record_write(self, "ndef", offset, command->data, command->data_length, 0));
}

static tessera_status process(const tessera_instance *self, const tessera_command *command,
                              tessera_response *response) {
  const uint32_t offset = (uint32_t)command->p1 << 8 | command->p2;
  if (command->base_class != 0x00) return TESSERA_SW_CLASS_NOT_SUPPORTED;
  switch (command->ins) {
  case TESSERA_INS_SELECT: return select_file(self, command);
  case TESSERA_INS_READ_BINARY: return read_binary(self, offset, command->ne, response);
  case TESSERA_INS_UPDATE_BINARY: return update_binary(self, offset, command);
  default: return TESSERA_SW_INSTRUCTION_NOT_SUPPORTED;
  }
}

static tessera_status install(const tessera_instance *self, const tessera_install *fields) {
  (void)fields;
  return tessera_status_of(self->host->record_resize(self, "ndef", NDEF_SIZE));
}

/* The product gives the start of the file: the message's length, and the message. */
static tessera_status personalize(const tessera_instance *self, const tessera_command *command,
                                  tessera_response *response) {
  (void)response;
  tessera_tlv group;
  if (!tessera_data_group(command, &group) || group.tag != GROUP_MESSAGE || group.length > NDEF_SIZE) {
    return tessera_refuse(self, TESSERA_SW_WRONG_DATA, "expected group E104, of at most 1024 bytes");
  }
  return tessera_status_of(self->host->record_write(self, "ndef", 0, group.value, group.length, 0));
}

const tessera_plugin *tessera_plugin_entry(uint32_t host_abi_version) {
  static const tessera_module tag = {.size = sizeof tag,
                                     .name = "ndef",
                                     .aid = "F00000000201",
                                     .instance_aid = "D2760000850101",
                                     .clear_on_deselect_size = sizeof(uint16_t),
                                     .install = install,
                                     .process = process,
                                     .personalize = personalize};
  static const tessera_module *const modules[] = {&tag};
  static const tessera_plugin plugin = {.size = sizeof plugin,
                                        .abi_version = TESSERA_ABI_VERSION,
                                        .name = "NDEF tag",
                                        .version = "1.0",
                                        .package_aid = "F000000002",
                                        .modules = modules,
                                        .module_count = 1};
  return host_abi_version >= TESSERA_ABI_VERSION ? &plugin : NULL;
}
