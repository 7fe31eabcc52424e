/* Logs a program's tables of options, and the variables and files that it asks for.
 *
 * A function that is defined here under its own name also sees the calls of shared libraries. The
 * linker's --wrap serves for those that the sanitizer defines, or that a program may bring along. */
#include "runtime.h"

#include <argp.h>
#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <getopt.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/auxv.h>

/* <fcntl.h> and <sys/stat.h> may rename the functions that are defined here. */
#include <linux/fcntl.h>

enum { LONGEST_TEXT = 1024, MOST_LOGGED = 1 << 14, DEEPEST_ARGP = 8 };
enum { DASH_SUFFICES = 4 }; /* Added to has_arg, for getopt_long_only. */

static void note(enum tag tag, const char *text)
{
    if (argvfuzz_shared && text && (argvfuzz_tracing || argvfuzz_shared->log_size < MOST_LOGGED))
        argvfuzz_log(tag, 0, 0, text, length_of(text, LONGEST_TEXT), NULL, 0);
}

/* An option's site is its letter, if it has one. */
static void option(int letter, const char *name, int has_arg, const char *about)
{
    argvfuzz_log(OPTION, has_arg, letter > ' ' && letter <= '~' ? letter : 0, name,
                 length_of(name, LONGEST_TEXT), about, length_of(about, LONGEST_TEXT));
}

static int is_untold(const void *table)
{
    static const void *last;
    if (!argvfuzz_shared || !argvfuzz_tracing || table == last)
        return 0;
    last = table;
    argvfuzz_log(TABLE, 0, 0, NULL, 0, NULL, 0);
    return 1;
}

static int lists(const char *letters, int letter)
{
    while (letters && *letters)
        if (*letters++ == letter)
            return 1;
    return 0;
}

static void getopt_tables(const char *letters, const struct option *names, int style)
{
    if (!is_untold(names ? (const void *)names : letters))
        return;
    for (; names && names->name; names++) {
        int letter = !names->flag && lists(letters, names->val) ? names->val : 0;
        option(letter, names->name, (names->has_arg & 3) | style, NULL);
    }
    for (const char *at = letters; at && *at; at++)
        if (!lists(":;+-", *at))
            option(*at, NULL, at[1] != ':' ? 0 : at[2] != ':' ? 1 : 2, NULL);
}

#define GETOPT(name)                                                  \
    int __real_##name(int, char *const *, const char *);              \
    int __wrap_##name(int argc, char *const *argv, const char *letters) \
    {                                                                 \
        getopt_tables(letters, NULL, 0);                              \
        return __real_##name(argc, argv, letters);                    \
    }
GETOPT(getopt)
GETOPT(__posix_getopt)

#define GETOPT_LONG(name, style)                                                                 \
    int __real_##name(int, char *const *, const char *, const struct option *, int *);           \
    int __wrap_##name(int argc, char *const *argv, const char *letters, const struct option *names, \
                      int *index)                                                                \
    {                                                                                            \
        getopt_tables(letters, names, style);                                                    \
        return __real_##name(argc, argv, letters, names, index);                                 \
    }
GETOPT_LONG(getopt_long, 0)
GETOPT_LONG(getopt_long_only, DASH_SUFFICES)

static void argp_tables(const struct argp *parser, int depth)
{
    const struct argp_option *real = NULL, *it = parser->options;
    for (; it && (it->name || it->key || it->doc || it->group); it++) {
        real = real && it->flags & OPTION_ALIAS ? real : it;
        int has_arg = !real->arg ? 0 : real->flags & OPTION_ARG_OPTIONAL ? 2 : 1;
        if ((it->name || it->key) && !(real->flags & OPTION_DOC))
            option(it->key, it->name, has_arg, real->arg);
    }
    for (const struct argp_child *child = parser->children; child && child->argp; child++)
        if (depth < DEEPEST_ARGP)
            argp_tables(child->argp, depth + 1);
}

error_t __real_argp_parse(const struct argp *, int, char **, unsigned, int *, void *);
error_t __wrap_argp_parse(const struct argp *parser, int argc, char **argv, unsigned flags,
                          int *index, void *input)
{
    if (parser && is_untold(parser))
        argp_tables(parser, 0);
    return __real_argp_parse(parser, argc, argv, flags, index, input);
}

