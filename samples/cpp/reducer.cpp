// Adds up the counts of each word. The input is sorted, so equal words are neighbours.

#include <iostream>
#include <string>

static void report(const std::string& word, long long total) {
    if (total > 0) {
        std::cout << word << '\t' << total << '\n';
    }
}

int main() {
    std::ios::sync_with_stdio(false);
    std::cin.tie(nullptr);

    std::string word, next;
    long long total = 0;
    for (long long count; std::cin >> next >> count; total += count) {
        if (next != word) {
            report(word, total);
            word = next;
            total = 0;
        }
    }
    report(word, total);
}
