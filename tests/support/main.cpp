// With Catch2 2, this compiles the framework itself.
#define CATCH_CONFIG_RUNNER
#include "tests/support/catch.hpp"

int main(int count, char** words) {
    Catch::Session session;
    // Version 3 would draw a seed of its own. Every run is the same unless --rng-seed asks for another.
    session.configData().rngSeed = 0;
    return session.run(count, words);
}
