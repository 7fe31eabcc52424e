#include <stddef.h>

#define NOTE_FLAG_STRICT 0x1
#define NOTE_FLAG_FOLD (1u << 1)
#define NOTE_FLAG_DEBUG 0x4

#define NOTE_API(type) extern type

typedef unsigned char note_byte;
typedef struct note note;
typedef struct note_reader *note_reader_t;
typedef enum { NOTE_PLAIN, NOTE_MARKED, NOTE_STYLE_COUNT } note_style;
typedef void (*note_sink)(const char *text, size_t size, void *user);

typedef struct {
  const note_byte *next_in;
  unsigned avail_in;
  note_byte *next_out;
  unsigned avail_out;
  void *state;
} note_stream, *note_streamp;

/** Counts the words of a text. */
NOTE_API(int) note_count(const char *text, size_t length, unsigned flags);
NOTE_API(int) note_header(size_t size, const note_byte *packet);
NOTE_API(int) note_refuse(const char *text, size_t length);
NOTE_API(note *) note_parse(const char *text);
NOTE_API(void) note_free(note *note);
NOTE_API(int) note_render(const note *note, note_style style, note_sink sink, void *user);
NOTE_API(int) note_main(int argc, char **argv);
NOTE_API(int) note_tool(int argc, char **argv);
NOTE_API(int) note_printf(const char *format, ...);
NOTE_API(int) note_scan(FILE *file);

int note_load(const char *filename, char **error);
int note_copy(char *dest, size_t *dest_len, const char *source, size_t source_len);
int note_reader_create(note_reader_t *reader);
void note_reader_destroy(note_reader_t reader);
void note_reader_set_input(note_reader_t reader, const note_byte *input, size_t size);
int note_reader_parse(note_reader_t reader);
int note_stream_init_(note_streamp stream, int version);
#define note_stream_init(stream) note_stream_init_((stream), 3)
int note_stream_run(note_streamp stream);
void note_stream_end(note_streamp stream);

static inline int note_is_title(const char *text) {
  if (text[0] != '#') return 0;
  return text[1] == ' ';
}
