/* zlib, and the one call of it that Swift cannot make, since it starts with a macro. */
#include <stdbool.h>
#include <zlib.h>

/* Inflates an archive's entry, which has no zlib header. Returns whether it has exactly `size` bytes. */
static inline bool tessera_inflate(const Bytef *packed, uInt packed_size, Bytef *contents, uInt size) {
  z_stream stream = {.next_in = (Bytef *)packed, .avail_in = packed_size, .next_out = contents, .avail_out = size};
  if (inflateInit2(&stream, -MAX_WBITS) != Z_OK) return false;
  const bool is_whole = inflate(&stream, Z_FINISH) == Z_STREAM_END && stream.avail_out == 0;
  inflateEnd(&stream);
  return is_whole;
}
