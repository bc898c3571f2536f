<?php
// Adds up the counts of each word. The input is sorted, so equal words are neighbours.

declare(strict_types=1);

function report(string $word, int $total): void
{
    if ($total > 0) {
        echo "$word\t$total\n";
    }
}

ob_start(null, 1 << 16);

$word = '';
$total = 0;
while (($line = fgets(STDIN)) !== false) {
    [$next, $count] = explode("\t", $line);
    if ($next !== $word) {
        report($word, $total);
        [$word, $total] = [$next, 0];
    }
    $total += (int) $count;
}
report($word, $total);
