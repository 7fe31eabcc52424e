/* For Rust's macros, build scripts and shared libraries, which are linked with crates that have
 * coverage, and are not fuzzed. */
#define STUB(name) __attribute__((weak, visibility("hidden"))) void __sanitizer_cov_##name(void) {}
#define STUBS(size) STUB(trace_cmp##size) STUB(trace_const_cmp##size)

STUB(8bit_counters_init)
STUB(trace_switch)
STUBS(1)
STUBS(2)
STUBS(4)
STUBS(8)
