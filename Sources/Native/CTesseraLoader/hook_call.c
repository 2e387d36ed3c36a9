#include "hook_call.h"

#include <ffi.h>

enum { WIDTH = 0x0F, SLOT_LIMIT = 2 * TESSERA_HOOK_PARAMETER_LIMIT };

/* Room for any one C argument. */
typedef union slot {
  uint32_t u32;
  uint64_t u64;
  ffi_arg widened;
  const void *pointer;
} slot;

typedef struct frame {
  ffi_type *types[SLOT_LIMIT];
  slot slots[SLOT_LIMIT];
  void *addresses[SLOT_LIMIT];
  unsigned count;
} frame;

static ffi_type *number_type(unsigned kind) {
  const bool is_signed = (kind & tessera_kind_signed) != 0;
  switch (kind & WIDTH) {
  case 1: return is_signed ? &ffi_type_sint8 : &ffi_type_uint8;
  case 2: return is_signed ? &ffi_type_sint16 : &ffi_type_uint16;
  case 4: return is_signed ? &ffi_type_sint32 : &ffi_type_uint32;
  case 8: return is_signed ? &ffi_type_sint64 : &ffi_type_uint64;
  default: return kind == tessera_kind_status ? &ffi_type_uint16 : &ffi_type_void;
  }
}

static slot *push(frame *f, ffi_type *type) {
  f->types[f->count] = type;
  f->addresses[f->count] = &f->slots[f->count];
  return &f->slots[f->count++];
}

tessera_status tessera_call_hook(const tessera_hook *hook, const uint8_t *kinds, uint32_t kind_count,
                                 const tessera_instance *self, const uint8_t *arguments, uint32_t length,
                                 tessera_response *value) {
  if (hook->flags & TESSERA_HOOK_PACKED) {
    return ((tessera_packed_hook)hook->function)(self, hook->context, arguments, length, value);
  }
  frame f = {.count = 0};
  slot out = {.u64 = 0};
  unsigned width = kinds[0] & WIDTH;
  for (const uint8_t *kind = kinds + 1; kind < kinds + kind_count; kind++) {
    if (*kind == tessera_kind_self) {
      push(&f, &ffi_type_pointer)->pointer = self;
    } else if (*kind & tessera_kind_out) {
      width = *kind & WIDTH;
      push(&f, &ffi_type_pointer)->pointer = width ? (void *)&out : (void *)value;
    } else if (*kind == tessera_kind_bytes) {
      push(&f, &ffi_type_pointer)->pointer = arguments + sizeof(uint32_t);
      slot *count = memcpy(push(&f, &ffi_type_uint32), arguments, sizeof(uint32_t));
      arguments += sizeof(uint32_t) + count->u32;
    } else {
      memcpy(push(&f, number_type(*kind)), arguments, *kind & WIDTH);
      arguments += *kind & WIDTH;
    }
  }
  ffi_cif interface;
  if (ffi_prep_cif(&interface, FFI_DEFAULT_ABI, f.count, number_type(kinds[0]), f.types) != FFI_OK) {
    return TESSERA_SW_UNKNOWN_FAULT;
  }
  slot result = {.u64 = 0};
  ffi_call(&interface, hook->function, &result, f.addresses);
  /* libffi returns a narrow number in a whole register, whose low bytes come first as a packed value's do. */
  tessera_reply(value, kinds[0] & WIDTH ? &result : &out, width);
  return kinds[0] == tessera_kind_status ? (tessera_status)result.widened : TESSERA_SW_SUCCESS;
}
