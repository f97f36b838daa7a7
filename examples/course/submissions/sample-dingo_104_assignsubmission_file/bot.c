/* This does not compile: a semicolon is missing. */
#include <stdio.h>

int main(void) {
    puts("<REGISTER name=\"dingo\"/>")
    return 0;
}
