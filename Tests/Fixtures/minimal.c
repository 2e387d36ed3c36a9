/* The least that a plugin can be. A test breaks it with -DBREAK=<statement>, which runs before the entry returns. */
#include <tessera.h>

#ifndef BREAK
#define BREAK
#endif

/* Exported on purpose: libc has a function of this name, and the plugin must still call its own. */
tessera_status sync(void);
tessera_status sync(void) {
  return 0x9042;
}

extern int absent_function(void);

static tessera_status process(const tessera_instance *self, const tessera_command *command,
                              tessera_response *response) {
  (void)self;
  if (command->ins != 0x01) return tessera_is_selecting(command) ? TESSERA_SW_SUCCESS : sync();
  const uint32_t outer = tessera_tlv_open(response, TESSERA_TAG_FCI);
  tessera_reply_tlv(response, 0x9F36, command->data, command->data_length);
  tessera_tlv_close(response, outer);
  return TESSERA_SW_SUCCESS;
}

static tessera_status accept(const tessera_instance *self, const tessera_command *command, tessera_response *response) {
  (void)self, (void)command, (void)response;
  return TESSERA_SW_SUCCESS;
}

/* With room to spare, as a plugin of a later ABI has. */
static struct {
  tessera_module module;
  uint64_t later_field;
} grown = {{.size = sizeof(tessera_module), .name = "minimal", .aid = "F00000000901", .process = process}, 7};

const tessera_plugin *tessera_plugin_entry(uint32_t host_abi_version) {
  static const tessera_module *modules[2] = {&grown.module, &grown.module};
  static tessera_plugin plugin = {sizeof plugin, TESSERA_ABI_VERSION, "Minimal", "1", "F000000009", modules, 1, 0};
  tessera_module *module = &grown.module;
  (void)module, (void)accept, (void)host_abi_version;
  BREAK;
  return &plugin;
}
