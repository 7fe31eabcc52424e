#include <iostream>
#include <string>
#include <vector>

namespace {
struct Shelf {
    std::vector<int> items{1, 2};
    int peek(size_t at) const { return items[at]; }
    template <class Index> int take(Index at) { return items.at(at); }
};
}

int main(int argc, char **argv)
{
    Shelf shelf;
    std::string word = argc > 1 ? argv[1] : "";
    if (word == "peek")
        return shelf.peek(2);
    if (word == "take")
        return shelf.take(2);
    try {
        std::string text(word == "huge" ? size_t(1) << 50 : 1, 'x');
    } catch (std::bad_alloc &) {
        std::cout << "too large\n";
    }
}
