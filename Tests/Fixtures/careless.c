/* An applet that does what careless code does, and the runtime must not make worse. */
#include <stdlib.h>
#include <tessera.h>
#include <threads.h>

enum instruction {
  ECHO = 0x01,
  UNFILLED = 0x02, /* Claims a reply of P1P2 bytes, and writes none. */
  SCRIBBLE = 0x03, /* Fills P1P2 bytes of the buffer with EE, and replies with nothing. */
  FAIL_TO_ALLOCATE = 0x04,
  CRASH = 0x05,
  LOG_FOR_GOOD = 0x06,
  SLEEP_FOR_GOOD = 0x07,
  FAIL_IN_CRYPTO = 0x09, /* P1 is the way. */
  RANDOM = 0x0A,
  FILL_CARD = 0x0B,
  LIST_TAGS = 0x0C, /* The tags in the data, then whether the parser reached its end. */
};

static void *volatile block;

static tessera_result fail_in_crypto(const tessera_instance *self, uint8_t way) {
  uint8_t bytes[32] = {1};
  tessera_crypto requests[] = {
      tessera_crypto_request(TESSERA_SIGN, TESSERA_P256, bytes, 5, bytes, sizeof bytes),
      tessera_crypto_request(TESSERA_GENERATE, TESSERA_SHA256, NULL, 0, NULL, 0),
      tessera_crypto_request(TESSERA_GENERATE, TESSERA_P384, NULL, 0, NULL, 0),
  };
  return tessera_crypto_run(self, &requests[way % 3], bytes, sizeof bytes);
}

static void fill_card(const tessera_instance *self) {
  uint32_t length = 0;
  for (uint32_t step = 1 << 24; step > 0; step /= 2) {
    if (self->host->record_resize(self, "all", length + step) == TESSERA_OK) length += step;
  }
}

static void list_tags(const tessera_command *command, tessera_response *response) {
  tessera_tlv object;
  uint32_t offset = 0;
  while (tessera_tlv_next(command->data, command->data_length, &offset, &object))
    tessera_reply_uint(response, object.tag, 1);
  tessera_reply_uint(response, offset == command->data_length, 1);
}

static tessera_status process(const tessera_instance *self, const tessera_command *command,
                              tessera_response *response) {
  const uint32_t p1p2 = (uint32_t)command->p1 << 8 | command->p2;
  if (tessera_is_selecting(command)) return TESSERA_SW_SUCCESS;
  switch (command->ins) {
  case ECHO: tessera_reply(response, command->data, command->data_length); break;
  case UNFILLED: response->length = p1p2; break;
  case SCRIBBLE: memset(response->data, 0xEE, p1p2); break;
  case FAIL_TO_ALLOCATE: free(block = malloc((size_t)1 << 40)); break;
  case CRASH: *(volatile char *)block = 0; break; /* The crash's line. */
  case LOG_FOR_GOOD:
    for (;;)
      tessera_log(self, "waiting");
  case SLEEP_FOR_GOOD:
    for (;;)
      (void)thrd_sleep(&(struct timespec){.tv_sec = 1}, NULL);
  case FAIL_IN_CRYPTO: tessera_reply_uint(response, fail_in_crypto(self, command->p1) != TESSERA_OK, 1); break;
  case RANDOM: return tessera_status_of(self->host->random(self, tessera_reply_extend(response, 8), 8));
  case FILL_CARD: fill_card(self); break;
  case LIST_TAGS: list_tags(command, response); break;
  default: return TESSERA_SW_INSTRUCTION_NOT_SUPPORTED;
  }
  return TESSERA_SW_SUCCESS;
}

static tessera_status personalize(const tessera_instance *self, const tessera_command *command,
                                  tessera_response *response) {
  (void)self;
  (void)command;
  response->length = 8;
  return TESSERA_SW_SUCCESS;
}

static void unfilled(tessera_response *value) {
  value->length = 8;
}

static const tessera_hook *const hooks[] = {TESSERA_HOOK(unfilled, "void (out bytes)")};

#define MODULE(module_name, module_aid)                                                                                \
  &(const tessera_module) {                                                                                            \
    .size = sizeof(tessera_module), .flags = TESSERA_MODULE_EXTENDED_LENGTH, .name = (module_name),                    \
    .aid = (module_aid), .process = process, .personalize = personalize, .hooks = hooks, .hook_count = 1               \
  }

static const tessera_module *const modules[] = {MODULE("one", "F00000000D01"), MODULE("two", "F00000000D02")};

const tessera_plugin *tessera_plugin_entry(uint32_t host_abi_version) {
  static const tessera_plugin plugin = {
      sizeof plugin, TESSERA_ABI_VERSION, "Careless", "1", "F00000000D", modules, 2, 0};
  return host_abi_version >= 1 ? &plugin : NULL;
}
