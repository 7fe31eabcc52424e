#include <err.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "note.h"

struct note {
  char *text;
};

int note_count(const char *text, size_t length, unsigned flags) {
  int words = 0;
  for (size_t i = 0; i < length; i++)
    if (text[i] == ' ' || (flags & NOTE_FLAG_FOLD && text[i] == '\n')) words++;
  return words;
}

// The planted bug: the packet's own length is trusted.
int note_header(size_t size, const note_byte *packet) {
  if (size < 3 || packet[0] != 'N' || packet[1] != 'T') return -1;
  return packet[size + packet[2] % 4];
}

int note_refuse(const char *text, size_t length) { return -1; }

note *note_parse(const char *text) {
  if (!*text) return NULL;
  note *made = malloc(sizeof *made);
  made->text = strdup(text);
  return made;
}

void note_free(note *note) {
  free(note->text);
  free(note);
}

int note_render(const note *note, note_style style, note_sink sink, void *user) {
  if (style == NOTE_MARKED) sink("*", 1, user);
  sink(note->text, strlen(note->text), user);
  return 0;
}

int note_main(int argc, char **argv) {
  if (strcmp(argv[0], "fuzz") != 0 || argv[argc]) abort();
  int flags = 0;
  for (int i = 1; i < argc; i++) flags += argv[i][0] == '-';
  return flags;
}

int note_tool(int argc, char **argv) {
  char *volatile held = malloc(8);
  if (argc < 2) exit(2);
  if (argv[1][0] == '-') errx(2, "no options");
  free(held);
  return argc > 2;
}

int note_printf(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  int size = vsnprintf(NULL, 0, format, arguments);
  va_end(arguments);
  if (size > 2) return -1;
  return size;
}
