/* Applications and files as the host's records. */
#include "desfire.h"

uint32_t read_number(const uint8_t *bytes, uint32_t length) {
  uint32_t value = 0;
  while (length > 0)
    value = value << 8 | bytes[--length];
  return value;
}

void write_number(uint8_t *bytes, uint32_t value, uint32_t length) {
  for (uint32_t i = 0; i < length; i++, value >>= 8)
    bytes[i] = (uint8_t)value;
}

outcome outcome_of(tessera_result result) {
  if (result == TESSERA_E_NO_SPACE || result == TESSERA_E_COMMIT_CAPACITY) return OUT_OF_MEMORY;
  return result == TESSERA_OK ? OK : MEMORY_ERROR;
}

record_key application_key(uint32_t id) {
  record_key key;
  (void)snprintf(key.text, sizeof key.text, "app/%06X", id);
  return key;
}

static record_key key_in_application(const char *kind, uint32_t id, uint8_t number) {
  record_key key;
  (void)snprintf(key.text, sizeof key.text, "%s/%06X/%02X", kind, id, number);
  return key;
}

record_key file_key(uint32_t id, uint8_t number) {
  return key_in_application("file", id, number);
}

record_key contents_key(uint32_t id, uint8_t number) {
  return key_in_application("data", id, number);
}

/* Moves `key`, which starts empty, to the next record whose key begins with `prefix`. */
bool next_key(const tessera_instance *self, const char *prefix, record_key *key) {
  return self->host->record_next(self, key->text[0] ? key->text : prefix, key->text) == TESSERA_OK &&
         strncmp(key->text, prefix, strlen(prefix)) == 0;
}

tessera_result delete_all(const tessera_instance *self, const char *prefix) {
  tessera_result result = TESSERA_OK;
  for (record_key key = {""}; result == TESSERA_OK && next_key(self, prefix, &key);) {
    result = self->host->record_delete(self, key.text);
  }
  return result;
}

outcome load_application(const tessera_instance *self, uint32_t id, application *app) {
  const record_key key = application_key(id);
  const tessera_result result = tessera_load(self, key.text, app, sizeof *app);
  return result == TESSERA_E_NOT_FOUND ? APPLICATION_NOT_FOUND : outcome_of(result);
}

/* One write, so a key change is all old or all new. */
outcome store_application(const tessera_instance *self, uint32_t id, const application *app) {
  const record_key key = application_key(id);
  return outcome_of(tessera_store(self, key.text, app, sizeof *app));
}

outcome load_file(const tessera_instance *self, uint32_t id, uint8_t number, file *out) {
  const record_key key = file_key(id, number);
  const tessera_result result = tessera_load(self, key.text, out, sizeof *out);
  return result == TESSERA_E_NOT_FOUND ? FILE_NOT_FOUND : outcome_of(result);
}