static void looked_for(const char *path, int found, enum tag tag)
{
    if (found || errno == ENOENT)
        note(found ? tag : SOUGHT, path);
    else if (errno == EACCES && argvfuzz_shared) {
        note(SOUGHT, path);
        argvfuzz_shared->was_denied = 1;
    }
}

#define INTERPOSED(X) X(getenv) X(open) X(open64) X(openat) X(openat64) X(access) X(fopen) X(fopen64)
#define DECLARE(name) static void *next_##name;
INTERPOSED(DECLARE)
#define NEXT(name) ((__typeof__(&name))resolve(&next_##name, #name))

static void *resolve(void **known, const char *name)
{
    return *known ? *known : (*known = dlsym(RTLD_NEXT, name));
}

void argvfuzz_prepare_hooks(void)
{
#define PREPARE(name) resolve(&next_##name, #name);
    INTERPOSED(PREPARE)
}

WEAK char *getenv(const char *name)
{
    note(VARIABLE, name);
    return NEXT(getenv)(name);
}

WEAK char *secure_getenv(const char *name) { return getauxval(AT_SECURE) ? NULL : getenv(name); }

static int opened(const char *path, int flags, int descriptor)
{
    if ((flags & O_ACCMODE) != O_WRONLY && !(flags & O_TRUNC))
        looked_for(path, descriptor >= 0, flags & O_DIRECTORY ? LISTED : READ);
    return descriptor;
}

#define MODE_AFTER(flags)                                                              \
    va_list rest;                                                                      \
    va_start(rest, flags);                                                             \
    int mode = flags & O_CREAT || (flags & O_TMPFILE) == O_TMPFILE ? va_arg(rest, int) : 0; \
    va_end(rest)

#define OPEN(name, name_at)                                            \
    WEAK int name(const char *path, int flags, ...)                    \
    {                                                                  \
        MODE_AFTER(flags);                                             \
        return opened(path, flags, NEXT(name)(path, flags, mode));     \
    }                                                                  \
    WEAK int name_at(int folder, const char *path, int flags, ...)     \
    {                                                                  \
        MODE_AFTER(flags);                                             \
        int descriptor = NEXT(name_at)(folder, path, flags, mode);     \
        return folder == AT_FDCWD ? opened(path, flags, descriptor) : descriptor; \
    }
OPEN(open, openat)
OPEN(open64, openat64)

WEAK int access(const char *path, int mode)
{
    int result = NEXT(access)(path, mode);
    if (result)
        looked_for(path, 0, SOUGHT);
    return result;
}

/* These two take the place of the sanitizer's, which they call: std::ifstream comes through them. */
#define FOPEN(name)                                                                        \
    WEAK FILE *__interceptor_##name(const char *, const char *);                           \
    FILE *name(const char *path, const char *mode)                                         \
    {                                                                                      \
        FILE *file = (__interceptor_##name ? __interceptor_##name : NEXT(name))(path, mode); \
        if (*mode == 'r')                                                                  \
            looked_for(path, file != NULL, READ);                                          \
        return file;                                                                       \
    }
FOPEN(fopen)
FOPEN(fopen64)

#define STAT(name)                                    \
    int __real_##name(const char *, void *);          \
    int __wrap_##name(const char *path, void *status) \
    {                                                 \
        int result = __real_##name(path, status);     \
        if (result)                                   \
            looked_for(path, 0, SOUGHT);              \
        return result;                                \
    }
STAT(stat)
STAT(stat64)
STAT(lstat)
STAT(lstat64)

DIR *__real_opendir(const char *);
DIR *__wrap_opendir(const char *path)
{
    DIR *folder = __real_opendir(path);
    if (folder || errno == EACCES)
        looked_for(path, folder != NULL, LISTED);
    return folder;
}

long __real_read(int, void *, size_t);
long __wrap_read(int descriptor, void *buffer, size_t size)
{
    if (argvfuzz_shared && descriptor == 0)
        argvfuzz_shared->read_stdin = 1;
    return __real_read(descriptor, buffer, size);
}
