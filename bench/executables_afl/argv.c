/* Gives a program the words on its stdin, each ended by a NUL, as AFL++'s users patch main to. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int __real_main(int, char **, char **);

int __wrap_main(int argc, char **argv, char **envp)
{
    static char text[1 << 16], *words[1000];
    if (!getenv("__AFL_SHM_ID")) /* configure's tests need their own words. */
        return __real_main(argc, argv, envp);
    long size = read(0, text, sizeof text - 1);
    words[0] = argv[0];
    argc = 1;
    for (char *at = text; at < text + size && argc < 999; at += strlen(at) + 1)
        words[argc++] = strdup(at);
    return __real_main(argc, words, envp);
}
