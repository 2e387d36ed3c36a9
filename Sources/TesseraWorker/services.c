/* The host table that an isolated plugin sees. It checks only pointers, as the in-process table does; the host checks
 * the rest. */
#include "worker.h"

enum { TEXT_LIMIT = 1024, HANDLE_COUNT = 256 };

static const tessera_instance *live;
/* The running callback's transient blocks, each fetched when it is first asked for. */
static storage blocks[2];
static part used_blocks[2];

static tessera_result report(tessera_result result, const char *name, const char *fault) {
  char text[160];
  (void)snprintf(text, sizeof text, "%s %s", name, fault);
  send_message((message){tessera_message_misused, {(uint32_t)result}, {text_part(text, sizeof text)}});
  return result;
}

tessera_result misuse(const char *name, const char *fault) {
  return report(TESSERA_E_MISUSE, name, fault);
}

bool is_live(const tessera_instance *self) {
  if (live && self != live)
    report(TESSERA_E_STALE_HANDLE, "a service was called with a handle", "that is not this callback's");
  return live && self == live;
}

/* The answer is good until the next one. */
message ask(message request) {
  static storage buffer;
  send_message(request);
  return receive_message(&buffer);
}

#define REQUIRE_LIVE(self)                                                                                             \
  if (!is_live(self)) return TESSERA_E_STALE_HANDLE
#define REQUIRE(pointer, name)                                                                                         \
  if (!(pointer)) return misuse(name, "is null")

static part key_part(const char *key) {
  return text_part(key, TESSERA_KEY_MAX + 1);
}

static tessera_result result_of(message request) {
  return (tessera_result)ask(request).numbers[0];
}

/* Asks, and copies the answer's bytes out. */
static tessera_result fetch(message request, void *buffer, uint32_t *length) {
  const message answer = ask(request);
  if (answer.numbers[0] != TESSERA_OK) return (tessera_result)answer.numbers[0];
  if (answer.parts[0].length > 0) {
    REQUIRE(buffer, "the output buffer");
    memcpy(buffer, answer.parts[0].bytes, answer.parts[0].length);
  }
  *length = answer.parts[0].length;
  return TESSERA_OK;
}

static tessera_result record_length(const tessera_instance *self, const char *key, uint32_t *length) {
  REQUIRE_LIVE(self);
  REQUIRE(key, "the key");
  REQUIRE(length, "the length");
  const message answer = ask((message){tessera_message_length, {0}, {key_part(key)}});
  if (answer.numbers[0] == TESSERA_OK) *length = answer.numbers[1];
  return (tessera_result)answer.numbers[0];
}

static tessera_result record_read(const tessera_instance *self, const char *key, uint32_t offset, void *buffer,
                                  uint32_t capacity, uint32_t *length) {
  REQUIRE_LIVE(self);
  REQUIRE(key, "the key");
  REQUIRE(length, "the length");
  return fetch((message){tessera_message_read, {offset, capacity}, {key_part(key)}}, buffer, length);
}

static tessera_result record_write(const tessera_instance *self, const char *key, uint32_t offset, const void *bytes,
                                   uint32_t length, uint32_t flags) {
  REQUIRE_LIVE(self);
  REQUIRE(key, "the key");
  REQUIRE(bytes || length == 0, "the data to write");
  return result_of((message){tessera_message_write, {offset, flags}, {key_part(key), {bytes, length}}});
}

static tessera_result record_resize(const tessera_instance *self, const char *key, uint32_t length) {
  REQUIRE_LIVE(self);
  REQUIRE(key, "the key");
  return result_of((message){tessera_message_resize, {length}, {key_part(key)}});
}

static tessera_result record_delete(const tessera_instance *self, const char *key) {
  REQUIRE_LIVE(self);
  REQUIRE(key, "the key");
  return result_of((message){tessera_message_delete, {0}, {key_part(key)}});
}

static tessera_result record_next(const tessera_instance *self, const char *after, char *key) {
  uint32_t length = 0;
  REQUIRE_LIVE(self);
  REQUIRE(after, "the key");
  REQUIRE(key, "the output buffer");
  const tessera_result result = fetch((message){tessera_message_next, {0}, {key_part(after)}}, key, &length);
  if (result == TESSERA_OK) key[length] = 0;
  return result;
}

static tessera_result simple(const tessera_instance *self, uint32_t type, uint32_t number) {
  REQUIRE_LIVE(self);
  return result_of((message){.type = type, .numbers = {number}});
}

static tessera_result begin(const tessera_instance *self) {
  return simple(self, tessera_message_begin, 0);
}

