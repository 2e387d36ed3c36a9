/* Carries a plugin's calls of services to the host. It knows no service: it sends the argument words, fetches the bytes
 * that the host asks for, and stores those that the host sends back. */

#include "worker.h"

enum { HANDLE_COUNT = 256, BLOCK_COUNT = 2, BLOCK_ALIGNMENT = 16 };

static const tessera_instance *live;
/* What each service returns when no callback is running, and so the host is not listening. */
static uint32_t refusals[TESSERA_SERVICE_LIMIT];
/* The blocks that the host has lent to the running callback. */
static storage block_storage[BLOCK_COUNT];
static part lent_blocks[BLOCK_COUNT];
/* The call that got each of them. A block stays in place, so the same call need not be sent again. */
static struct {
  uint32_t service;
  uint32_t argument;
} lenders[BLOCK_COUNT];

static uintptr_t call_service(uint32_t service, const uintptr_t *arguments);

/* The description is a tessera_table_shape, and then the refusal of each of its services. */
static const void *make_table(part description) {
  tessera_table_shape shape;
  memcpy(&shape, description.bytes, sizeof shape);
  const void *table = tessera_service_table(shape, call_service);
  memcpy(&refusals[shape.first], (const uint8_t *)description.bytes + sizeof shape, shape.count * sizeof refusals[0]);
  return table;
}

/* A block's contents come only the first time that a callback asks for it. */
static const void *take_block(uint32_t number, part contents) {
  if (contents.length > 0) {
    void *bytes = is_guarding() ? lend((loan)number, contents.length, BLOCK_ALIGNMENT)
                                : reserve(&block_storage[number], contents.length);
    lent_blocks[number] = (part){memcpy(bytes, contents.bytes, contents.length), contents.length};
  }
  return lent_blocks[number].bytes;
}

/* A pointer that is wild crashes here, inside the plugin's own call, as it would in-process. */
static void fetch(const message *request, uint32_t service, const uintptr_t *arguments) {
  const char *address = NULL;
  memcpy(&address, request->parts[0].bytes, sizeof address);
  uint32_t length = request->numbers[0];
  if (request->numbers[1]) {
    const uint32_t text_length = text_part(address, length).length;
    if (text_length < length) length = text_length + 1;
  }
  send_message((message){tessera_message_answer, {0}, {{address, length}}});
  if (!is_sanitized()) learn_from_fetch(service, arguments, address, length);
}

static void store(part regions) {
  const uint8_t *next = regions.bytes;
  for (const uint8_t *end = next + regions.length; next < end;) {
    tessera_region region;
    memcpy(&region, next, sizeof region);
    memcpy(region.address, next + sizeof region, region.length);
    next += sizeof region + region.length;
  }
}

__attribute__((noinline)) static uintptr_t ask_host(uint32_t service, const uintptr_t *arguments) {
  static storage buffer;
  if (!live) return refusals[service];
  const bool has_right_handle = arguments[0] == (uintptr_t)live;
  for (int i = 0; i < BLOCK_COUNT && has_right_handle; i++) {
    const bool is_repeat = lenders[i].service == service && lenders[i].argument == (uint32_t)arguments[1];
    if (is_repeat && lent_blocks[i].bytes) return (uintptr_t)lent_blocks[i].bytes;
  }
  const part words = {arguments, TESSERA_ARGUMENT_LIMIT * sizeof arguments[0]};
  /* A sanitizer would take reading ahead for the plugin's fault. */
  const part regions = is_sanitized() ? (part){0} : read_ahead(service, arguments);
  send_message((message){tessera_message_call, {service, has_right_handle}, {words, regions}});
  message answer = receive_message(&buffer);
  while (answer.type == tessera_message_fetch || answer.type == tessera_message_backtrace) {
    if (answer.type == tessera_message_fetch) {
      fetch(&answer, service, arguments);
    } else {
      send_backtrace();
    }
    answer = receive_message(&buffer);
  }
  store(answer.parts[0]);
  switch (answer.type) {
  case tessera_message_block:
    lenders[answer.numbers[0]].service = service;
    lenders[answer.numbers[0]].argument = (uint32_t)arguments[1];
    return (uintptr_t)take_block(answer.numbers[0], answer.parts[1]);
  case tessera_message_table: return (uintptr_t)make_table(answer.parts[1]);
  default: return answer.numbers[0];
  }
}

static uintptr_t call_service(uint32_t service, const uintptr_t *arguments) {
  const uintptr_t result = ask_host(service, arguments);
  fill_stack();
  return result;
}

/* Handles recur as they do in-process. */
const tessera_instance *begin_callback(const tessera_module *module, uint32_t call_count, part host_table) {
  static tessera_instance handles[HANDLE_COUNT];
  tessera_instance *handle = &handles[(call_count + current_filling()) % HANDLE_COUNT];
  *handle = (tessera_instance){.size = sizeof *handle, .host = make_table(host_table), .context = module->context};
  memset(lent_blocks, 0, sizeof lent_blocks);
  live = handle;
  return handle;
}

void end_callback(tessera_status status, const tessera_response *response) {
  const part data = {response->data, response->length <= response->capacity ? response->length : 0};
  live = NULL;
  for (int i = 0; i < BLOCK_COUNT; i++) {
    if (lent_blocks[i].bytes) check_margins((loan)i);
  }
  const part discoveries = take_discoveries();
  if (discoveries.length > 0) send_message((message){tessera_message_discovered, {0}, {discoveries}});
  send_message((message){tessera_message_returned, {status, response->length}, {data, lent_blocks[0], lent_blocks[1]}});
}
