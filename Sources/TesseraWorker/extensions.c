/* The tables of the extensions. Each function is a call, by number, to the card's provider of that name. */
#include "worker.h"

enum { NAME_LIMIT = 1024 };
enum broker_function { CONSUME_TOKEN, RAISE_EVENT };
enum secure_channel_function { AUTHENTICATE, LEVEL, UNWRAP, WRAP };

/* The input may come in two pieces, which the host joins. */
static message invoke(const char *name, uint32_t function, part input, part more) {
  return ask((message){tessera_message_invoke, {function}, {text_part(name, NAME_LIMIT), input, more}});
}

static tessera_result call_broker(const tessera_instance *self, uint32_t function, part input) {
  if (!is_live(self)) return TESSERA_E_STALE_HANDLE;
  if (!input.bytes && input.length > 0) return misuse("the event", "is null");
  return (tessera_result)invoke(TESSERA_BROKER, function, input, (part){0}).numbers[0];
}

static tessera_result consume_token(const tessera_instance *self) {
  return call_broker(self, CONSUME_TOKEN, (part){0});
}

static tessera_result raise_event(const tessera_instance *self, const void *bytes, uint32_t length) {
  return call_broker(self, RAISE_EVENT, (part){bytes, length});
}

static tessera_status fault(const char *name, const char *what) {
  misuse(name, what);
  return TESSERA_SW_UNKNOWN_FAULT;
}

/* The provider answers with a response APDU. */
static tessera_status relay(const tessera_instance *self, uint32_t function, part input, part more,
                            tessera_response *response) {
  if (!is_live(self)) return TESSERA_SW_UNKNOWN_FAULT;
  if (!response) return fault("the response", "is null");
  if (function == WRAP && response->length > response->capacity) return fault("wrap: the response", "has overflowed");
  if (!input.bytes && input.length > 0) return fault(function == WRAP ? "the response data" : "the command", "is null");
  const part output = invoke(TESSERA_SECURE_CHANNEL, function, input, more).parts[0];
  if (output.length < 2) return TESSERA_SW_UNKNOWN_FAULT;
  const uint32_t length = output.length - 2;
  if (length > response->capacity) return fault("secure channel: the result", "does not fit its buffer");
  if (length > 0 && !response->data) return fault("the output buffer", "is null");
  if (length > 0) memcpy(response->data, output.bytes, length);
  response->length = length;
  return (tessera_status)tessera_read_uint((const uint8_t *)output.bytes + length, 2);
}

static tessera_status authenticate(const tessera_instance *self, const uint8_t *raw, uint32_t length,
                                   tessera_response *response) {
  return relay(self, AUTHENTICATE, (part){raw, length}, (part){0}, response);
}

static tessera_status unwrap(const tessera_instance *self, const uint8_t *raw, uint32_t length,
                             tessera_response *clear) {
  return relay(self, UNWRAP, (part){raw, length}, (part){0}, clear);
}

static tessera_status wrap(const tessera_instance *self, tessera_status status, tessera_response *response) {
  const uint8_t word[] = {(uint8_t)(status >> 8), (uint8_t)status};
  const part data = response ? (part){response->data, response->length} : (part){0};
  return relay(self, WRAP, data, (part){word, sizeof word}, response);
}

static uint32_t level(const tessera_instance *self) {
  if (!is_live(self)) return 0;
  const part output = invoke(TESSERA_SECURE_CHANNEL, LEVEL, (part){0}, (part){0}).parts[0];
  return output.length > 0 ? *(const uint8_t *)output.bytes : 0;
}

const void *find_extension(const tessera_instance *self, const char *name) {
  static const tessera_broker broker = {sizeof broker, 0, consume_token, raise_event};
  static const tessera_secure_channel channel = {sizeof channel, 0, authenticate, level, unwrap, wrap};
  if (!is_live(self)) return NULL;
  if (!name) {
    misuse("the name", "is null");
    return NULL;
  }
  if (!ask((message){tessera_message_offered, {0}, {text_part(name, NAME_LIMIT)}}).numbers[1]) return NULL;
  if (strcmp(name, TESSERA_BROKER) == 0) return &broker;
  return strcmp(name, TESSERA_SECURE_CHANNEL) == 0 ? &channel : NULL;
}
