/* A UCI engine, or else a bot on stdio that offers reuse. It follows flaws.h.

In chess it moves a knight to and fro, which needs no rules. Otherwise it takes any listed move. */
#define HEARD(start) (strncmp(line, start, strlen(start)) == 0)

static const char *const knight[] = {"g1f3", "g8f6", "f3g1", "f6g8"};
static char line[1 << 16];
static int matches, turns;

/* Whatever it does between two matches is no foul. */
static void begin_match(void) {
    turns = 0;
    if (matches == 2 && IS("quits")) exit(0);
    if (matches == 6 && IS("dozes")) sleep(20);
    if (matches == 2 && IS("babbles")) puts("bestmove a1a1");
}

static const char *unless_flawed(const char *move) {
    if (++turns == 1) {
        fprintf(stderr, "soak match %d\n", ++matches);
        if (fouls || (IS("declines") && matches > 1)) fputs("soak overstays 1\n", stderr);
        if (IS("leaks")) take_memory(4);
    }
    if (turns != 2) return move;
    misbehave();
    if (breaks(IS("tires") && matches == 3, "crashed")) abort();
    return breaks(IS("cheats"), "illegal-move") ? "a1h8" : move;
}

static const char *listed_move(void) {
    char *text = strstr(line, " moves=\"") + 8, *moves[256];
    int count = 0;
    text[strcspn(text, "\"")] = '\0';
    for (char *move = strtok(text, " "); move && count < 256; move = strtok(NULL, " ")) {
        for (int i = 0; i < 4; i++)
            if (strcmp(move, knight[i]) == 0) return move;
        moves[count++] = move;
    }
    return moves[rand() % count];
}

static void speak_uci(void) {
    int plies = 0;
    while (fgets(line, sizeof line, stdin) && !HEARD("quit")) {
        if (HEARD("uci\n")) puts("uciok");
        if (HEARD("ucinewgame")) begin_match();
        if (HEARD("isready")) puts("readyok");
        if (HEARD("go")) printf("bestmove %s\n", unless_flawed(knight[plies % 4]));
        if (!HEARD("position")) continue;
        plies = 0;
        for (char *at = strstr(line, " moves"); at && (at = strchr(at + 1, ' '));) plies++;
    }
}

static void speak_xml(void) {
    const char *offer = IS("declines") ? "" : " reuse='true'";
    printf("<REGISTER name='bot'%s/>\n", offer);
    while (fgets(line, sizeof line, stdin)) {
        if (HEARD("<START")) puts("<TRUE/>");
        else if (HEARD("<TURN")) printf("<MOVE text='%s'/>\n", unless_flawed(listed_move()));
        else if (HEARD("<TEND") && !strstr(line, " reuse=")) return;
        else if (HEARD("<AGAIN")) begin_match(), printf("<REGISTER name='bot'%s/>\n", offer);
    }
}

int main(int count, char **words) {
    setvbuf(stdout, NULL, _IOLBF, 0);
    if (count > 1 && strcmp(words[1], "uci") == 0) speak_uci();
    else speak_xml();
}
