// With Catch2 2, this compiles the framework itself.
#define CATCH_CONFIG_RUNNER
#include "tests/support/catch.hpp"

#include <tbb/global_control.h>

// NOLINTNEXTLINE(bugprone-exception-escape): Catch2 catches what tests throw.
int main(int count, char** words) {
    // Tests that ask for more threads than the machine has cores must really get them.
    constexpr std::size_t most_threads = 8;
    const tbb::global_control threads(tbb::global_control::max_allowed_parallelism, most_threads);

    Catch::Session session;
    // Version 3 would draw a seed of its own. Every run is the same unless --rng-seed asks for another.
    session.configData().rngSeed = 0;
    return session.run(count, words);
}
