<?php
// Prints each word of the input in lower case, with a count of one.

declare(strict_types=1);

// Without a buffer, each echo is a system call.
ob_start(null, 1 << 16);

while (($line = fgets(STDIN)) !== false) {
    // Bytes beyond ASCII count as letters, and keep their case.
    preg_match_all('/[\w\x80-\xff]+/', strtolower($line), $matches);
    foreach ($matches[0] as $word) {
        echo "$word\t1\n";
    }
}
