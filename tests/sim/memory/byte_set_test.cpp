#include "sim/memory/byte_set.hpp"
#include "tests/support/catch.hpp"

#include <random>

namespace stagesim::sim::memory {

TEST_CASE("Sets of bytes agree with plain lists of flags") {
    constexpr std::uint64_t size = 70'000;
    std::mt19937 random(GENERATE(range(0, 40)));
    std::array sets{ByteSet(size), ByteSet(size)};
    std::array flags{std::vector<bool>(size), std::vector<bool>(size)};
    for (unsigned step = 0; step < 5; ++step) {
        const std::uint64_t begin = random() % 4 == 0 ? 0 : random() % size;
        const std::uint64_t end = std::min(size, begin + random() % (random() % 2 == 0 ? 100 : size));
        const unsigned which = random() % 2;
        sets[which].add({begin, end});
        std::fill(flags[which].begin() + std::int64_t(begin), flags[which].begin() + std::int64_t(end), true);
    }
    std::optional<std::uint64_t> common;
    bool includes = true;
    for (std::uint64_t byte = size; byte-- > 0;) {
        common = flags[0][byte] && flags[1][byte] ? byte : common;
        includes = includes && (flags[0][byte] || !flags[1][byte]);
    }
    CHECK(sets[0].first_in_common(sets[1]) == common);
    CHECK(sets[0].includes(sets[1]) == includes);
}

} // namespace stagesim::sim::memory
