/* What any of the soak's C bots may do wrong. FLAW names it, and every flaw is bounded. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define IS(name) (strcmp(FLAW, name) == 0)

static int fouls;

static int breaks(int does, const char *rule) {
    fouls += does;
    if (does) fprintf(stderr, "soak breaks %s\n", rule);
    return does;
}

static void leave_children(int count) {
    for (int i = 0; i < count; i++)
        if (fork() == 0) {
            setsid();
            sleep(60);
            _exit(0);
        }
}

static void take_memory(int mebibytes) {
    for (int i = 0; i < mebibytes; i++) {
        volatile char *block = malloc(1 << 20);
        for (int at = 0; block && at < 1 << 20; at += 4096) block[at] = 1;
    }
}

static void misbehave(void) {
    if (breaks(IS("crashes"), "crashed")) abort();
    if (IS("detaches")) leave_children(1);
    if (breaks(IS("forks"), "too-many-processes")) leave_children(80);
    if (breaks(IS("hogs"), "out-of-memory")) take_memory(100);
    if (breaks(IS("sleeps"), "timeout") || IS("forks") || IS("hogs")) sleep(20);
}
