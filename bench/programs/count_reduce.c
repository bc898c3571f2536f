/* A quick word-count reducer: sums the counts of each run of equal keys. */
#include "blocks.h"

int main(void) {
    static char key[BLOCK]; /* with its tab */
    size_t length = 0;
    long sum = 0;
    for (char *end; (end = read_lines());) {
        for (char *at = input; at < end; at++) {
            size_t same = 0;
            while (same < length && at[same] == key[same]) same++;
            if (length == 0 || same < length) {
                if (length > 0) printf("%.*s%ld\n", (int)length, key, sum);
                char *tab = memchr(at, '\t', end - at);
                if (!tab) fail("a line has no tab");
                length = tab + 1 - at;
                memcpy(key, at, length);
                sum = 0;
            }
            long count = 0;
            for (at += length; *at != '\n'; at++) count = 10 * count + (*at - '0');
            sum += count;
        }
    }
    if (length > 0) printf("%.*s%ld\n", (int)length, key, sum);
}
