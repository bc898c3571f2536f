/* Standard input and output in large blocks, for programs that must not be the bottleneck. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The longest line that the programs accept. */
#define BLOCK (1 << 16)
/* Both buffers have this much to spare, so a short word is copied without a length. */
#define SHORT 16

static char input[BLOCK + SHORT];

static void fail(const char *why) {
    fprintf(stderr, "%s\n", why);
    exit(1);
}

/* Fills `input` with whole lines and returns their end, or NULL when there are no more. */
static char *read_lines(void) {
    static size_t used, filled;
    memmove(input, input + used, filled -= used);
    for (;;) {
        if (filled == BLOCK) fail("line too long");
        ssize_t got = read(0, input + filled, BLOCK - filled);
        if (got < 0) fail("cannot read");
        if (got == 0 && filled == 0) return NULL;
        if (got == 0) input[filled++] = '\n';
        used = filled += got;
        while (used > 0 && input[used - 1] != '\n') used--;
        if (used > 0) return input + used;
    }
}

static inline void write_all(const char *from, const char *end) {
    while (from < end) {
        ssize_t put = write(1, from, end - from);
        if (put < 0) fail("cannot write");
        from += put;
    }
}
