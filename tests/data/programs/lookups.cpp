// Usage: lookups NUMBERS BUCKETS. Puts the numbers of a file into a hash table of shapes, and adds up their areas.
#include <cstdio>
#include <fstream>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

struct Shape {
    virtual ~Shape() = default;
    virtual double area() const = 0;
    double side = 2;
};
struct Square : Shape { double area() const override { return side * side; } };
struct Triangle : Shape { double area() const override { return side * side / 2; } };

struct Catalogue {
    std::unordered_map<int, std::unique_ptr<Shape>> shapes;
    __attribute__((noinline)) double total(const std::vector<int> &keys) const {
        double sum = 0;
        for (int key : keys) sum += shapes.find(key)->second->area();
        return sum;
    }
};

int main(int, char **argv) {
    std::ifstream file(argv[1]);
    Catalogue catalogue;
    catalogue.shapes.reserve(std::stoi(argv[2]));
    std::vector<int> keys;
    for (int key; file >> key;) {
        keys.push_back(key);
        if (key % 2) catalogue.shapes[key] = std::make_unique<Square>();
        else catalogue.shapes[key] = std::make_unique<Triangle>();
    }
    std::printf("%g\n", catalogue.total(keys));
}
