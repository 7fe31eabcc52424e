/* The fork server: stops at `main`, and forks there for each command line that it is sent. */
#include "runtime.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_MODULES = 256, LONGEST_REQUEST = 1 << 22 };
/* The layout of the sanitizer's heap. Where it is another, `after_malloc` only gains less. */
enum { STRETCH = 1 << 16, STRETCHES_IN_CLASS = 1 << 20, SIZE_CLASSES = 64 };
enum { LARGEST_DENSE = 2048 }; /* Larger blocks may leave whole pages untouched. */
enum { POPULATE_WRITE = 23 };  /* For madvise, since Linux 5.14. */

/* The fuzzer looks for this name in the file. Its number changes with the protocol. */
static const char SERVER_VARIABLE[] = "ARGVFUZZ_FORK_SERVER_1";

struct request {
    uint32_t size, words, variables, tracing;
    char text[]; /* The words and then the variables, each ended by a NUL. */
};

struct shared *argvfuzz_shared;
int argvfuzz_tracing;

static struct { uint8_t *start, *end; } modules[MOST_MODULES];
static size_t module_count, edges;
static char **volatile kept_words; /* So that they are no leak, if the user looks for leaks. */

int __real_main(int, char **, char **);
WEAK int __sanitizer_install_malloc_and_free_hooks(void (*)(const volatile void *, size_t),
                                                   void (*)(const volatile void *));
void __real_exit(int) __attribute__((noreturn));
void __real__exit(int) __attribute__((noreturn));

/* Leaks are no findings, and a failed allocation is the program's to handle. Wide red zones catch
 * more, and put small blocks into fewer classes of size, each of which a child has to map anew. */
const char *argvfuzz_asan_options(void)
{
    return "detect_leaks=0:allocator_may_return_null=1:detect_odr_violation=0:redzone=256";
}

void __sanitizer_cov_8bit_counters_init(uint8_t *start, uint8_t *end)
{
    /* A library that an input loads may be gone again when its counters are wanted. */
    if (argvfuzz_shared || module_count == MOST_MODULES || edges + (end - start) > MOST_EDGES)
        return;
    for (size_t i = 0; i < module_count; i++)
        if (modules[i].start == start)
            return;
    modules[module_count].start = start;
    modules[module_count++].end = end;
    edges += end - start;
}

static void copy(uint8_t *to, const volatile uint8_t *from, size_t size)
{
    while (size--)
        *to++ = *from++;
}

void argvfuzz_log(enum tag tag, int detail, uint32_t site, const void *first, size_t first_size,
                  const void *second, size_t second_size)
{
    struct entry entry = {tag, detail, first_size, second_size, 0, site};
    uint32_t size = sizeof entry + first_size + second_size, at = argvfuzz_shared->log_size;
    do
        if (at + size > LOG_SIZE)
            return;
    while (!__atomic_compare_exchange_n(&argvfuzz_shared->log_size, &at, at + size, 0,
                                        __ATOMIC_RELAXED, __ATOMIC_RELAXED));
    uint8_t *place = argvfuzz_shared->log + at;
    copy(place, (uint8_t *)&entry, sizeof entry);
    copy(place + sizeof entry, first, first_size);
    copy(place + sizeof entry + first_size, second, second_size);
}

/* A run that crashes or hangs never gets here, and so never joins the corpus. */
static void publish_counters(void)
{
    uint8_t *to = argvfuzz_shared->counters;
    for (size_t i = 0; i < module_count; i++)
        for (uint8_t *from = modules[i].start; from < modules[i].end; from++, to++)
            *to = *to > *from ? *to : *from; /* The program's own children publish too. */
    if (stdin->_IO_buf_base)
        argvfuzz_shared->read_stdin = 1;
}

void __wrap_exit(int status)
{
    if (status)
        argvfuzz_failing();
    __real_exit(status);
}

void __wrap__exit(int status)
{
    if (status)
        argvfuzz_failing();
    if (argvfuzz_shared)
        publish_counters();
    __real__exit(status);
}

void __wrap__Exit(int status) { __wrap__exit(status); }

static void at_exit(void)
{
    if (argvfuzz_shared)
        publish_counters();
}

/* The bit for a count, with the same classes of counts as libFuzzer has. */
static uint8_t class_of(uint8_t count)
{
    return count < 4 ? 1 << (count - 1) : count >= 128 ? 128 : count >= 32 ? 64
         : count >= 16 ? 32 : count >= 8 ? 16 : 8;
}

static void summarize(struct shared *shared)
{
    for (size_t group = 0; group < (edges + 7) / 8; group++) {
        uint8_t bits = 0, *counts = shared->counters + 8 * group;
        uint64_t any;
        __builtin_memcpy(&any, counts, sizeof any);
        for (int i = 0; any && i < 8; i++) {
            uint8_t *seen = &shared->seen_counts[8 * group + i];
            if (!counts[i])
                continue;
            bits |= 1 << i;
            shared->is_new |= !(*seen & class_of(counts[i]));
            *seen |= class_of(counts[i]);
        }
        shared->edge_bits[group] = bits;
    }
}

static int receive(int from, void *buffer, size_t size)
{
    while (size) {
        long got = syscall(SYS_read, from, buffer, size);
        if (got <= 0 && !(got < 0 && errno == EINTR))
            return 0;
        if (got > 0)
            buffer = (char *)buffer + got, size -= got;
    }
    return 1;
}

/* Puts pointers to the next `count` strings, and a null one, at `vector`. Returns the rest. */
static char *split(char *text, uint32_t count, char **vector)
{
    for (; count--; text += length_of(text, SIZE_MAX) + 1)
        *vector++ = text;
    *vector = NULL;
    return text;
}

