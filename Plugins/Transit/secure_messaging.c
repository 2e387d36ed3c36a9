/* AES authentication, and the MACs and encryption of the session that follows it. */
#include "desfire.h"

static uint32_t padded(uint32_t length) {
  return (length + BLOCK - 1) / BLOCK * BLOCK;
}

/* The usual CRC-32, without its final inversion. */
uint32_t crc32_of(const uint8_t *bytes, uint32_t length) {
  uint32_t crc = UINT32_MAX;
  for (uint32_t i = 0; i < length; i++) {
    crc ^= bytes[i];
    for (int bit = 0; bit < 8; bit++)
      crc = crc >> 1 ^ (crc & 1 ? 0xEDB88320U : 0);
  }
  return crc;
}

/* CBC in place, over at least one block. The last cipher block becomes the IV. */
static outcome chain_cipher(const exchange *x, uint32_t operation, const uint8_t *key, uint8_t *bytes,
                            uint32_t length) {
  uint8_t next_iv[BLOCK];
  if (operation == TESSERA_DECRYPT) memcpy(next_iv, bytes + length - BLOCK, BLOCK);
  tessera_crypto request = tessera_crypto_request(operation, TESSERA_AES_CBC, key, BLOCK, bytes, length);
  request.parameter = x->session->iv;
  request.parameter_length = BLOCK;
  TRY(outcome_of(tessera_crypto_run(x->self, &request, bytes, length)));
  memcpy(x->session->iv, operation == TESSERA_DECRYPT ? next_iv : bytes + length - BLOCK, BLOCK);
  return OK;
}

/* The CMAC becomes the IV. Its first half is what travels. */
static outcome chain_mac(const exchange *x, const uint8_t *bytes, uint32_t length) {
  tessera_crypto request = tessera_crypto_request(TESSERA_MAC, TESSERA_AES_CMAC, x->session->key, BLOCK, bytes, length);
  request.parameter = x->session->iv;
  request.parameter_length = BLOCK;
  return outcome_of(tessera_crypto_run(x->self, &request, x->session->iv, BLOCK));
}

static void rotate_left(uint8_t *target, const uint8_t *source) {
  memcpy(target, source + 1, BLOCK - 1);
  target[BLOCK - 1] = source[0];
}

/* The first pass: the card sends its challenge B, encrypted. */
outcome authenticate(exchange *x) {
  session *s = x->session;
  application app;
  s->is_authenticated = false;
  TRY(load_application(x->self, s->application, &app));
  if (x->data[0] >= app.key_count) return NO_SUCH_KEY;
  s->key_number = x->data[0];
  memset(s->iv, 0, BLOCK);
  TRY(outcome_of(x->self->host->random(x->self, s->key, BLOCK)));
  TRY(reply(x, s->key, BLOCK));
  TRY(chain_cipher(x, TESSERA_ENCRYPT, app.keys[s->key_number].value, s->message, BLOCK));
  s->expected = EXPECT_PROOF;
  return ADDITIONAL_FRAME;
}

/* The second pass: the reader sends its challenge A with B rotated, and the card returns A rotated. */
outcome check_proof(exchange *x) {
  session *s = x->session;
  application app;
  if (x->length != 2 * BLOCK) return LENGTH_ERROR;
  TRY(load_application(x->self, s->application, &app));
  const uint8_t *key = app.keys[s->key_number].value;
  const uint8_t *a = x->data;
  uint8_t b[BLOCK];
  uint8_t rotated[BLOCK];
  memcpy(b, s->key, BLOCK);
  rotate_left(rotated, b);
  TRY(chain_cipher(x, TESSERA_DECRYPT, key, x->data, 2 * BLOCK));
  if (!tessera_equal(x->self, x->data + BLOCK, rotated, BLOCK)) return AUTHENTICATION_ERROR;

  rotate_left(rotated, a);
  TRY(chain_cipher(x, TESSERA_ENCRYPT, key, rotated, BLOCK));
  memcpy(s->key, a, 4);
  memcpy(s->key + 4, b, 4);
  memcpy(s->key + 8, a + 12, 4);
  memcpy(s->key + 12, b + 12, 4);
  memset(s->iv, 0, BLOCK);
  s->is_authenticated = true;
  return reply(x, rotated, BLOCK);
}

/* Only the commands that write to files come in several frames. */
static outcome require_length(const exchange *x, uint32_t length) {
  if (x->length < length && (x->code == WRITE_DATA || x->code == WRITE_RECORD)) return ADDITIONAL_FRAME;
  return x->length == length ? OK : LENGTH_ERROR;
}

/* Decrypts the `length` bytes that follow the header, and checks their padding. */
outcome decrypt_command(exchange *x, uint32_t header, uint32_t length) {
  TRY(require_length(x, header + padded(length)));
  TRY(chain_cipher(x, TESSERA_DECRYPT, x->session->key, x->data + header, padded(length)));
  for (uint32_t i = header + length; i < x->length; i++) {
    if (x->data[i] != 0) return INTEGRITY_ERROR;
  }
  return OK;
}

/* Checks a command's length and protection, and leaves its payload in the clear. */
outcome unwrap_command(exchange *x, uint32_t header, uint32_t payload, uint8_t mode) {
  const uint32_t end = header + payload;
  if (mode == ENCRYPTED) {
    TRY(decrypt_command(x, header, payload + CRC_LENGTH));
    return read_number(x->data + end, CRC_LENGTH) == crc32_of(x->data - 1, 1 + end) ? OK : INTEGRITY_ERROR;
  }
  TRY(require_length(x, mode == MACED ? end + MAC_LENGTH : end));
  if (!x->session->is_authenticated) return OK;
  /* The MAC moves the IV on even when it does not travel. */
  TRY(chain_mac(x, x->data - 1, 1 + end));
  return mode == PLAIN || tessera_equal(x->self, x->data + end, x->session->iv, MAC_LENGTH) ? OK : INTEGRITY_ERROR;
}

/* In a session, every reply has a MAC or is encrypted. Both cover the status, which for this purpose follows it. */
outcome wrap_reply(exchange *x) {
  session *s = x->session;
  if (!s->is_authenticated) return OK;
  const uint32_t length = s->length;
  TRY(reply_number(x, OK, 1));
  s->length = length;
  if (!x->encrypts_reply) {
    TRY(chain_mac(x, s->message, length + 1));
    return reply(x, s->iv, MAC_LENGTH);
  }
  TRY(reply_number(x, crc32_of(s->message, length + 1), CRC_LENGTH));
  while (s->length % BLOCK != 0)
    TRY(reply_number(x, 0, 1));
  return chain_cipher(x, TESSERA_ENCRYPT, s->key, s->message, s->length);
}
