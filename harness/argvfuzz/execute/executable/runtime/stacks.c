/* Puts reports and stacks where the fuzzer finds them, whatever the program does with stderr.
 * Stacks have the form that the sanitizer gives them when it doesn't symbolize. */
#include "runtime.h"

#include <dlfcn.h>
#include <errno.h>
#include <execinfo.h>
#include <link.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MOST_FRAMES = 96, SIGNAL_STACK = 1 << 17 };
enum { BELOW_HANDLER = 3 }; /* report_stack, the handler, and the way back from a signal. */

static char program[4096];

int __real_sigaction(int, const struct sigaction *, struct sigaction *);
WEAK void __asan_set_error_report_callback(void (*)(const char *));

static uint32_t append(uint32_t at, const char *text)
{
    while (*text && at < REPORT_SIZE)
        argvfuzz_shared->report[at++] = *text++;
    return at;
}

static void report(const char *text)
{
    argvfuzz_failing();
    if (argvfuzz_shared)
        argvfuzz_shared->report_size = append(argvfuzz_shared->report_size, text);
}

/* `exact` is the depth of the frame that a signal stopped. Each other has a return address, which
 * is one past its call. */
static void report_frames(const char *title, void **frames, int count, int exact)
{
    char line[sizeof program + 64];
    if (!argvfuzz_shared)
        return;
    uint32_t at = append(argvfuzz_shared->report_size, title);
    for (int i = 0; i < count; i++) {
        Dl_info symbol;
        struct link_map *module;
        uintptr_t pc = (uintptr_t)frames[i] - (i != exact);
        if (!dladdr1(frames[i], &symbol, (void **)&module, RTLD_DL_LINKMAP))
            continue;
        snprintf(line, sizeof line, "    #%d 0x%zx  (%s+0x%zx)\n", i, pc,
                 *module->l_name ? module->l_name : program, pc - module->l_addr);
        at = append(at, line);
    }
    /* Only now, since the fuzzer may end the program as soon as the size has grown. */
    argvfuzz_shared->report_size = at;
}

static __attribute__((noinline)) void report_stack(const char *title, int exact)
{
    void *frames[MOST_FRAMES];
    report_frames(title, frames, backtrace(frames, MOST_FRAMES), exact);
}

void argvfuzz_report_handled(int number, const void *handler_call)
{
    void *frames[MOST_FRAMES];
    char title[32];
    int count = backtrace(frames, MOST_FRAMES);
    snprintf(title, sizeof title, "SIGNAL %d\n", number);
    /* After that frame comes the way back from the signal, and then the fault. */
    for (int i = 0; i + 2 < count; i++)
        if (frames[i] == handler_call)
            report_frames(title, frames + i + 2, count - i - 2, 0);
}

static void on_sample(int number)
{
    int saved = errno;
    (void)number;
    report_stack("SAMPLE\n", BELOW_HANDLER);
    errno = saved;
}

static void on_fatal_signal(int number)
{
    char title[32];
    argvfuzz_failing();
    snprintf(title, sizeof title, "SIGNAL %d\n", number);
    report_stack(title, BELOW_HANDLER);
    struct sigaction fatal = {.sa_handler = SIG_DFL}; /* A program's handler may have called us. */
    __real_sigaction(number, &fatal, NULL);
    raise(number);
}

#ifdef ARGVFUZZ_RUST
int __real__Unwind_RaiseException(void *);
int __wrap__Unwind_RaiseException(void *exception)
{
    report_stack("PANIC\n", -1);
    return __real__Unwind_RaiseException(exception);
}
#endif

void argvfuzz_prepare_stacks(void)
{
    static const int fatal[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP};
    struct sigaction action = {.sa_handler = on_sample, .sa_flags = SA_RESTART | SA_ONSTACK};
    void *frame;
    backtrace(&frame, 1); /* Its first call loads a library, which no signal handler may. */
    if (readlink("/proc/self/exe", program, sizeof program - 1) < 0)
        program[0] = 0;
    __real_sigaction(SIGURG, &action, NULL);
    if (__asan_set_error_report_callback) {
        __asan_set_error_report_callback(report);
        return;
    }
    stack_t stack = {.ss_size = SIGNAL_STACK};
    stack.ss_sp = mmap(NULL, SIGNAL_STACK, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    sigaltstack(&stack, NULL);
    action = (struct sigaction){.sa_handler = on_fatal_signal, .sa_flags = SA_ONSTACK | SA_RESETHAND};
    for (size_t i = 0; i < sizeof fatal / sizeof *fatal; i++)
        __real_sigaction(fatal[i], &action, NULL);
}
