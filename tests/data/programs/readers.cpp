// Reads a file inside the call, in several ways. Each way counts the file's bytes in `counts`, at their values.
#include <cstdio>
#include <cstdlib>
#include <fcntl.h>
#include <fstream>
#include <stdexcept>
#include <string>
#include <sys/mman.h>
#include <unistd.h>

long counts[128];

void by_mapping(const char *path) {
    int file = open(path, O_RDONLY);
    long size = lseek(file, 0, SEEK_END);
    char *text = (char *)mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file, 0);
    int *zeros = (int *)mmap(nullptr, 4096, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    for (long at = 0; at < size; at++) counts[text[at] + zeros[at % 1024]]++;
    munmap(text, size);
}

void by_getline(const char *path) {
    FILE *file = fopen(path, "r");
    char *line = nullptr;
    size_t room = 0;
    for (long size; (size = getline(&line, &room, file)) > 0;)
        for (long at = 0; at < size; at++) counts[line[at]]++;
}

void by_stream(const char *path) {
    std::ifstream file(path);
    for (std::string line; std::getline(file, line);)
        for (char letter : line) counts[letter]++;
}

void read_all(const char *path) {
    by_mapping(path);
    by_getline(path);
    by_stream(path);
}

int catches(const char *path) {
    try {
        for (int at = 0;; at++) counts[std::string(path).at(at)]++;
    } catch (std::out_of_range &) {
        return 0;
    }
}

struct Rows {
    int count;
    long *cells;
};

void copy(const Rows *from, const Rows *to) {
    for (int at = 0; at < from->count + to->count; at++) to->cells[at] = from->cells[at];
}

int main(int count, char **words) {
    read_all(words[1]);
    Rows both[] = {{count, (long *)calloc(9, 8)}, {count, (long *)calloc(9, 8)}};
    copy(&both[0], &both[1]);
    return catches(words[1]) + both[1].cells[count];
}
