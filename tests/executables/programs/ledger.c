/* Faults that are one or several, as its first word says. */
#include <assert.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>

static char *volatile kept;
static char title[4];

static char *xmalloc(size_t size) { return malloc(size); }
static int first(const char *block) { return block[4]; }
static int second(const char *block) { return block[5]; }

static void check(int count)
{
    assert(count != 3);
    assert(count != 4);
}

#ifdef COLLIDES /* As a sanitizer does whose heap is where the program is. */
__attribute__((constructor)) static void collide(void)
{
    char coin;
    if (getrandom(&coin, 1, 0) && coin % 3 == 0)
        signal(SIGSEGV, SIG_DFL), raise(SIGSEGV);
}
#endif

int main(int argc, char **argv)
{
    char *row = xmalloc(4);
    char *column = xmalloc(4);
    char cell[4] = "";
    char *block = argc < 3 ? row : *argv[2] == 'c' ? column : *argv[2] == 't' ? title : cell;
#define IF(word) if (argc > 1 && !strcmp(argv[1], word))
    IF("first")
        return first(block);
    IF("second")
        return second(block);
    IF("word")
        return argv[1][5];
    IF("vector")
        return argv[argc + 1] != NULL;
    IF("check")
        check(argc);
    IF("crumbs") /* 40 MB, and ten times that with the sanitizer's red zones. */
        for (int i = 0; i < 2500000; i++)
            kept = malloc(16);
    puts("balanced");
    return 0;
}
