// A word-count mapper as tutorials write it: `endl` makes a system call for every word.
#include <iostream>
#include <string>

int main() {
    std::string word;
    while (std::cin >> word) std::cout << word << "\t1" << std::endl;
}