/* The sanitizer sees a read past the end of a word only if the word is a block of its own. */
static int call_main(int argc, char **argv, char **envp)
{
    char **words = calloc(argc + 1, sizeof *words);
    for (int i = 0; words && i < argc; i++)
        if (!(words[i] = strdup(argv[i])))
            words = NULL;
    if (argvfuzz_shared && argvfuzz_shared->line_count)
        argvfuzz_watch_lines();
    errno = 0;
    return __real_main(argc, kept_words = words ? words : argv, envp);
}

/* The sanitizer maps its heap in stretches, each for blocks of one size, and a new page costs it
 * two faults. Once a size has filled its first stretch, each further one is brought in at once. */
static void after_malloc(const volatile void *block, size_t size)
{
    static uintptr_t latest[SIZE_CLASSES];
    uintptr_t stretch = (uintptr_t)block / STRETCH, place = stretch % STRETCHES_IN_CLASS;
    uintptr_t *known = &latest[stretch / STRETCHES_IN_CLASS % SIZE_CLASSES];
    if (size > LARGEST_DENSE || !place || stretch <= *known)
        return;
    int saved = errno;
    syscall(SYS_madvise, (*known = stretch) * STRETCH, STRETCH, POPULATE_WRITE);
    errno = saved;
}

static void before_free(const volatile void *block) { (void)block; }

static struct shared *attach(int memory)
{
    int both = PROT_READ | PROT_WRITE;
    struct shared *shared = mmap(NULL, sizeof *shared, both, MAP_SHARED, memory, 0);
    if (shared == MAP_FAILED)
        __real__exit(126);
    argvfuzz_prepare_hooks();
    argvfuzz_prepare_stacks();
    atexit(at_exit);
    if (__sanitizer_install_malloc_and_free_hooks)
        __sanitizer_install_malloc_and_free_hooks(after_malloc, before_free);
    for (size_t i = 0; i < module_count; i++)
        for (volatile uint8_t *counter = modules[i].start; counter < modules[i].end; counter++)
            *counter = 0;
    return shared;
}

static int has_threads(void)
{
    struct stat tasks; /* It has a link for each thread, and two more. */
    return !stat("/proc/self/task", &tasks) && tasks.st_nlink > 3;
}

/* Returns only in a child. */
static struct request *serve(int requests, int replies, struct shared *shared)
{
    int status = 0;
    /* A request of nothing but empty words needs a pointer for each of its bytes. */
    struct request *request = mmap(NULL, 10 * LONGEST_REQUEST, PROT_READ | PROT_WRITE,
                                   MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (request == MAP_FAILED)
        __real__exit(126);
    char *folder = getcwd(NULL, 0);
    fflush(NULL);
    shared->edges = edges;
    shared->can_watch_lines = 1;
    while (syscall(SYS_write, replies, &status, sizeof status) == sizeof status
           && receive(requests, request, sizeof *request) && request->size <= LONGEST_REQUEST
           && receive(requests, request->text, request->size)) {
        memset(shared->counters, 0, edges);
        shared->log_size = shared->report_size = shared->read_stdin = shared->is_new = 0;
        shared->was_denied = 0;
        pid_t child = fork();
        if (child == 0) {
            close(requests);
            close(replies);
            /* It may signal its own group, and must not outlive the server. */
            setpgid(0, 0);
            syscall(SYS_prctl, PR_SET_PDEATHSIG, SIGKILL);
            if (chdir(folder)) /* An earlier input may have put another in its place. */
                __real__exit(126);
            argvfuzz_shared = shared;
            argvfuzz_tracing = request->tracing;
            return request;
        }
        if (child < 0)
            break;
        shared->child = child;
        struct rusage used = {0};
        while (wait4(child, &status, 0, &used) < 0 && errno == EINTR)
            ;
        shared->microseconds = (used.ru_utime.tv_sec + used.ru_stime.tv_sec) * 1000000
                               + used.ru_utime.tv_usec + used.ru_stime.tv_usec;
        shared->child = 0;
        summarize(shared);
    }
    __real__exit(0);
}

int __wrap_main(int argc, char **argv, char **envp)
{
    const char *descriptors = getenv(SERVER_VARIABLE);
    int requests, replies, memory, tracing;
    if (descriptors && sscanf(descriptors, "child %d,%d", &memory, &tracing) == 2) {
        unsetenv(SERVER_VARIABLE);
        argvfuzz_shared = attach(memory);
        argvfuzz_tracing = tracing;
        close(memory);
        return call_main(argc, argv, environ);
    }
    if (!descriptors || sscanf(descriptors, "%d,%d,%d", &requests, &replies, &memory) != 3)
        return call_main(argc, argv, envp);
    /* A fork lacks the threads that were started before `main`, so it must start anew. */
    int starts_anew = has_threads();
    struct shared *shared = attach(memory);
    if (!starts_anew)
        close(memory);
    struct request *request = serve(requests, replies, shared);
    char **words = (char **)(request->text + (request->size + 7) / 8 * 8);
    words[0] = argv[0];
    environ = words + request->words + 2;
    split(split(request->text, request->words, words + 1), request->variables, environ);
    if (starts_anew) {
        char variable[sizeof SERVER_VARIABLE + 32];
        snprintf(variable, sizeof variable, "%s=child %d,%d", SERVER_VARIABLE, memory,
                 argvfuzz_tracing);
        environ[request->variables] = variable;
        environ[request->variables + 1] = NULL;
        syscall(SYS_execve, "/proc/self/exe", words, environ);
        __real__exit(126);
    }
    return call_main(request->words + 1, words, environ);
}
