// Preloaded into a program, it makes the last name of every path match a file in any case, as on macOS
// and Windows. With KILL_AT=N the program is killed at its Nth rename or unlink.

#define _GNU_SOURCE
#include <dirent.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define REAL(function) ((__typeof__(&function))dlsym(RTLD_NEXT, #function))
#define FOLDED(path) folded(path, (char[PATH_MAX]){0})

static const char *folded(const char *path, char *found) {
    const char *slash = path ? strrchr(path, '/') : NULL;
    if (!slash || strlen(path) >= PATH_MAX) return path;
    strcpy(found, path);
    char *name = found + (slash + 1 - path);
    *name = 0;
    DIR *folder = opendir(found);
    strcpy(name, slash + 1);
    if (!folder) return path;
    for (struct dirent *entry; (entry = readdir(folder));) {
        if (!strcasecmp(entry->d_name, name)) strcpy(name, entry->d_name);
    }
    closedir(folder);
    return found;
}

static void count_change(void) {
    static int count;
    const char *last = getenv("KILL_AT");
    if (last && ++count == atoi(last)) raise(SIGKILL);
}

int open64(const char *path, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    int mode = flags & O_CREAT ? va_arg(rest, int) : 0;
    va_end(rest);
    return REAL(open64)(FOLDED(path), flags, mode);
}

int statx(int folder, const char *path, int flags, unsigned mask, struct statx *result) {
    return REAL(statx)(folder, FOLDED(path), flags, mask, result);
}

char *realpath(const char *path, char *result) {
    char *(*real)(const char *, char *) = dlsym(RTLD_NEXT, "realpath");
    return real(FOLDED(path), result);
}

int rename(const char *from, const char *to) {
    count_change();
    return REAL(rename)(FOLDED(from), FOLDED(to));
}

int unlink(const char *path) {
    count_change();
    return REAL(unlink)(FOLDED(path));
}
