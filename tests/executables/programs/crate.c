/* Has no help. Unless it is built with -DMENDED, a value, a file and a variable each hide a fault. */
#include <getopt.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char *volatile kept;

#ifdef MENDED
#define FAULT (void)kept
#else
#define FAULT (kept = malloc(1))[1] = 0
#endif

static void set_layout(const char *name)
{
    if (!strcmp(name, "herringbone"))
        FAULT;
}

static void unpack(FILE *file)
{
    struct { char magic[4]; uint32_t version; } head;
    if (fread(&head, sizeof head, 1, file) == 1 && !memcmp(head.magic, "CRT\x89", 4))
        if (head.version == 0x20C0FFEE)
            FAULT;
}

static void set_width(const char *text)
{
    if (text && atoi(text) == 48213)
        FAULT;
}

int main(int argc, char **argv)
{
    static const struct option options[] = {{"layout", optional_argument, 0, 1}, {0}};
    for (int option; (option = getopt_long(argc, argv, "q", options, NULL)) != -1;) {
        if (option == '?')
            return 2;
        if (option == 1 && optarg)
            set_layout(optarg);
    }
    set_width(getenv("CRATE_WIDTH"));
    FILE *file = optind < argc ? fopen(argv[optind], "r") : NULL;
    if (file)
        unpack(file);
    return !file;
}
