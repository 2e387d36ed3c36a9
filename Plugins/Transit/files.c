/* Creating, describing, opening and deleting files. */
#include "desfire.h"

enum { ANYONE = 0xE, NOBODY = 0xF, ALLOCATION_UNIT = 32 };

/* The length of the parameters that are special to a type. */
static uint32_t details_length(const file *f) {
  if (f->type == DATA_FILE) return sizeof f->data;
  return f->type == VALUE_FILE ? sizeof f->value : sizeof f->cyclic;
}

static uint64_t memory_of(const file *f) {
  uint64_t size = sizeof f->value.initial;
  if (f->type == DATA_FILE) size = read_number(f->data.size, 3);
  if (f->type == CYCLIC_FILE) {
    size = (uint64_t)read_number(f->cyclic.record_size, 3) * read_number(f->cyclic.record_count, 3);
  }
  return (size + ALLOCATION_UNIT - 1) / ALLOCATION_UNIT * ALLOCATION_UNIT;
}

static uint32_t free_memory(const tessera_instance *self) {
  uint32_t free_bytes = FILE_MEMORY;
  file f;
  for (record_key key = {""}; next_key(self, "file/", &key);) {
    if (tessera_load(self, key.text, &f, sizeof f) == TESSERA_OK) free_bytes -= (uint32_t)memory_of(&f);
  }
  return free_bytes;
}

static outcome check_parameters(const file *f) {
  if (f->mode > ENCRYPTED || memory_of(f) == 0) return PARAMETER_ERROR;
  /* One record of a cyclic file is always the spare that the next write goes to. */
  if (f->type == CYCLIC_FILE && read_number(f->cyclic.record_count, 3) < 2) return PARAMETER_ERROR;
  if (f->type == CYCLIC_FILE && read_number(f->cyclic.record_size, 3) > PENDING_RECORD_SIZE) return OUT_OF_MEMORY;
  if (f->type != VALUE_FILE) return OK;
  const int32_t value = (int32_t)read_number(f->value.initial, 4);
  const bool is_in_range =
      (int32_t)read_number(f->value.minimum, 4) <= value && value <= (int32_t)read_number(f->value.maximum, 4);
  return is_in_range ? OK : BOUNDARY_ERROR;
}

static tessera_result store_new_file(const tessera_instance *self, uint32_t id, uint8_t number, const file *f) {
  const record_key settings = file_key(id, number);
  const record_key contents = contents_key(id, number);
  const tessera_result result = tessera_store(self, settings.text, f, sizeof *f);
  if (result != TESSERA_OK) return result;
  if (f->type == VALUE_FILE) return tessera_store(self, contents.text, f->value.initial, sizeof f->value.initial);
  return self->host->record_resize(self, contents.text, f->type == DATA_FILE ? read_number(f->data.size, 3) : 0);
}

/* `code` is one of the three commands that create files. The parameters are the number, mode, rights and details. */
outcome add_file(const tessera_instance *self, uint32_t id, uint8_t code, const uint8_t *parameters, uint32_t length) {
  file f;
  file existing;
  memset(&f, 0, sizeof f);
  if (code == CREATE_VALUE_FILE) f.type = VALUE_FILE;
  if (code == CREATE_CYCLIC_FILE) f.type = CYCLIC_FILE;
  if (f.type == DATA_FILE && code != CREATE_DATA_FILE) return ILLEGAL_COMMAND;
  if (length != 4 + details_length(&f)) return LENGTH_ERROR;
  memcpy((uint8_t *)&f + 1, parameters + 1, length - 1);
  if (parameters[0] >= MAX_FILES) return PARAMETER_ERROR;
  TRY(check_parameters(&f));
  if (load_file(self, id, parameters[0], &existing) == OK) return DUPLICATE_ERROR;
  if (memory_of(&f) > free_memory(self)) return OUT_OF_MEMORY;
  TRY(outcome_of(self->host->begin(self)));
  return outcome_of(tessera_finish(self, store_new_file(self, id, parameters[0], &f)));
}

/* Loads the file that the command names, if one of `rights` lets the reader use it. `out->mode` becomes the mode of
 * this access: the file's own for a key that it names, and plain for anyone else. */
outcome open_file(const exchange *x, uint8_t type, uint32_t rights, file *out) {
  TRY(load_file(x->self, x->session->application, x->data[0], out));
  if (out->type != type) return PARAMETER_ERROR;
  if (!(out->mode & MACED)) out->mode = PLAIN;
  outcome result = PERMISSION_DENIED;
  for (uint32_t shift = 4; shift < 16; shift += 4) {
    const uint32_t key = rights >> shift & 0xF ? read_number(out->rights, 2) >> shift & 0xF : NOBODY;
    if (x->session->is_authenticated && key == x->session->key_number) return OK;
    if (key != NOBODY && result != OK) result = key == ANYONE ? OK : AUTHENTICATION_ERROR;
  }
  out->mode = PLAIN;
  return result;
}

/* How many committed records the cyclic file that the command names has. */
outcome count_records(const exchange *x, const file *cyclic, uint32_t *count) {
  const record_key key = contents_key(x->session->application, x->data[0]);
  TRY(outcome_of(x->self->host->record_length(x->self, key.text, count)));
  *count /= read_number(cyclic->cyclic.record_size, 3);
  return OK;
}

static outcome require_application(const exchange *x, uint8_t free_setting) {
  return x->session->application == CARD_LEVEL ? PERMISSION_DENIED : require_master_key_unless(x, free_setting);
}

outcome get_free_memory(exchange *x) {
  return reply_number(x, free_memory(x->self), 3);
}

outcome get_file_ids(exchange *x) {
  file f;
  TRY(require_application(x, FREE_LISTING));
  for (uint32_t number = 0; number < MAX_FILES; number++) {
    if (load_file(x->self, x->session->application, (uint8_t)number, &f) == OK) TRY(reply_number(x, number, 1));
  }
  return OK;
}

outcome get_file_settings(exchange *x) {
  file f;
  uint32_t count = 0;
  TRY(require_application(x, FREE_LISTING));
  TRY(load_file(x->self, x->session->application, x->data[0], &f));
  /* The limited credit is reported where the initial value was given, and this subset grants none. */
  if (f.type == VALUE_FILE) memset(f.value.initial, 0, sizeof f.value.initial);
  TRY(reply(x, &f, 4 + details_length(&f)));
  if (f.type != CYCLIC_FILE) return OK;
  TRY(count_records(x, &f, &count));
  return reply_number(x, count, 3);
}

outcome create_file(exchange *x) {
  TRY(require_application(x, FREE_CREATION));
  return add_file(x->self, x->session->application, x->code, x->data, x->length);
}

outcome delete_file(exchange *x) {
  file f;
  TRY(require_application(x, FREE_CREATION));
  TRY(load_file(x->self, x->session->application, x->data[0], &f));
  const record_key settings = file_key(x->session->application, x->data[0]);
  const record_key contents = contents_key(x->session->application, x->data[0]);
  if (x->session->pending.files >> x->data[0] & 1) discard_changes(x->session);
  TRY(outcome_of(x->self->host->begin(x->self)));
  tessera_result result = x->self->host->record_delete(x->self, settings.text);
  if (result == TESSERA_OK) result = x->self->host->record_delete(x->self, contents.text);
  return outcome_of(tessera_finish(x->self, result));
}