static tessera_result commit(const tessera_instance *self) {
  return simple(self, tessera_message_commit, 0);
}

static tessera_result roll_back(const tessera_instance *self) {
  return simple(self, tessera_message_abort, 0);
}

static tessera_result set_life_cycle(const tessera_instance *self, uint32_t state) {
  return simple(self, tessera_message_transition, state);
}

static uint32_t life_cycle(const tessera_instance *self) {
  return is_live(self) ? ask((message){.type = tessera_message_state}).numbers[1] : 0;
}

static void *transient(const tessera_instance *self, uint32_t kind) {
  if (!is_live(self)) return NULL;
  if (kind < 2 && used_blocks[kind].length > 0) return blocks[kind].bytes;
  const part block = ask((message){.type = tessera_message_transient, .numbers = {kind}}).parts[0];
  if (kind >= 2 || block.length == 0) return NULL;
  used_blocks[kind] = (part){memcpy(reserve(&blocks[kind], block.length), block.bytes, block.length), block.length};
  return blocks[kind].bytes;
}

static tessera_result draw(const tessera_instance *self, void *buffer, uint32_t length) {
  REQUIRE_LIVE(self);
  REQUIRE(buffer || length == 0, "the output buffer");
  return fetch((message){.type = tessera_message_random, .numbers = {length}}, buffer, &length);
}

static tessera_result crypto(const tessera_instance *self, tessera_crypto *r) {
  REQUIRE_LIVE(self);
  REQUIRE(r, "the crypto request");
  if (r->size < sizeof *r) return misuse("crypto: the request's size", "must be sizeof(tessera_crypto)");
  REQUIRE(r->key || r->key_length == 0, "the key");
  REQUIRE(r->input || r->input_length == 0, "the input");
  REQUIRE(r->parameter || r->parameter_length == 0, "the parameter");
  const message request = {tessera_message_crypto,
                           {r->operation, r->algorithm, r->output_capacity},
                           {{r->key, r->key_length}, {r->input, r->input_length}, {r->parameter, r->parameter_length}}};
  return fetch(request, r->output, &r->output_length);
}

static void say(const tessera_instance *self, uint32_t type, const char *text, const char *name) {
  if (!is_live(self)) return;
  if (text) {
    send_message((message){type, {0}, {text_part(text, TEXT_LIMIT)}});
  } else {
    misuse(name, "is null");
  }
}

static void log_line(const tessera_instance *self, const char *text) {
  say(self, tessera_message_log, text, "the text to log");
}

static void explain(const tessera_instance *self, const char *sentence) {
  say(self, tessera_message_explain, sentence, "the sentence");
}

static uint32_t identify(const tessera_instance *self, uint32_t type, uint8_t *buffer) {
  uint32_t length = 0;
  if (is_live(self)) fetch((message){.type = type}, buffer, &length);
  return length;
}

static uint32_t instance_aid(const tessera_instance *self, uint8_t *aid) {
  return identify(self, tessera_message_aid, aid);
}

static uint32_t card_uid(const tessera_instance *self, uint8_t *uid) {
  return identify(self, tessera_message_uid, uid);
}

static const tessera_host host = {
    .size = sizeof host,
    .abi_version = TESSERA_ABI_VERSION,
    .record_length = record_length,
    .record_read = record_read,
    .record_write = record_write,
    .record_resize = record_resize,
    .record_delete = record_delete,
    .record_next = record_next,
    .begin = begin,
    .commit = commit,
    .abort = roll_back,
    .transient = transient,
    .random = draw,
    .crypto = crypto,
    .log = log_line,
    .explain = explain,
    .instance_aid = instance_aid,
    .card_uid = card_uid,
    .life_cycle = life_cycle,
    .set_life_cycle = set_life_cycle,
    .extension = find_extension,
};

/* Handles recur as they do in-process. */
const tessera_instance *begin_callback(const tessera_module *module, uint32_t call_count) {
  static tessera_instance handles[HANDLE_COUNT];
  tessera_instance *handle = &handles[call_count % HANDLE_COUNT];
  *handle = (tessera_instance){.size = sizeof *handle, .host = &host, .context = module->context};
  memset(used_blocks, 0, sizeof used_blocks);
  live = handle;
  return handle;
}

void end_callback(tessera_status status, const tessera_response *response) {
  const part data = {response->data, response->length <= response->capacity ? response->length : 0};
  live = NULL;
  send_message((message){tessera_message_returned, {status, response->length}, {data, used_blocks[0], used_blocks[1]}});
}
