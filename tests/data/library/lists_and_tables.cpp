#include <list>
#include <string_view>
#include <unordered_map>
#include "shown.h"

int main() {
  std::list<int> one, other;
  for (int step = 0; step < 20; step++) {
    one.insert(std::next(one.begin(), below(one.size() + 1)), step);
    if (below(4) == 0) other.splice(other.begin(), one, std::next(one.begin(), below(one.size())), one.end());
    if (below(4) == 0 && !other.empty()) other.pop_back();
  }
  for (int value : other) show(value);
  for (auto value = other.rbegin(); value != other.rend(); ++value) show(*value);

  static char text[64];
  for (char &letter : text) letter = below(256);
  std::unordered_map<std::string_view, int> table;
  for (int step = 0; step < 45; step++) {
    table[std::string_view(text + below(32), below(20))] = step;
    if (step == 40) table.reserve(200 + below(500));
    show(table.bucket_count());
  }
  for (auto &entry : table) show(entry.second);
}
