/* Tells which lines an input runs: each has a breakpoint, which is taken out as it is reached. */
#include "runtime.h"

#include <link.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <ucontext.h>
#include <unistd.h>

#if defined __x86_64__
typedef uint8_t instruction;
#define BREAKPOINT 0xCC
#define PC(context) (context)->uc_mcontext.gregs[REG_RIP]
enum { PC_IS_PAST = 1 };
#else /* AArch64, the sandbox's other machine. */
typedef uint32_t instruction;
#define BREAKPOINT 0xD4200000
#define PC(context) (context)->uc_mcontext.pc
enum { PC_IS_PAST = 0 };
#endif

/* A hash table by address, at most half full. */
static struct breakpoint {
    instruction *at, replaced;
    uint32_t line;
} *breakpoints;
static size_t slots;
static struct sigaction usual;

int __real_sigaction(int, const struct sigaction *, struct sigaction *);

static struct breakpoint *slot_of(const instruction *at)
{
    size_t slot = (uintptr_t)at * 2654435761u % slots;
    while (breakpoints[slot].at && breakpoints[slot].at != at)
        slot = (slot + 1) % slots;
    return &breakpoints[slot];
}

static void put(instruction *at, instruction code)
{
    *(volatile instruction *)at = code;
    __builtin___clear_cache((char *)at, (char *)(at + 1));
}

static void on_trap(int number, siginfo_t *info, void *context)
{
    ucontext_t *registers = context;
    struct breakpoint *reached = slot_of((instruction *)(PC(registers) - PC_IS_PAST));
    (void)info;
    if (!reached->at) { /* It is the program's own. */
        __real_sigaction(number, &usual, NULL);
        raise(number);
        return;
    }
    argvfuzz_shared->lines[reached->line].was_reached = 1;
    put(reached->at, reached->replaced);
    PC(registers) = (uintptr_t)reached->at;
}

static void plant_in(uintptr_t base, const ElfW(Phdr) *segment, uint64_t inode)
{
    uintptr_t start = base + segment->p_vaddr, page = start & -getpagesize();
    int all = PROT_READ | PROT_WRITE | PROT_EXEC, is_open = 0;
    for (uint32_t i = 0; i < argvfuzz_shared->line_count; i++) {
        struct line *line = &argvfuzz_shared->lines[i];
        instruction *at = (instruction *)(base + line->offset);
        if (line->was_reached || line->inode != inode || (uintptr_t)at - start >= segment->p_filesz)
            continue;
        if (!is_open && mprotect((void *)page, start - page + segment->p_filesz, all))
            return;
        is_open = 1;
        if (*at != BREAKPOINT) {
            *slot_of(at) = (struct breakpoint){at, *at, i};
            put(at, BREAKPOINT);
        }
    }
}

static int plant(struct dl_phdr_info *module, size_t size, void *unused)
{
    struct stat file;
    (void)size, (void)unused;
    if (stat(*module->dlpi_name ? module->dlpi_name : "/proc/self/exe", &file))
        return 0;
    for (int i = 0; i < module->dlpi_phnum; i++)
        if (module->dlpi_phdr[i].p_type == PT_LOAD && module->dlpi_phdr[i].p_flags & PF_X)
            plant_in(module->dlpi_addr, &module->dlpi_phdr[i], file.st_ino);
    return 0;
}

void argvfuzz_watch_lines(void)
{
    struct sigaction action = {.sa_sigaction = on_trap, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    slots = 2 * (size_t)argvfuzz_shared->line_count + 1;
    breakpoints = mmap(NULL, slots * sizeof *breakpoints, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (breakpoints != MAP_FAILED && !__real_sigaction(SIGTRAP, &action, &usual))
        dl_iterate_phdr(plant, NULL);
}
