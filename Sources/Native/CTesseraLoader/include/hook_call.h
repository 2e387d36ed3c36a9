/* Calls a test hook through libffi, in the host or in a worker. */
#ifndef TESSERA_HOOK_CALL_H
#define TESSERA_HOOK_CALL_H

#include <tessera.h>

#define TESSERA_HOOK_PARAMETER_LIMIT 16

/* A signature, which the host has checked, is a byte for the result and one for each parameter. That of a number is its
 * width in bytes. */
enum {
  tessera_kind_void = 0x00,
  tessera_kind_signed = 0x10, /* Added to a width. */
  tessera_kind_self = 0x20,
  tessera_kind_bytes = 0x30,
  tessera_kind_status = 0x40,
  tessera_kind_out = 0x80, /* Added to a number's kind, or to that of bytes. */
};

/* The arguments and the value are packed as for a tessera_packed_hook. */
tessera_status tessera_call_hook(const tessera_hook *hook, const uint8_t *kinds, uint32_t kind_count,
                                 const tessera_instance *self, const uint8_t *arguments, uint32_t length,
                                 tessera_response *value);

#endif
