// Prints each word of the input in lower case, with a count of one.

#include <cctype>
#include <iostream>
#include <string>

// Bytes beyond ASCII count as letters, and keep their case.
static bool is_letter(unsigned char byte) {
    return std::isalnum(byte) || byte == '_' || byte >= 0x80;
}

int main() {
    // Without these, and with std::endl, the streams make a system call for each line.
    std::ios::sync_with_stdio(false);
    std::cin.tie(nullptr);

    std::string line, word;
    while (std::getline(std::cin, line)) {
        for (unsigned char byte : line + ' ') {
            if (is_letter(byte)) {
                word += static_cast<char>(std::tolower(byte));
            } else if (!word.empty()) {
                std::cout << word << "\t1\n";
                word.clear();
            }
        }
    }
}
