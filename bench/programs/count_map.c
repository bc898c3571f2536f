/* A quick word-count mapper: prints each word, a tab and 1. */
#include "blocks.h"

int main(void) {
    static char output[2 * BLOCK + SHORT];
    for (char *end; (end = read_lines());) {
        char *out = output;
        for (char *at = input; at < end; at++) {
            char *word = at;
            while ((unsigned char)*at > ' ') at++;
            size_t length = at - word;
            if (length == 0) continue;
            memcpy(out, word, SHORT);
            if (length > SHORT) memcpy(out, word, length);
            memcpy(out + length, "\t1\n", 4);
            out += length + 3;
        }
        write_all(output, out);
    }
}
