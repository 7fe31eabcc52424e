/* Lets a program handle its own faults, as a guard page or a probe needs, and notices a handler
 * that only reports the crash and ends the program. */
#include "runtime.h"

#include <signal.h>

typedef void (*handler)(int);

int __real_sigaction(int, const struct sigaction *, struct sigaction *);
handler __real_signal(int, handler);
handler __real___sysv_signal(int, handler);

static struct sigaction wanted[NSIG]; /* What the program has asked for. */
static struct sigaction usual[NSIG];  /* What reports a crash: the sanitizer's handler, or ours. */
static uint8_t is_taken[NSIG];
/* A handler that jumps away leaves these set, so only the stack tells whether it still runs. */
static volatile int handling;
static const void *volatile handler_call;

static int is_fault(int number)
{
    return argvfuzz_shared && (number == SIGSEGV || number == SIGBUS || number == SIGFPE
                               || number == SIGILL || number == SIGTRAP);
}

static __attribute__((noinline)) void call_handler(int number, siginfo_t *info, void *context)
{
    struct sigaction action = wanted[number];
    handler_call = __builtin_return_address(0);
    if (action.sa_flags & SA_RESETHAND) {
        wanted[number].sa_handler = SIG_DFL;
        __real_sigaction(number, &usual[number], NULL);
    }
    action.sa_sigaction(number, info, context);
}

static void on_fault(int number, siginfo_t *info, void *context)
{
    handling = number;
    call_handler(number, info, context);
    handling = 0;
}

void argvfuzz_failing(void)
{
    if (handling && argvfuzz_shared)
        argvfuzz_report_handled(handling, handler_call);
}

int __wrap_sigaction(int number, const struct sigaction *action, struct sigaction *old)
{
    if (!is_fault(number))
        return __real_sigaction(number, action, old);
    if (number == SIGTRAP && argvfuzz_shared->line_count) /* It stays with `lines.c`. */
        return __real_sigaction(number, NULL, old);
    if (!is_taken[number] && __real_sigaction(number, NULL, &usual[number]))
        return -1;
    if (!is_taken[number])
        wanted[number] = usual[number];
    is_taken[number] = 1;
    struct sigaction previous = wanted[number];
    if (action) {
        struct sigaction ours = wanted[number] = *action;
        ours.sa_sigaction = on_fault;
        /* After an overflow of the stack, only the signal stack has room. */
        ours.sa_flags = (ours.sa_flags | SA_SIGINFO | SA_ONSTACK) & ~SA_RESETHAND;
        if (action->sa_handler == SIG_DFL || action->sa_handler == usual[number].sa_handler)
            ours = usual[number];
        __real_sigaction(number, action->sa_handler == SIG_IGN ? action : &ours, NULL);
    }
    if (old)
        *old = previous;
    return 0;
}

static handler set_handler(int number, handler function, int flags)
{
    struct sigaction action = {.sa_handler = function, .sa_flags = flags}, old;
    return __wrap_sigaction(number, &action, &old) ? SIG_ERR : old.sa_handler;
}

handler __wrap_signal(int number, handler function)
{
    return is_fault(number) ? set_handler(number, function, SA_RESTART)
                            : __real_signal(number, function);
}

/* This is `signal` in a program that is compiled as strict C. */
handler __wrap___sysv_signal(int number, handler function)
{
    return is_fault(number) ? set_handler(number, function, SA_RESETHAND | SA_NODEFER)
                            : __real___sysv_signal(number, function);
}
