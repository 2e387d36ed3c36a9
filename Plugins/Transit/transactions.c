/* Commit and abort. One host transaction applies every pending change, so a torn commit leaves all of them or none. */
#include "desfire.h"

void discard_changes(session *s) {
  s->pending.files = 0;
  s->pending.records_length = 0;
}

/* A cyclic file made for n records holds the newest n - 1, oldest first. */
static tessera_result append_record(const tessera_instance *self, const char *key, const file *f,
                                    const uint8_t *record) {
  const uint32_t size = read_number(f->cyclic.record_size, 3);
  uint32_t length = 0;
  tessera_result result = self->host->record_length(self, key, &length);
  if (result != TESSERA_OK) return result;
  if (length < size * (read_number(f->cyclic.record_count, 3) - 1)) {
    return self->host->record_write(self, key, length, record, size, 0);
  }
  uint8_t records[FILE_MEMORY];
  result = self->host->record_read(self, key, size, records, FILE_MEMORY - size, &length);
  if (result != TESSERA_OK) return result;
  memcpy(records + length, record, size);
  return tessera_store(self, key, records, length + size);
}

static tessera_result apply_change(const exchange *x, uint8_t number) {
  const pending_changes *pending = &x->session->pending;
  const record_key key = contents_key(x->session->application, number);
  file f;
  if (load_file(x->self, x->session->application, number, &f) != OK) return TESSERA_E_NOT_FOUND;
  if (f.type == CYCLIC_FILE)
    return append_record(x->self, key.text, &f, pending->records + pending->record_offsets[number]);
  uint8_t value[4];
  write_number(value, (uint32_t)pending->values[number], sizeof value);
  tessera_log(x->self, "file %u becomes %d", number, pending->values[number]);
  return tessera_store(x->self, key.text, value, sizeof value);
}

outcome commit_transaction(exchange *x) {
  if (x->session->pending.files == 0) return NO_CHANGES;
  TRY(outcome_of(x->self->host->begin(x->self)));
  tessera_result result = TESSERA_OK;
  for (uint32_t number = 0; number < MAX_FILES && result == TESSERA_OK; number++) {
    if (x->session->pending.files >> number & 1) result = apply_change(x, (uint8_t)number);
  }
  discard_changes(x->session);
  return outcome_of(tessera_finish(x->self, result));
}

outcome abort_transaction(exchange *x) {
  if (x->session->pending.files == 0) return NO_CHANGES;
  discard_changes(x->session);
  return OK;
}
