/* A bot for any board game. Edit choose_move. On Windows, build it under WSL. */

#define _POSIX_C_SOURCE 200809L
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

/* Returns one of the moves within the seconds given. */
static const char *choose_move(const char *position, char **moves, int count, double seconds) {
    (void)position;
    (void)seconds;
    return moves[rand() % count];
}

/* The rest talks to the referee: one XML element a line, each way. */

static FILE *from_referee, *to_referee;

static void fail(const char *why) {
    fprintf(stderr, "%s\n", why);
    exit(1);
}

static void connect_to_referee(void) {
    const char *port = getenv("REFEREE_PORT"), *seed = getenv("REFEREE_BOT_SEED");
    if (!port) fail("Start this bot with `referee play`, and keep bot.yml beside it.");
    unsigned mixed = seed ? 0 : (unsigned)getpid();
    while (seed && *seed) mixed = mixed * 31 + (unsigned)*seed++;
    srand(mixed);

    struct addrinfo wanted = {.ai_family = AF_INET, .ai_socktype = SOCK_STREAM}, *address;
    if (getaddrinfo(getenv("REFEREE_HOST"), port, &wanted, &address)) fail("Unknown host.");
    int connection = socket(AF_INET, SOCK_STREAM, 0), on = 1;
    if (connect(connection, address->ai_addr, address->ai_addrlen)) fail("Cannot connect.");
    freeaddrinfo(address);
    setsockopt(connection, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
    from_referee = fdopen(connection, "r");
    to_referee = fdopen(dup(connection), "w");
    setvbuf(to_referee, NULL, _IOLBF, 65536); /* Each line is sent as it ends. */
    setvbuf(stdout, NULL, _IOLBF, BUFSIZ);
    const char *token = getenv("REFEREE_TOKEN");
    if (token) fprintf(to_referee, "<REGISTER name=\"%s\"/>\n", token);
    else fprintf(to_referee, "<REGISTER name=\"c-%d\"/>\n", rand() % 1000000);
}

static int starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

/* The next message, of any length. It lasts until the next call. */
static char *receive(void) {
    static char *line;
    static size_t size;
    if (getline(&line, &size, from_referee) < 0) exit(0);
    if (!starts_with(line, "<START") && strstr(line, " msg=\"")) {
        fputs(line, stdout); /* A refusal, a foul, or the end of the match. */
        exit(0);
    }
    return line;
}

/* A copy of an attribute's value, to be freed. Any <, > and & stay as &lt;, &gt; and &amp;. */
static char *attribute(const char *line, const char *opening) {
    if (!strstr(line, opening)) return strdup("");
    const char *value = strstr(line, opening) + strlen(opening);
    return strndup(value, strcspn(value, "\""));
}

static void take_turn(const char *line) {
    char *position = attribute(line, " position=\""), *seconds = attribute(line, " time=\"");
    char *text = attribute(line, " moves=\"");
    char **moves = malloc((strlen(text) / 2 + 1) * sizeof *moves);
    int count = 0;
    for (char *move = strtok(text, " "); move; move = strtok(NULL, " ")) moves[count++] = move;
    const char *move = choose_move(position, moves, count, atof(seconds));
    fprintf(to_referee, "<MOVE text=\"%s\"/>\n", move);
    free(moves);
    free(text);
    free(seconds);
    free(position);
}

int main(void) {
    connect_to_referee();
    for (;;) {
        const char *line = receive();
        if (starts_with(line, "<START")) fputs("<TRUE/>\n", to_referee);
        else if (starts_with(line, "<TURN")) take_turn(line);
    }
}
