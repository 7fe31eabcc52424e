/* What argvfuzz-cc links into a program. It is compiled without coverage or a sanitizer, and does
 * nothing until the fuzzer starts the program as a fork server. `forkserver.py` is the other side. */
#define _GNU_SOURCE
#include <stddef.h>
#include <stdint.h>

#define INTERNAL __attribute__((visibility("hidden")))
#define WEAK __attribute__((weak))

enum {
    LOG_SIZE = (1 << 19) - 64,
    REPORT_SIZE = 1 << 19,
    SITES = 1 << 18,
    MOST_EDGES = 1 << 22,
    MOST_LINES = 1 << 21,
    LONGEST_COMPARED = 64,
};

/* Where the code of a line of source begins, in the file with this inode. */
struct line {
    uint64_t inode;
    uint32_t offset, was_reached;
};

/* Every page that a child touches costs it a fault, so the log begins on the header's page. */
struct shared {
    uint32_t edges, child, log_size, report_size, read_stdin, is_new, microseconds, was_denied;
    uint32_t line_count, can_watch_lines, unused[6];
    uint8_t log[LOG_SIZE];
    char report[REPORT_SIZE];
    uint8_t settled[SITES]; /* Comparisons that need no more attention. */
    uint8_t counters[MOST_EDGES], seen_counts[MOST_EDGES], edge_bits[MOST_EDGES / 8];
    struct line lines[MOST_LINES];
};

/* An entry of the log: this, and then its two strings of bytes. */
struct entry {
    uint8_t tag, detail;
    uint16_t first_size, second_size, unused;
    uint32_t site;
};

enum tag { READ, SOUGHT, LISTED, VARIABLE, TABLE, OPTION, NUMBERS, CONSTANT, TEXTS, KEYWORD };

extern INTERNAL struct shared *argvfuzz_shared; /* Null unless an input is running. */
extern INTERNAL int argvfuzz_tracing;           /* Whether comparisons are logged. */

INTERNAL void argvfuzz_log(enum tag tag, int detail, uint32_t site, const void *first,
                           size_t first_size, const void *second, size_t second_size);
INTERNAL void argvfuzz_prepare_hooks(void);
INTERNAL void argvfuzz_prepare_stacks(void);
INTERNAL void argvfuzz_watch_lines(void);
/* Records a crash, if the stack has this return address of a call of the signal's handler. */
INTERNAL void argvfuzz_report_handled(int number, const void *handler_call);
/* The process is ending in failure. That is a crash if a handler for a fault is ending it. */
INTERNAL void argvfuzz_failing(void);

/* The library's own strlen is the sanitizer's, which would report the program's fault as ours. */
static inline size_t length_of(const char *text, size_t most)
{
    size_t size = 0;
    while (text && size < most && ((const volatile char *)text)[size])
        size++;
    return size;
}
