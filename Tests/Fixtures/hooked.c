/* A hook of each shape. A test adds one with -DEXTRA=<a pointer to a hook>. */
#include <stdlib.h>
#include <tessera.h>

#define NEGATION(name, type)                                                                                           \
  static type name(type value) {                                                                                       \
    return (type)~value;                                                                                               \
  }
NEGATION(not_u8, uint8_t)
NEGATION(not_u16, uint16_t)
NEGATION(not_u32, uint32_t)
NEGATION(not_u64, uint64_t)
NEGATION(not_i8, int8_t)
NEGATION(not_i16, int16_t)
NEGATION(not_i32, int32_t)
NEGATION(not_i64, int64_t)

static bool not_bool(bool value) {
  return !value;
}

/* More arguments than there are registers. */
static void mix(int8_t a, const uint8_t *first, uint32_t first_length, uint16_t b, tessera_response *out, bool c,
                const uint8_t *second, uint32_t second_length, int16_t d, uint32_t e) {
  tessera_reply(out, second, second_length);
  tessera_reply_uint(out, (uint32_t)(a + b + c + d) + e, 4);
  tessera_reply(out, first, first_length);
}

static void halve(int16_t *half, int16_t whole) {
  *half = (int16_t)(whole / 2);
}

static tessera_status keep(const tessera_instance *self, const uint8_t *bytes, uint32_t length) {
  if (length == 0) return tessera_refuse(self, TESSERA_SW_WRONG_DATA, "nothing to keep");
  return tessera_status_of(tessera_store(self, "kept", bytes, length));
}

static void leave_open(const tessera_instance *self) {
  (void)self->host->begin(self);
  (void)tessera_store(self, "open", "", 0);
}

static void crash(void) {
  abort();
}

static tessera_status process(const tessera_instance *self, const tessera_command *command, tessera_response *out) {
  (void)self, (void)command, (void)out;
  return TESSERA_SW_SUCCESS;
}

#ifndef EXTRA
#define EXTRA
#endif

static const tessera_hook *const hooks[] = {
    TESSERA_HOOK(not_u8, "u8 (u8)"),
    TESSERA_HOOK(not_u16, "u16(u16)"),
    TESSERA_HOOK(not_u32, "u32 (u32)"),
    TESSERA_HOOK(not_u64, "u64 (u64)"),
    TESSERA_HOOK(not_i8, "i8 (i8)"),
    TESSERA_HOOK(not_i16, "i16 (i16)"),
    TESSERA_HOOK(not_i32, "i32 (i32)"),
    TESSERA_HOOK(not_i64, "i64 (i64)"),
    TESSERA_HOOK(not_bool, "bool (bool value)"),
    TESSERA_HOOK(mix, "void (i8, bytes, u16, out bytes, bool, bytes, i16, u32)"),
    TESSERA_HOOK(halve, "void (out i16 half, i16 whole)"),
    TESSERA_HOOK(keep, "status (self, bytes)"),
    TESSERA_HOOK(leave_open, "void (self)"),
    TESSERA_HOOK(crash, "void (void)"),
    EXTRA};

const tessera_plugin *tessera_plugin_entry(uint32_t host_abi_version) {
  static const tessera_module module = {.size = sizeof module,
                                        .name = "hooked",
                                        .aid = "F00000000B01",
                                        .process = process,
                                        .hooks = hooks,
                                        .hook_count = sizeof hooks / sizeof hooks[0]};
  static const tessera_module *const modules[] = {&module};
  static const tessera_plugin plugin = {sizeof plugin, TESSERA_ABI_VERSION, "Hooked", "1", "F00000000B", modules, 1, 0};
  return host_abi_version >= 1 ? &plugin : NULL;
}
