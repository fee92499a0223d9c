#include "sim/memory/snapshot.hpp"
#include "tests/support/catch.hpp"

#include <algorithm>
#include <list>
#include <random>

namespace stagesim::sim::memory {
namespace {

using Contents = std::vector<std::vector<std::byte>>;

/// A device's memory, and plain copies of what each of its snapshots should hold.
class Experiment {
public:
    explicit Experiment(unsigned seed) : random_(seed) {
        addresses_ = {memory_.allocate(3 * Allocation::page_bytes + 5, {}), memory_.allocate(1, {}),
                      memory_.borrow(borrowed_, {})};
    }

    void step() {
        enum Choice : std::uint8_t { write, write_again, take, restore, drop, choices };
        const std::uint64_t choice = below(choices);
        if (choice == take || snapshots_.empty()) {
            snapshots_.emplace_back(memory_, contents());
        } else if (choice == restore) {
            const auto chosen = any_snapshot();
            chosen->snapshot.restore();
            REQUIRE((contents() == chosen->expected));
        } else if (choice == drop) {
            snapshots_.erase(any_snapshot());
        } else {
            write_somewhere();
        }
        const Contents now = contents();
        for (const Taken& taken : snapshots_) {
            REQUIRE(taken.snapshot.matches_memory() == (now == taken.expected));
        }
    }

private:
    struct Taken {
        Taken(DeviceMemory& memory, Contents contents) : snapshot(memory), expected(std::move(contents)) {}

        Snapshot snapshot;
        Contents expected;
    };

    std::uint64_t below(std::uint64_t limit) { return random_() % limit; }

    std::list<Taken>::iterator any_snapshot() {
        return std::next(snapshots_.begin(), static_cast<std::ptrdiff_t>(below(snapshots_.size())));
    }

    Contents contents() {
        Contents all;
        for (const std::uint64_t address : addresses_) {
            const std::span<std::byte> bytes = memory_.bytes_from(address);
            all.emplace_back(bytes.begin(), bytes.end());
        }
        return all;
    }

    /// A third of the writes are of zeros, since a page of zeros is saved without a copy.
    void write_somewhere() {
        Allocation& allocation = *memory_.find(addresses_[below(addresses_.size())]);
        const std::uint64_t first = below(allocation.bytes.size());
        const std::uint64_t count = 1 + below(allocation.bytes.size() - first);
        memory_.prepare_write(allocation, ByteRange{first, first + count});
        std::ranges::fill(allocation.bytes.subspan(first, count), static_cast<std::byte>(below(3)));
    }

    std::mt19937_64 random_;
    std::vector<std::byte> borrowed_ = std::vector<std::byte>(Allocation::page_bytes + 1, std::byte{1});
    DeviceMemory memory_;
    std::vector<std::uint64_t> addresses_;
    std::list<Taken> snapshots_;
};

TEST_CASE("any number of snapshots restore what they saw, in any order") {
    constexpr unsigned experiments = 10;
    constexpr unsigned steps = 80;
    for (unsigned seed = Catch::getSeed(); seed != Catch::getSeed() + experiments; ++seed) {
        CAPTURE(seed);
        Experiment experiment(seed);
        for (unsigned step = 0; step < steps; ++step) {
            experiment.step();
        }
    }
}

TEST_CASE("a rollback undoes the writes of its scope") {
    DeviceMemory memory;
    Allocation& allocation = *memory.find(memory.allocate(1, {}));
    {
        const Rollback rollback(memory);
        memory.prepare_write(allocation, ByteRange{0, 1});
        allocation.bytes[0] = std::byte{1};
    }
    CHECK(allocation.bytes[0] == std::byte{0});
}

TEST_CASE("a freed allocation's address leads nowhere, even after another is made") {
    DeviceMemory memory;
    const std::uint64_t freed = memory.allocate(8, {});
    memory.free(freed);
    memory.allocate(4, {});
    CHECK(memory.find(freed) == nullptr);
    CHECK(memory.allocated_bytes() == 4);
}

} // namespace
} // namespace stagesim::sim::memory
