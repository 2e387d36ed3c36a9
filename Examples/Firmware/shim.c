/* The whole port: Tessera as the firmware's board. Its files are records, and its statics are the instance's RAM. */
#include <tessera.h>

#include "firmware.h"

/* The running callback's. With TESSERA_MODULE_GLOBALS_ARE_RAM, each instance has globals of its own. */
static const tessera_instance *card;
static bool has_booted;

int read_file(const char *name, void *buffer, size_t capacity) {
  uint32_t length = 0;
  return card->host->record_read(card, name, 0, buffer, (uint32_t)capacity, &length) == TESSERA_OK ? (int)length : -1;
}

int write_file(const char *name, const void *bytes, size_t length) {
  return tessera_store(card, name, bytes, (uint32_t)length) == TESSERA_OK ? (int)length : -1;
}

static tessera_status process(const tessera_instance *self, const tessera_command *command,
                              tessera_response *response) {
  card = self;
  if (!has_booted) firmware_boot();
  has_booted = true;
  if (tessera_is_selecting(command)) return TESSERA_SW_SUCCESS;
  if (tessera_is_foreign_select(command)) return TESSERA_SW_NOT_FOUND;
  if (command->base_class != 0x80) return TESSERA_SW_CLASS_NOT_SUPPORTED;
  size_t length = 0;
  const tessera_status status =
      firmware_command(command->ins, command->data, command->data_length, response->data, &length);
  response->length = (uint32_t)length;
  return status;
}

const tessera_plugin *tessera_plugin_entry(uint32_t host_abi_version) {
  static const tessera_module book = {.size = sizeof book,
                                      .flags = TESSERA_MODULE_GLOBALS_ARE_RAM,
                                      .name = "tickets",
                                      .aid = "F00000000301",
                                      .process = process};
  static const tessera_module *const modules[] = {&book};
  static const tessera_plugin plugin = {.size = sizeof plugin,
                                        .abi_version = TESSERA_ABI_VERSION,
                                        .name = "Ticket book",
                                        .version = "1.0",
                                        .package_aid = "F000000003",
                                        .modules = modules,
                                        .module_count = 1};
  return host_abi_version >= TESSERA_ABI_VERSION ? &plugin : NULL;
}
