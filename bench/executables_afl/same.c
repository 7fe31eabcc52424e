/* A mutator for AFL++ that gives its seed, with a space and a line end in turn as the last byte. */
#include <stddef.h>

void *afl_custom_init(void *afl, unsigned seed) { return afl; }
void afl_custom_deinit(void *data) {}

size_t afl_custom_fuzz(void *data, char *seed, size_t size, char **out, char *other,
                       size_t other_size, size_t most)
{
    static int turn;
    seed[size - 1] = " \n"[turn ^= 1];
    *out = seed;
    return size;
}
