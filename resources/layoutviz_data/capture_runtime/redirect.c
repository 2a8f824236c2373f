/* An audit library for glibc's loader: it has a program load our build of a shared library in place of the original. */
#define _GNU_SOURCE
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

unsigned la_version(unsigned version) { return version < LAV_CURRENT ? version : LAV_CURRENT; }

char *la_objsearch(const char *name, uintptr_t *cookie, unsigned flag) {
    char *original = getenv("LAYOUTVIZ_ORIGINAL"), *rebuilt = getenv("LAYOUTVIZ_REBUILT");
    struct stat wanted, found;
    int is_a_file = original && rebuilt && strchr(name, '/') && !stat(original, &wanted) && !stat(name, &found);
    return is_a_file && wanted.st_dev == found.st_dev && wanted.st_ino == found.st_ino ? rebuilt : (char *)name;
}
