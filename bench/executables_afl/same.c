/* A mutator for AFL++ that gives its seed, whose last bytes count the inputs in white space. */
#include <stddef.h>

enum { COUNTER = 20 };

void *afl_custom_init(void *afl, unsigned seed) { return afl; }
void afl_custom_deinit(void *data) {}

size_t afl_custom_fuzz(void *data, char *seed, size_t size, char **out, char *other,
                       size_t other_size, size_t most)
{
    static unsigned count;
    for (int bit = 0; bit < COUNTER; bit++)
        seed[size - 1 - bit] = " \n"[count >> bit & 1];
    count++;
    *out = seed;
    return size;
}
