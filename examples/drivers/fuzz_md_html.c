// A fuzz driver for md_html. In this file's folder:
//   clang -g -fsanitize=address,fuzzer -ftrivial-auto-var-init=pattern -no-pie fuzz_md_html.c -lmd4c-html -o fuzz_md_html
//   ./fuzz_md_html

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <md4c-html.h>

typedef struct {
  const uint8_t *data;
  size_t size;
} Input;

// Numbers come from the end of the input, so that its start stays a plain sample of the format.
static uint64_t take_number(Input *input, size_t bytes) {
  uint64_t number = 0;
  for (size_t i = 0; i < bytes && input->size > 0; i++)
    number |= (uint64_t)input->data[--input->size] << 8 * i;
  return number;
}

// A copy in a block of its own, followed by `zeros` NULs, so that ASan sees any access past it.
static void *take_bytes(Input *input, size_t size, size_t zeros) {
  void *copy = calloc(size + zeros, 1);
  memcpy(copy, input->data, size);
  input->data += size;
  input->size -= size;
  return copy;
}

// Reading what the library hands over lets ASan check it.
static void touch(const void *bytes, size_t size) {
  for (size_t i = 0; bytes && i < size; i++) (void)((const volatile char *)bytes)[i];
}

static void on_process_output(const MD_CHAR *bytes, MD_SIZE size, void *unused3) {
  touch(bytes, size);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  Input input = {data, size};
  unsigned int parser_flags = take_number(&input, 4) & (MD_FLAG_COLLAPSEWHITESPACE |
      MD_FLAG_PERMISSIVEATXHEADERS | MD_FLAG_PERMISSIVEURLAUTOLINKS |
      MD_FLAG_PERMISSIVEEMAILAUTOLINKS | MD_FLAG_NOINDENTEDCODEBLOCKS | MD_FLAG_NOHTMLBLOCKS |
      MD_FLAG_NOHTMLSPANS | MD_FLAG_TABLES | MD_FLAG_STRIKETHROUGH | MD_FLAG_PERMISSIVEWWWAUTOLINKS
      | MD_FLAG_TASKLISTS | MD_FLAG_LATEXMATHSPANS | MD_FLAG_WIKILINKS | MD_FLAG_UNDERLINE);
  unsigned int renderer_flags = take_number(&input, 4) & (MD_HTML_FLAG_VERBATIM_ENTITIES |
      MD_HTML_FLAG_SKIP_UTF8_BOM | MD_HTML_FLAG_XHTML);
  size_t bytes_size = input.size;
  MD_CHAR *bytes = take_bytes(&input, bytes_size, 0);

  md_html(bytes, bytes_size, on_process_output, NULL, parser_flags, renderer_flags);
  free(bytes);
  return 0;
}
