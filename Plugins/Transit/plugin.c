/* The plugin's descriptor, and the ISO wrapping of DESFire's commands. */
#include "desfire.h"

enum { WRAPPED_CLASS = 0x90, WRAPPED_STATUS = 0x9100 };

/* A new card has one master key, all zero, and lets anyone list and create applications. */
static tessera_status install(const tessera_instance *self, const tessera_install *fields) {
  (void)fields;
  const application card = {.settings = 0x0F, .key_count = 1};
  return store_application(self, CARD_LEVEL, &card) == OK ? TESSERA_SW_SUCCESS : TESSERA_SW_NOT_ENOUGH_MEMORY;
}

static tessera_status process(const tessera_instance *self, const tessera_command *command,
                              tessera_response *response) {
  if (tessera_is_selecting(command)) return TESSERA_SW_SUCCESS;
  if (command->base_class == 0x00) {
    return command->ins == TESSERA_INS_SELECT ? TESSERA_SW_NOT_FOUND : TESSERA_SW_INSTRUCTION_NOT_SUPPORTED;
  }
  if (command->base_class != WRAPPED_CLASS) return TESSERA_SW_CLASS_NOT_SUPPORTED;
  if (command->p1 != 0 || command->p2 != 0) return TESSERA_SW_WRONG_P1_P2;
  session *state = self->host->transient(self, TESSERA_CLEAR_ON_DESELECT);
  return (tessera_status)(WRAPPED_STATUS | receive_frame(self, state, command, response));
}

static const tessera_hook *const hooks[] = {
    TESSERA_HOOK(balance, "status (self, u32 application, u8 file, out i32)"),
    TESSERA_HOOK(set_balance, "status (self, u32 application, u8 file, i32 value)"),
};

static const tessera_module transit = {
    .size = sizeof(tessera_module),
    .name = "transit",
    .aid = "F07E55E7A00201",
    .instance_aid = "D2760000850100",
    .clear_on_deselect_size = sizeof(session),
    .install = install,
    .process = process,
    .personalize = personalize,
    .hooks = hooks,
    .hook_count = sizeof hooks / sizeof hooks[0],
};

const tessera_plugin *tessera_plugin_entry(uint32_t host_abi_version) {
  (void)host_abi_version;
  static const tessera_module *const modules[] = {&transit};
  static const tessera_plugin plugin = {
      .size = sizeof(tessera_plugin),
      .abi_version = TESSERA_ABI_VERSION,
      .name = "Tessera Transit",
      .version = "1.0.0",
      .package_aid = "F07E55E7A002",
      .modules = modules,
      .module_count = 1,
  };
  return &plugin;
}
