/* Logs what a traced run compares: numbers by SanitizerCoverage, text by the sanitizer's hooks. */
#include "runtime.h"

#define CALLER ((uintptr_t)__builtin_return_address(0))

enum { MOST_CONSTANT = 6, MOST_VARIABLE = 24, MOST_TEXTS = 250 }; /* For one site in one run. */

extern const char __executable_start[], __data_start[];

static uint8_t logged_at[SITES], pairs_logged[1 << 17];

static uint64_t mix(uint64_t hash, uint64_t value)
{
    hash = (hash ^ value) * 0x9E3779B97F4A7C15u;
    return hash ^ hash >> 32;
}

/* The program is loaded somewhere else each time, and a site is the same in each. */
static uint32_t site_of(uintptr_t pc, uint64_t constant)
{
    return mix(mix(0, pc - (uintptr_t)__executable_start), constant) % SITES;
}

static int is_news(uint32_t site, uint64_t operands, int most)
{
    uint32_t bit = mix(mix(0, site), operands) % (8 * sizeof pairs_logged);
    if (logged_at[site] >= most || pairs_logged[bit / 8] & 1 << bit % 8)
        return 0;
    pairs_logged[bit / 8] |= 1 << bit % 8;
    logged_at[site]++;
    return 1;
}

static __attribute__((noinline)) void constant(uintptr_t pc, uint64_t wanted, uint64_t got, int size)
{
    uint32_t site = site_of(pc, wanted);
    if (argvfuzz_shared->settled[site])
        return;
    if (wanted == got)
        argvfuzz_shared->settled[site] = 1;
    else if (is_news(site, got, MOST_CONSTANT))
        argvfuzz_log(CONSTANT, 0, site, &got, size, &wanted, size);
}

static __attribute__((noinline)) void numbers(uintptr_t pc, uint64_t a, uint64_t b, int size)
{
    uint32_t site = site_of(pc, 0);
    if (a != b && !argvfuzz_shared->settled[site] && is_news(site, mix(mix(0, a), b), MOST_VARIABLE))
        argvfuzz_log(NUMBERS, 0, site, &a, size, &b, size);
}

#define CALLBACKS(size, type)                                 \
    void __sanitizer_cov_trace_cmp##size(type a, type b)       \
    {                                                          \
        if (__builtin_expect(argvfuzz_tracing, 0))             \
            numbers(CALLER, a, b, size);                       \
    }                                                          \
    void __sanitizer_cov_trace_const_cmp##size(type a, type b) \
    {                                                          \
        if (__builtin_expect(argvfuzz_tracing, 0))             \
            constant(CALLER, a, b, size);                      \
    }
CALLBACKS(1, uint8_t)
CALLBACKS(2, uint16_t)
CALLBACKS(4, uint32_t)
CALLBACKS(8, uint64_t)

/* `cases` holds their number, their width in bits, and then each. */
void __sanitizer_cov_trace_switch(uint64_t value, uint64_t *cases)
{
    if (__builtin_expect(argvfuzz_tracing, 0))
        for (uint64_t i = 0; i < cases[0]; i++)
            constant(CALLER, cases[2 + i], value, (cases[1] + 7) / 8);
}

static int is_literal(const char *text) { return text >= __executable_start && text < __data_start; }

static size_t least(size_t a, size_t b) { return a < b ? a : b; }

static void compared(uintptr_t pc, const char *a, size_t a_size, const char *b, size_t b_size)
{
    if (is_literal(a)) {
        if (!is_literal(b))
            compared(pc, b, b_size, a, a_size);
        return;
    }
    uint64_t wanted = 0, got = 0;
    for (size_t i = 0; i < a_size; i++)
        got = mix(got, a[i] + 1);
    for (size_t i = 0; i < b_size; i++)
        wanted = mix(wanted, b[i] + 1);
    uint32_t site = site_of(pc, is_literal(b) ? wanted : 0);
    if (is_news(site, got + 3 * wanted, is_literal(b) ? 2 * MOST_CONSTANT : MOST_TEXTS))
        argvfuzz_log(is_literal(b) ? KEYWORD : TEXTS, 0, site, a, a_size, b, b_size);
}

/* A parser that takes abbreviations compares only as much as it was given; a literal is told whole. */
static size_t string_size(const char *text, size_t most)
{
    return length_of(text, is_literal(text) ? LONGEST_COMPARED : least(most, LONGEST_COMPARED));
}

static void strings(void *pc, const char *a, const char *b, size_t most, int differ)
{
    if (argvfuzz_tracing && differ)
        compared((uintptr_t)pc, a, string_size(a, most), b, string_size(b, most));
}

void __sanitizer_weak_hook_strcmp(void *pc, const char *a, const char *b, int result)
{
    strings(pc, a, b, SIZE_MAX, result);
}

void __sanitizer_weak_hook_strcasecmp(void *pc, const char *a, const char *b, int result)
{
    strings(pc, a, b, SIZE_MAX, result);
}

void __sanitizer_weak_hook_strncmp(void *pc, const char *a, const char *b, size_t size, int result)
{
    strings(pc, a, b, size, result);
}

void __sanitizer_weak_hook_strncasecmp(void *pc, const char *a, const char *b, size_t size, int result)
{
    strings(pc, a, b, size, result);
}

void __sanitizer_weak_hook_strstr(void *pc, const char *text, const char *part, char *found)
{
    strings(pc, text, part, SIZE_MAX, !found);
}

void __sanitizer_weak_hook_strcasestr(void *pc, const char *text, const char *part, char *found)
{
    strings(pc, text, part, SIZE_MAX, !found);
}

void __sanitizer_weak_hook_memmem(void *pc, const void *data, size_t size, const void *part,
                                  size_t part_size, void *found)
{
    if (argvfuzz_tracing && !found)
        compared((uintptr_t)pc, data, least(size, LONGEST_COMPARED), part,
                 least(part_size, LONGEST_COMPARED));
}

/* std::string compares only as many bytes as the shorter side has. */
static size_t bytes_size(const char *data, size_t size)
{
    size_t whole = is_literal(data) ? length_of(data, LONGEST_COMPARED) : 0;
    return whole > size && whole < LONGEST_COMPARED ? whole : least(size, LONGEST_COMPARED);
}

void __sanitizer_weak_hook_memcmp(void *pc, const void *a, const void *b, size_t size, int result)
{
    if (argvfuzz_tracing && result)
        compared((uintptr_t)pc, a, bytes_size(a, size), b, bytes_size(b, size));
}

#ifdef ARGVFUZZ_RUST
/* Without a sanitizer to call the hooks, the linker sends these calls here. */
int __real_memcmp(const void *, const void *, size_t);

int __wrap_memcmp(const void *a, const void *b, size_t size)
{
    int result = __real_memcmp(a, b, size);
    if (argvfuzz_tracing && result)
        compared(CALLER, a, least(size, LONGEST_COMPARED), b, least(size, LONGEST_COMPARED));
    return result;
}

int __wrap_bcmp(const void *, const void *, size_t) __attribute__((alias("__wrap_memcmp")));
#endif
