/* Reading and changing files. A command starts with the file's number; most go on with an offset and a length. */
#include "desfire.h"

enum { RANGE_HEADER = 7, VALUE_LENGTH = 4 };

static uint32_t offset_of(const exchange *x) {
  return read_number(x->data + 1, 3);
}

static uint32_t length_of(const exchange *x) {
  return read_number(x->data + 4, 3);
}

static outcome reply_contents(exchange *x, const file *f, uint32_t offset, uint32_t length) {
  const record_key key = contents_key(x->session->application, x->data[0]);
  uint8_t *space = extend_reply(x, length);
  if (!space) return LENGTH_ERROR;
  x->encrypts_reply = f->mode == ENCRYPTED;
  return outcome_of(x->self->host->record_read(x->self, key.text, offset, space, length, &length));
}

/* Unwraps the payload of a write that must end within `size` bytes. */
static outcome receive_payload(exchange *x, const file *f, uint32_t size) {
  if (length_of(x) == 0) return LENGTH_ERROR;
  if (offset_of(x) + length_of(x) > size) return BOUNDARY_ERROR;
  return unwrap_command(x, RANGE_HEADER, length_of(x), f->mode);
}

/* A length of 0 reads to the end. */
outcome read_data(exchange *x) {
  file f;
  TRY(open_file(x, DATA_FILE, READ | READ_WRITE, &f));
  const uint32_t size = read_number(f.data.size, 3);
  if (offset_of(x) >= size || length_of(x) > size - offset_of(x)) return BOUNDARY_ERROR;
  return reply_contents(x, &f, offset_of(x), length_of(x) ? length_of(x) : size - offset_of(x));
}

/* A standard data file changes at once, with no commit. */
outcome write_data(exchange *x) {
  file f;
  TRY(open_file(x, DATA_FILE, WRITE | READ_WRITE, &f));
  TRY(receive_payload(x, &f, read_number(f.data.size, 3)));
  const record_key key = contents_key(x->session->application, x->data[0]);
  return outcome_of(
      x->self->host->record_write(x->self, key.text, offset_of(x), x->data + RANGE_HEADER, length_of(x), 0));
}

/* The committed value. */
outcome get_value(exchange *x) {
  file f;
  TRY(open_file(x, VALUE_FILE, READ | WRITE | READ_WRITE, &f));
  return reply_contents(x, &f, 0, VALUE_LENGTH);
}

/* Credit and Debit. Any right to a purse may take from it, but only read-write may add to it. */
outcome change_value(exchange *x) {
  file f;
  TRY(open_file(x, VALUE_FILE, x->code == CREDIT ? READ_WRITE : READ | WRITE | READ_WRITE, &f));
  TRY(unwrap_command(x, 1, VALUE_LENGTH, f.mode));
  const uint8_t number = x->data[0];
  const int64_t amount = (int32_t)read_number(x->data + 1, VALUE_LENGTH);
  if (amount < 0) return PARAMETER_ERROR;

  pending_changes *pending = &x->session->pending;
  if (!(pending->files >> number & 1)) {
    const record_key key = contents_key(x->session->application, number);
    uint8_t committed[VALUE_LENGTH];
    TRY(outcome_of(tessera_load(x->self, key.text, committed, sizeof committed)));
    pending->values[number] = (int32_t)read_number(committed, VALUE_LENGTH);
  }
  const int64_t value = pending->values[number] + (x->code == CREDIT ? amount : -amount);
  if (value < (int32_t)read_number(f.value.minimum, 4) || value > (int32_t)read_number(f.value.maximum, 4)) {
    tessera_log(x->self, "file %u cannot go from %d to %lld", number, pending->values[number], (long long)value);
    return BOUNDARY_ERROR;
  }
  pending->values[number] = (int32_t)value;
  pending->files |= 1U << number;
  return OK;
}

/* The offset counts back from the newest record, and a count of 0 reads to the oldest. They return oldest first. */
outcome read_records(exchange *x) {
  file f;
  uint32_t stored = 0;
  TRY(open_file(x, CYCLIC_FILE, READ | READ_WRITE, &f));
  TRY(count_records(x, &f, &stored));
  if (offset_of(x) >= stored || length_of(x) > stored - offset_of(x)) return BOUNDARY_ERROR;
  const uint32_t size = read_number(f.cyclic.record_size, 3);
  const uint32_t count = length_of(x) ? length_of(x) : stored - offset_of(x);
  return reply_contents(x, &f, (stored - offset_of(x) - count) * size, count * size);
}

/* All writes up to the next commit go to one new record, which starts as zeros. */
outcome write_record(exchange *x) {
  file f;
  TRY(open_file(x, CYCLIC_FILE, WRITE | READ_WRITE, &f));
  const uint8_t number = x->data[0];
  const uint32_t size = read_number(f.cyclic.record_size, 3);
  TRY(receive_payload(x, &f, size));

  pending_changes *pending = &x->session->pending;
  if (!(pending->files >> number & 1)) {
    if (size > PENDING_RECORD_SIZE - pending->records_length) return OUT_OF_MEMORY;
    memset(pending->records + pending->records_length, 0, size);
    pending->record_offsets[number] = pending->records_length;
    pending->records_length += size;
    pending->files |= 1U << number;
  }
  memcpy(pending->records + pending->record_offsets[number] + offset_of(x), x->data + RANGE_HEADER, length_of(x));
  return OK;
}
