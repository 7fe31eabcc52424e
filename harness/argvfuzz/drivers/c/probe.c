// Stands between libFuzzer and a driver under validation, and between the driver and its function.
//
// To see whether the arguments come from the input, it runs an input twice and hashes the memory
// that they reach. A hash that both runs share, and that no earlier input gave, follows the input:
// a constant is not new, and a counter or a random number is not shared.
#include <fcntl.h>
#include <sanitizer/asan_interface.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { WARM = 3000, SETTLED = 100, HASHES = 512, REGIONS = 96, BYTES = 8192, SEEN_BITS = 1 << 22 };

int argvfuzz_driver(const uint8_t *data, size_t size);
extern const int argvfuzz_variants;  // How many inputs must give new arguments.

typedef struct {
  uint64_t hashes[HASHES];
  size_t count;
} Sample;

static Sample samples[2], *sample;
static uint8_t seen[SEEN_BITS / 8];
static uintptr_t stack_top;
static unsigned long inputs, calls, returns;
static int events = -1, variants, misused;

static void tell(const char *event) { dprintf(events, "%s\n", event); }

// An address says nothing about the input, and differs from run to run.
static int is_address(uint64_t word) { return word >> 40 && !(word >> 48); }

static void note(const uint8_t *bytes, size_t size, int has_pointers) {
  uint64_t hash = 0xcbf29ce484222325;
  for (size_t at = 0; at < size && at < BYTES; at++) {
    int whole = has_pointers && (uintptr_t)(bytes + at) % 8 == 0 && at + 8 <= size;
    if (whole && is_address(*(const uint64_t *)(bytes + at)))
      at += 7;
    else
      hash = (hash ^ bytes[at]) * 0x100000001b3;
  }
  if (sample->count < HASHES) sample->hashes[sample->count++] = hash;
}

// How much can be read at an address, if it is in an object that ASan guards.
static size_t extent(const void *pointer) {
  uintptr_t address = (uintptr_t)pointer, frame = (uintptr_t)__builtin_frame_address(0);
  size_t size = stack_top - address;
  if (address < frame || address >= stack_top) {
    if (address - (frame - (64 << 20)) < (128 << 20)) return 0;  // A dead or a foreign frame.
    void *start = NULL;
    __asan_locate_address((void *)pointer, NULL, 0, &start, &size);
    if (!start || address - (uintptr_t)start >= size) return 0;
    size -= address - (uintptr_t)start;
  }
  char *poisoned = __asan_region_is_poisoned((void *)pointer, size < 1 << 20 ? size : 1 << 20);
  return poisoned ? (size_t)(poisoned - (char *)pointer) : size;
}

void argvfuzz_value(const void *value, size_t size) {
  if (sample) note(value, size, 1);
}

void argvfuzz_descriptor(int descriptor) {
  static uint8_t content[BYTES];
  ssize_t size = sample ? pread(descriptor, content, sizeof content, 0) : 0;
  if (size > 0) note(content, size, 0);
}

void argvfuzz_file(FILE *file) {
  if (sample && file) argvfuzz_descriptor(fileno(file));
}

void argvfuzz_object(const void *root) {
  const uint8_t *queue[REGIONS] = {root};
  for (size_t next = 0, count = 1; sample && root && next < count; next++) {
    const uint8_t *region = queue[next];
    size_t size = extent(region);
    // Pieces are hashed apart, so that one field of noise doesn't hide the rest.
    for (size_t at = 0; at < size && at < (next ? 1 : BYTES); at += 64)
      note(region + at, next || size - at < 64 ? size - at : 64, 1);
    for (size_t at = -(uintptr_t)region % 8; at + 8 <= size && at < BYTES; at += 8) {
      const uint8_t *child = *(const uint8_t *const *)(region + at);
      size_t place = 0;
      if (!is_address((uintptr_t)child)) continue;
      while (place < count && queue[place] != child) place++;
      if (place == count && count < REGIONS && extent(child)) queue[count++] = child;
    }
  }
}

static void misuse(const char *name, const char *how) {
  dprintf(events, "misuse %s %s\n", name, how);
  misused = 1;
}

void argvfuzz_buffer(const char *name, const void *bytes, size_t size) {
  if (size > 1 << 24) return;  // A negative length is a convention of some libraries.
  if (size && (!bytes || __asan_region_is_poisoned((void *)bytes, size)))
    misuse(name, "is shorter than its length says");
  else if (sample && size && extent(bytes) >= size)
    note(bytes, size, 0);
}

void argvfuzz_string(const char *name, const char *text) {
  size_t size = text ? extent(text) : 0;
  const char *end = size ? memchr(text, 0, size) : NULL;
  if (!end && text && __asan_address_is_poisoned(text + size)) misuse(name, "has no final NUL");
  if (!sample || !size) return;
  note((const uint8_t *)text, end ? (size_t)(end - text) : size, 0);
  struct stat status;
  if (end && stat(text, &status) == 0 && S_ISREG(status.st_mode)) {
    int descriptor = open(text, O_RDONLY);
    argvfuzz_descriptor(descriptor);
    close(descriptor);
  }
}

void argvfuzz_callback(const char *name, const void *function) {
  static int told;
  if (!function && !told++) dprintf(events, "null-callback %s\n", name);
}

void argvfuzz_called(void) {
  if (!calls++) tell("called");
}

void argvfuzz_returned(void) {
  // A call that returns shows that what looked like misuse is allowed, or at least not the cause.
  if (misused) tell("misuse");
  misused = 0;
  if (++returns == SETTLED) tell("settled");
}

static int run(Sample *into, const uint8_t *data, size_t size) {
  if ((sample = into)) sample->count = 0;
  int result = argvfuzz_driver(data, size);
  sample = NULL;
  return result;
}

static int is_seen(uint64_t hash) { return seen[hash % SEEN_BITS / 8] >> hash % 8 & 1; }

static int keep_shared_hashes(void) {
  int any_new = 0;
  for (size_t first = 0; first < samples[0].count; first++)
    for (size_t second = 0; second < samples[1].count; second++) {
      uint64_t hash = samples[0].hashes[first];
      if (hash != samples[1].hashes[second] || is_seen(hash)) continue;
      seen[hash % SEEN_BITS / 8] |= 1 << hash % 8;
      any_new = 1;
    }
  return any_new;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  stack_top = (uintptr_t)__builtin_frame_address(0);
  if (!inputs++) {
    events = open(getenv("ARGVFUZZ_EVENTS"), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    unsetenv("ARGVFUZZ_EVENTS");
    tell("started");
  }
  if (inputs == WARM) tell("warm");
  // libFuzzer measures growth from its second input, a newline; we measure it from the empty one.
  if (inputs == 2) return run(NULL, data + size, 0);
  if (variants >= argvfuzz_variants || (calls > 4 * WARM && inputs % 16))
    return run(NULL, data, size);
  int result = run(&samples[0], data, size);
  if (samples[0].count) {
    run(&samples[1], data, size);
    if (keep_shared_hashes() && ++variants == argvfuzz_variants) tell("varied");
  }
  return result;
}
