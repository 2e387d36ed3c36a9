/* Host cryptography. One service runs every operation, so a later host can add algorithms without a new ABI.
 *
 * Formats, with all numbers big-endian:
 *   AES key          16, 24 or 32 bytes.
 *   DES key          8 (single), 16 (two-key 3DES) or 24 bytes. Parity is ignored.
 *   EC private key   the scalar: 32 bytes on P-256, 48 on P-384.
 *   EC public key    04, X, Y.
 *   ECDSA signature  DER: a SEQUENCE of r and s.
 *   RSA private key  the public exponent in 4 bytes, then p and q, of equal length.
 *   RSA public key   the public exponent in 4 bytes, then the modulus: 512 to 4,096 bits.
 */
#ifndef TESSERA_CRYPTO_H
#define TESSERA_CRYPTO_H

#include <stdbool.h>
#include <string.h>

#include "host.h"

/* Operation                      key          input             parameter        output */
#define TESSERA_ENCRYPT 1    /*   key          whole blocks      IV, or none      as long as the input */
#define TESSERA_DECRYPT 2    /*   the same; for RSA these two are the raw public and private operations */
#define TESSERA_MAC 3        /*   key          message           CMAC IV or none  the full MAC */
#define TESSERA_DIGEST 4     /*   none         message           none             the hash */
#define TESSERA_GENERATE 5   /*   none         RSA: 2-byte bits  RSA: e, or none  a private key */
#define TESSERA_PUBLIC_KEY 6 /*   private key  none              none             its public key */
#define TESSERA_SIGN 7       /*   private key  a hash            none             an ECDSA signature */
#define TESSERA_VERIFY 8     /*   public key   a hash            the signature    none; TESSERA_E_BAD_DATA if wrong */
#define TESSERA_AGREE 9      /*   private key  a public key      none             ECDH: the shared X */
#define TESSERA_COMPARE 10   /*   none         bytes             bytes            none; TESSERA_E_BAD_DATA if unequal */

#define TESSERA_NO_ALGORITHM 0x0000 /* For TESSERA_COMPARE, whose time does not depend on where the bytes differ. */
#define TESSERA_AES_ECB 0x0101
#define TESSERA_AES_CBC 0x0102
#define TESSERA_AES_CMAC 0x0103
#define TESSERA_DES_ECB 0x0201
#define TESSERA_DES_CBC 0x0202
#define TESSERA_DES_CMAC 0x0203
#define TESSERA_SHA1 0x0301
#define TESSERA_SHA224 0x0302
#define TESSERA_SHA256 0x0303
#define TESSERA_SHA384 0x0304
#define TESSERA_SHA512 0x0305
#define TESSERA_HMAC_SHA1 0x0401
#define TESSERA_HMAC_SHA224 0x0402
#define TESSERA_HMAC_SHA256 0x0403
#define TESSERA_HMAC_SHA384 0x0404
#define TESSERA_HMAC_SHA512 0x0405
#define TESSERA_P256 0x0501
#define TESSERA_P384 0x0502
#define TESSERA_RSA 0x0601

/* One operation. The caller owns it and all its buffers. `output` may overlap any other buffer.
 * An absent IV is all zero, and an absent RSA exponent is 65537. An output that does not fit is a misuse. */
typedef struct tessera_crypto {
  uint32_t size;
  uint32_t operation;
  uint32_t algorithm;
  uint32_t key_length;
  const void *key;
  const void *input;
  const void *parameter;
  void *output;
  uint32_t input_length;
  uint32_t parameter_length;
  uint32_t output_capacity;
  uint32_t output_length; /* Set by the host. */
} tessera_crypto;

/* A request with a key and an input, to which the caller adds a parameter and an output as needed. */
static inline tessera_crypto tessera_crypto_request(uint32_t operation, uint32_t algorithm, const void *key,
                                                    uint32_t key_length, const void *input, uint32_t input_length) {
  tessera_crypto request;
  memset(&request, 0, sizeof request);
  request.size = sizeof request;
  request.operation = operation;
  request.algorithm = algorithm;
  request.key = key;
  request.key_length = key_length;
  request.input = input;
  request.input_length = input_length;
  return request;
}

/* Runs a request into `output`, and leaves the length in `request->output_length`. */
static inline tessera_result tessera_crypto_run(const tessera_instance *self, tessera_crypto *request, void *output,
                                                uint32_t capacity) {
  request->output = output;
  request->output_capacity = capacity;
  return self->host->crypto(self, request);
}

/* Compares secrets in constant time. */
static inline bool tessera_equal(const tessera_instance *self, const void *one, const void *other, uint32_t length) {
  tessera_crypto request = tessera_crypto_request(TESSERA_COMPARE, TESSERA_NO_ALGORITHM, NULL, 0, one, length);
  request.parameter = other;
  request.parameter_length = length;
  return self->host->crypto(self, &request) == TESSERA_OK;
}

#endif
