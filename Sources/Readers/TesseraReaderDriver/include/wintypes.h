/* pcsc-lite's headers include this by its bare name. Its pkg-config file would serve, but makes every build warn. */
#include <PCSC/wintypes.h>
