/* Ends as its first word says. */
#include <argp.h>
#include <assert.h>
#include <fcntl.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static char *volatile kept;

static void overflow(const char *word) { strcpy(kept = malloc(2), word); }
static int after_free(void) { free(kept = malloc(2)); return *kept; }
static int follow(void) { return *kept; }
static void insist(int count) { assert(count > 5); }
static int pong(int depth);
static int ping(int depth) { return pong(depth + 1) + 1; }
static int pong(int depth) { return ping(depth + 1) + 1; }
static int step(int value) { return value * 3 + 1; }
static void spin(void) { for (volatile int value = 0;;) for (int i = 0; i < 3; i++) value = step(i); }
static void doze(void) { for (;;) sleep(1); }
static void hoard(void) { for (;;) memset(kept = malloc(1 << 26), 1, 1 << 26); }
static void leave(int number) { _exit(number); }
static void resend(int number) { signal(number, SIG_DFL); raise(number); }
static void give_up(int number) { abort(); }
static sigjmp_buf before;
static void go_back(int number) { siglongjmp(before, 1); }
static void unlock(int number) { mprotect(kept, 1, PROT_READ); }
static void permit(int count) { assert(count > 5 && "Operation not permitted"); }

static void build(void)
{
    for (char name[] = "a"; *name < 'k'; ++*name)
        close(creat(name, 0600)), usleep(50000);
}

static void flood(void)
{
    static char block[1 << 16];
    for (FILE *file = fopen("out", "w");;)
        fwrite(block, 1, sizeof block, file);
}

int main(int argc, char **argv)
{
#define IF(word) if (argc > 1 && !strcmp(argv[1], word))
    IF("overflow") overflow(argv[1]);
    IF("quietly") close(2), overflow(argv[1]);
    IF("last") return argv[2][strlen(argv[2]) - 1];
    IF("free") return after_free();
    IF("null") return follow();
    IF("handler") return signal(SIGSEGV, leave), follow();
    IF("resend") return signal(SIGSEGV, resend), follow();
    IF("give-up") return signal(SIGSEGV, give_up), follow();
    IF("probe") return signal(SIGSEGV, go_back), sigsetjmp(before, 1) ? exit(3), 0 : follow();
    IF("guard") kept = mmap(0, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    IF("guard") return signal(SIGSEGV, unlock), follow();
    IF("daemon") daemon(0, 0), usleep(20000), argc > 2 ? follow() : overflow(argv[1]), pause();
    IF("serve") daemon(0, 0), pause();
    IF("permit") open("/usr/endings.log", O_WRONLY | O_CREAT, 0600), permit(argc);
    IF("read") return !fopen(argv[2], "r");
    IF("build") build();
    IF("spawn") for (;;) system("true");
    IF("assert") insist(argc);
    IF("recurse") return ping(0);
    IF("spin") spin();
    IF("doze") doze();
    IF("hoard") hoard();
    IF("flood") flood();
    IF("wait") sleep(atoi(argv[2]));
    IF("argp") argp_parse(NULL, argc - 1, argv + 1, 0, NULL, NULL);
    IF("leak") return kept = malloc(9), kept = NULL, 0;
    IF("huge") return (kept = malloc((size_t)1 << 34)) ? 0 : 3;
    IF("exit") _exit(101);
    IF("terminate") kill(0, SIGTERM);
    IF("parent") kill(getppid(), SIGKILL);
    IF("say") return fputs(argv[2], stderr), argc - 3;
    IF("remove") return unlink("sample.txt");
    IF("need") assert(fopen("sample.txt", "r") && getchar() == EOF && !getenv("MODE"));
    return 0;
}
