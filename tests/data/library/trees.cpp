#include <set>
#include "shown.h"

// Sums up the keys, the colours and the shape of a tree.
static unsigned long shape(const std::_Rb_tree_node_base *node) {
  if (!node) return 1;
  int key = *static_cast<const std::_Rb_tree_node<int> *>(node)->_M_valptr();
  return (shape(node->_M_left) * 31 + 2 * key + node->_M_color) * 1000003 + shape(node->_M_right) * 7;
}

int main() {
  std::set<int> keys;
  for (int step = 0; step < 300; step++) {
    if (below(300) > step) keys.insert(below(32));
    else keys.erase(below(32));
    show(shape(keys.end()._M_node->_M_parent));
    if (step % 50 == 0) {
      for (int key : keys) show(key);
      for (auto key = keys.rbegin(); key != keys.rend(); ++key) show(*key);
    }
  }
}
