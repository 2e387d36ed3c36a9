/* An applet that takes native frames, and crashes on the frame 60. */
#include <stdlib.h>
#include <tessera.h>

static tessera_status process(const tessera_instance *self, const tessera_command *command,
                              tessera_response *response) {
  (void)self;
  (void)response;
  if ((command->flags & TESSERA_COMMAND_FRAME) && command->data_length == 1 && command->data[0] == 0x60) abort();
  return 0x9000;
}

const tessera_plugin *tessera_plugin_entry(uint32_t host_abi_version) {
  static const tessera_module module = {.size = sizeof module,
                                        .name = "frames",
                                        .aid = "F00000000C01",
                                        .flags = TESSERA_MODULE_NATIVE_FRAMES,
                                        .process = process};
  static const tessera_module *const modules[] = {&module};
  static const tessera_plugin plugin = {sizeof plugin, TESSERA_ABI_VERSION, "Frames", "1", "F00000000C", modules, 1, 0};
  return host_abi_version >= 1 ? &plugin : NULL;
}
