/* The benchmark's C applet, and the bare call that it is measured against. */
#include <tessera.h>

enum { INS_ECHO = 0x01, INS_STORE = 0x02 };

void bare_copy(uint8_t *target, const uint8_t *source, size_t length);
void bare_copy(uint8_t *target, const uint8_t *source, size_t length) {
  memcpy(target, source, length);
}

/* What it stores lies amid the records that personalization makes. */
static tessera_status process(const tessera_instance *self, const tessera_command *command,
                              tessera_response *response) {
  if (tessera_is_selecting(command)) return TESSERA_SW_SUCCESS;
  if (command->ins == INS_STORE)
    return tessera_status_of(tessera_store(self, "0080+", command->data, command->data_length));
  if (command->ins != INS_ECHO) return TESSERA_SW_INSTRUCTION_NOT_SUPPORTED;
  tessera_reply(response, command->data, command->data_length);
  return TESSERA_SW_SUCCESS;
}

/* Each group becomes a record. */
static tessera_status personalize(const tessera_instance *self, const tessera_command *command,
                                  tessera_response *response) {
  (void)response;
  tessera_tlv group;
  char key[8];
  if (!tessera_data_group(command, &group)) return TESSERA_SW_WRONG_DATA;
  (void)snprintf(key, sizeof key, "%04X", group.tag & 0xFFFF);
  return tessera_status_of(tessera_store(self, key, group.value, group.length));
}

const tessera_plugin *tessera_plugin_entry(uint32_t host_abi_version) {
  static const tessera_module module = {
      .size = sizeof module, .name = "echo", .aid = "F00000000E01", .process = process, .personalize = personalize};
  static const tessera_module *const modules[] = {&module};
  static const tessera_plugin plugin = {sizeof plugin, TESSERA_ABI_VERSION, "Echo", "1", "F00000000E", modules, 1, 0};
  return host_abi_version >= 1 ? &plugin : NULL;
}
