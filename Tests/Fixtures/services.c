/* An applet that calls services in the ways that a worker finds hardest to carry. It answers with their results. */
#define _GNU_SOURCE
#include <stdlib.h>
#include <sys/mman.h>
#include <tessera.h>

enum instruction {
  LONG_RECORD = 0x01,   /* Writes and reads 3 MB, and compares them. */
  WILD_LENGTH = 0x02,   /* Passes -1 as the length of a write and of a hash. */
  WILD_UNUSED = 0x03,   /* Makes good calls, then the same with wild pointers that have a length of 0. */
  PAGE_END = 0x04,      /* Passes a key and data that end where readable memory does, after longer ones. */
  FAILED_CRYPTO = 0x05, /* Makes the crypto request that P1 names fail. */
  RANDOM = 0x06,
  WILD_POINTER = 0x07,
};

enum { LONG_LENGTH = 3 << 20, PAGE = 1 << 16 };

static void note(tessera_response *response, tessera_result result) {
  tessera_reply_uint(response, (uint32_t)result, 1);
}

static tessera_result hash(const tessera_instance *self, const void *bytes, uint32_t length) {
  uint8_t digest[32];
  tessera_crypto request = tessera_crypto_request(TESSERA_DIGEST, TESSERA_SHA256, NULL, 0, bytes, length);
  return tessera_crypto_run(self, &request, digest, sizeof digest);
}

static void long_record(const tessera_instance *self, tessera_response *response) {
  uint8_t *bytes = calloc(2, LONG_LENGTH);
  if (!bytes) return;
  for (uint32_t i = 0; i < LONG_LENGTH; i++)
    bytes[i] = (uint8_t)(i % 251);
  note(response, tessera_store(self, "long", bytes, LONG_LENGTH));
  note(response, tessera_load(self, "long", bytes + LONG_LENGTH, LONG_LENGTH));
  note(response, memcmp(bytes, bytes + LONG_LENGTH, LONG_LENGTH) != 0);
  free(bytes);
}

static void page_end(const tessera_instance *self, tessera_response *response) {
  char *pages = mmap(NULL, (size_t)2 * PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED || mprotect(pages + PAGE, PAGE, PROT_NONE) != 0) return;
  char *last = pages + PAGE - 2;
  last[0] = 'k';
  note(response, tessera_store(self, "a rather long key", pages, 500));
  note(response, tessera_store(self, last, last, 2));
  munmap(pages, (size_t)2 * PAGE);
}

static tessera_result failed_crypto(const tessera_instance *self, uint8_t way) {
  uint8_t bytes[32] = {1};
  tessera_crypto requests[] = {
      tessera_crypto_request(TESSERA_SIGN, TESSERA_P256, bytes, 5, bytes, sizeof bytes),
      tessera_crypto_request(TESSERA_GENERATE, TESSERA_SHA256, NULL, 0, NULL, 0),
      tessera_crypto_request(TESSERA_GENERATE, TESSERA_P384, NULL, 0, NULL, 0),
      tessera_crypto_request(TESSERA_GENERATE, TESSERA_P256, NULL, 0, NULL, 0),
  };
  return tessera_crypto_run(self, &requests[way % 4], way == 3 ? NULL : bytes, sizeof bytes);
}

static void log_level(const tessera_instance *self, const char *callback) {
  const tessera_secure_channel *channel = self->host->extension(self, TESSERA_SECURE_CHANNEL);
  tessera_log(self, "level in %s: %02X", callback, channel->level(self));
}

static tessera_status install(const tessera_instance *self, const tessera_install *fields) {
  (void)fields;
  log_level(self, "install");
  return tessera_status_of(tessera_store(self, "installed", "", 0));
}

static void uninstall(const tessera_instance *self) {
  log_level(self, "uninstall");
  (void)self->host->record_delete(self, "installed");
}

static tessera_status personalize(const tessera_instance *self, const tessera_command *command,
                                  tessera_response *response) {
  (void)command, (void)response;
  log_level(self, "personalize");
  return TESSERA_SW_SUCCESS;
}

static tessera_status process(const tessera_instance *self, const tessera_command *command,
                              tessera_response *response) {
  const void *wild = (const void *)8; /* NOLINT(performance-no-int-to-ptr): it is meant to point nowhere. */
  switch (command->ins) {
  case LONG_RECORD: long_record(self, response); break;
  case WILD_LENGTH:
    note(response, tessera_store(self, "k", "x", UINT32_MAX));
    note(response, hash(self, "x", UINT32_MAX));
    break;
  case WILD_UNUSED:
    for (uint32_t length = 2; length-- > 0;) {
      note(response, tessera_store(self, "k", length ? "x" : wild, length));
      note(response, hash(self, length ? "x" : wild, length));
    }
    break;
  case PAGE_END: page_end(self, response); break;
  case FAILED_CRYPTO: note(response, failed_crypto(self, command->p1)); break;
  case RANDOM: return tessera_status_of(self->host->random(self, tessera_reply_extend(response, 8), 8));
  case WILD_POINTER: note(response, tessera_store(self, "k", wild, 1)); break;
  default: break;
  }
  return TESSERA_SW_SUCCESS;
}

const tessera_plugin *tessera_plugin_entry(uint32_t host_abi_version) {
  static const tessera_module module = {.size = sizeof module,
                                        .name = "services",
                                        .aid = "F00000000C01",
                                        .install = install,
                                        .uninstall = uninstall,
                                        .personalize = personalize,
                                        .process = process};
  static const tessera_module *const modules[] = {&module};
  static const tessera_plugin plugin = {
      sizeof plugin, TESSERA_ABI_VERSION, "Services", "1", "F00000000C", modules, 1, 0};
  return host_abi_version >= 1 ? &plugin : NULL;
}
