/* A Squadron bot on stdio. It follows flaws.h. */
#define DRAW "<TURN-GET-A-CARD-FROM-DECK/>"

static char line[1 << 16];

static void hear(void) {
    if (!fgets(line, sizeof line, stdin) || strncmp(line, "<TEND", 5) == 0) exit(0);
}

static void misspeak(void) {
    if (breaks(IS("debugs"), "malformed-xml")) puts("my hand: 7 cards");
    if (breaks(IS("draws-twice"), "second-draw")) puts(DRAW);
    if (breaks(IS("cheats"), "false-end")) puts(DRAW "<END><FALSE/><LIST/></END>");
    if (breaks(IS("floods"), "too-large")) printf("<RET>%0200000d", 0);
    if (IS("chatters")) fprintf(stderr, "%0200000d", 0);
}

int main(void) {
    setvbuf(stdout, NULL, _IOLBF, 0);
    puts("<REGISTER name='bot'/>");
    for (int turns = 0;;) {
        hear();
        if (strncmp(line, "<SQUADRON", 9) == 0) puts("<TRUE/>");
        if (strncmp(line, "<TURN", 5) != 0) continue;
        if (++turns == 2) misbehave(), misspeak();
        puts(DRAW);
        hear();
        printf("<RET>%s<LIST/></RET>\n", line);
    }
}
