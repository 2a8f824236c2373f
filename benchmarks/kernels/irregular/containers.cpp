// Sorts and searches a vector of structs with the standard library. It is built at -O0.
#include <algorithm>
#include <vector>
#include "random.h"

struct Item { unsigned key; float weight; long payload[3]; };
const int ITEMS = 100000, SEARCHES = 100000;

int main()
{
    std::vector<Item> items;
    for (int i = 0; i < ITEMS; i++)
        items.push_back({next_random(), 1, {}});
    auto by_key = [](const Item &a, const Item &b) { return a.key < b.key; };
    std::sort(items.begin(), items.end(), by_key);
    float total = 0;
    for (int i = 0; i < SEARCHES; i++) {
        auto found = std::lower_bound(items.begin(), items.end(), Item{next_random(), 0, {}}, by_key);
        if (found != items.end())
            total += found->weight;
    }
    return total < 0;
}
