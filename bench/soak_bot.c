/* A Squadron bot on stdio for the soak. FLAW names what it does wrong; every flaw is bounded. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define IS(name) (strcmp(FLAW, name) == 0)
#define DRAW "<TURN-GET-A-CARD-FROM-DECK/>"

static char line[1 << 16];

static void hear(void) {
    if (!fgets(line, sizeof line, stdin) || strncmp(line, "<TEND", 5) == 0) exit(0);
}

static void leave_children(int count) {
    for (int i = 0; i < count; i++)
        if (fork() == 0) {
            setsid();
            sleep(60);
            _exit(0);
        }
}

static void misbehave(void) {
    if (IS("crashes")) abort();
    if (IS("debugs")) puts("my hand: 7 cards");
    if (IS("draws-twice")) puts(DRAW);
    if (IS("cheats")) puts(DRAW "<END><FALSE/><LIST/></END>");
    if (IS("floods")) printf("<RET>%0200000d", 0);
    if (IS("chatters")) fprintf(stderr, "%0200000d", 0);
    if (IS("detaches")) leave_children(1);
    if (IS("forks")) leave_children(80);
    if (IS("hogs"))
        for (int i = 0; i < 100; i++) {
            volatile char *block = malloc(1 << 20);
            for (int at = 0; block && at < 1 << 20; at += 4096) block[at] = 1;
        }
    if (IS("sleeps") || IS("forks") || IS("hogs")) sleep(20);
}

int main(void) {
    setvbuf(stdout, NULL, _IOLBF, 0);
    puts("<REGISTER name='bot'/>");
    for (int turns = 0;;) {
        hear();
        if (strncmp(line, "<SQUADRON", 9) == 0) puts("<TRUE/>");
        if (strncmp(line, "<TURN", 5) != 0) continue;
        if (++turns == 2) misbehave();
        puts(DRAW);
        hear();
        printf("<RET>%s<LIST/></RET>\n", line);
    }
}
