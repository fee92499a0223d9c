// Holds t4, a100 and rtx4090 to published microbenchmarks, whose sources docs/reference/published.md gives.
#include "sim/timing/devices/device.hpp"
#include "tests/support/catch.hpp"

#include <stagesim/import.hpp>
#include <stagesim/stagesim.hpp>

#include <fmt/format.h>

#include <cmath>

namespace stagesim::microbenchmarks {
namespace {

constexpr double tolerance = 0.25;
constexpr std::uint64_t full_block = 1024;
constexpr std::uint64_t vector_bytes = 16;

/// Runs the microbenchmarks on one device. Each figure comes from the difference of two runs, which leaves
/// out the launch and the filling of the caches.
class Card {
public:
    explicit Card(const std::string& name) : device_(sim::devices::load_device(name)) {}

    /// The cycles of a load that hits the one line of its ring.
    double latency(const std::string& kernel) const { return chase(kernel, 1, 32, 64); }
    double l2_latency() const { return chase("past_l1", 256, 256, 512); }
    /// The chase ends before it comes back to a line.
    double dram_latency() const { return chase("past_l1", 1024, 256, 768); }

    /// In GB/s, where each thread moves this many vectors. Even the smaller run writes more than L2 keeps.
    double dram_rate(const std::string& kernel, unsigned vectors) const {
        constexpr std::uint64_t threads = 1 << 21;
        constexpr std::uint64_t block = 256;
        const auto run = [&](std::uint64_t count) {
            const std::string zeros = fmt::format("zeros:{}", count);
            return cycles(kernel, {{count}, {block}}, {{"in", zeros}, {"out", zeros}});
        };
        return billions_a_second(threads * vectors * vector_bytes / (run(2 * threads) - run(threads)));
    }

    double l1_bytes_per_cycle() const { return reread("reread<false>", 1, 64); }
    double l2_bytes_per_cycle() const { return reread("reread<true>", device_.chip_compute_units, 8); }

    /// Billions of operations a second on the whole chip, of which one unit is timed.
    double arithmetic_rate(const std::string& type) const {
        constexpr int steps = 8;
        constexpr double operations_of_a_step = 2 * 64;
        const auto run = [&](int count) {
            return cycles("multiply_add<" + type + ">", {{full_block}, {full_block}},
                          {{"out", "zeros:5"}, {"steps", count}});
        };
        const double per_cycle = operations_of_a_step * steps * full_block / (run(2 * steps) - run(steps));
        return billions_a_second(per_cycle * device_.chip_compute_units);
    }

    void hold(std::string_view what, double predicted, double published) const {
        INFO(fmt::format("{}, {}: published {}, predicted {:.1f} ({:+.0f}%)", device_.name, what, published,
                         predicted, 100 * (predicted / published - 1)));
        CHECK(std::abs(predicted / published - 1) <= tolerance);
    }

private:
    double cycles(const std::string& kernel, const Launch& launch, const Arguments& arguments) const {
        static const Module file = import_module("tests/published/kernels/microbenchmarks.cu");
        const Options options{.launch = launch, .device = device_.name, .advises = false};
        return static_cast<double>(profile(file.kernel(kernel), arguments, options).profile.value().cycles);
    }

    double billions_a_second(double per_cycle) const { return per_cycle * device_.chip_clock_mhz / 1e3; }

    double chase(const std::string& kernel, unsigned stops, int fewer_steps, int more_steps) const {
        constexpr unsigned words_between_stops = 256;
        std::vector<unsigned> next(std::size_t{stops} * words_between_stops);
        for (std::size_t word = 0; word < next.size(); word += words_between_stops) {
            next[word] = (word + words_between_stops) % next.size();
        }
        const auto run = [&](int steps) {
            return cycles(kernel, {{1}, {1}}, {{"next", next}, {"out", "zeros:1"}, {"steps", steps}});
        };
        return (run(more_steps) - run(fewer_steps)) / (more_steps - fewer_steps);
    }

    double reread(const std::string& kernel, std::uint64_t blocks, int steps) const {
        const std::uint64_t threads = blocks * full_block;
        const auto run = [&](int count) {
            return cycles(kernel, {{threads}, {full_block}},
                          {{"in", fmt::format("zeros:{}", threads)},
                           {"out", "zeros:1"},
                           {"turn", 32},
                           {"steps", count}});
        };
        return static_cast<double>(threads * vector_bytes * steps) / (run(2 * steps) - run(steps));
    }

    sim::devices::Device device_;
};

} // namespace

TEST_CASE("published microbenchmarks on a T4") {
    const Card card("t4");
    card.hold("shared latency", card.latency("shared_by_address"), 19);
    card.hold("L1 latency", card.latency("l1_by_index"), 32);
    card.hold("L2 latency", card.l2_latency(), 188);
    card.hold("DRAM latency", card.dram_latency(), 296);
    card.hold("copy", card.dram_rate("copy", 2), 239.6);
    // 64 and 2 results a cycle, on 40 units at 1.59 GHz.
    card.hold("floats", card.arithmetic_rate("float"), 8141);
    card.hold("doubles", card.arithmetic_rate("double"), 254);
}

TEST_CASE("published microbenchmarks on an A100") {
    const Card card("a100");
    card.hold("shared latency", card.latency("shared_by_index"), 29.0);
    card.hold("L1 latency", card.latency("l1_by_index"), 37.9);
    card.hold("L2 latency", card.l2_latency(), 261.5);
    const double dram_latency = card.dram_latency();
    card.hold("DRAM latency, Luo", dram_latency, 466.3);
    card.hold("DRAM latency, MT4G", dram_latency, 640);
    card.hold("L1 bandwidth", card.l1_bytes_per_cycle(), 106.8);
    card.hold("L2 bandwidth", card.l2_bytes_per_cycle(), 2007.9);
    card.hold("read", card.dram_rate("read", 1), 1419);
    card.hold("copy", card.dram_rate("copy", 2), 1251);
    card.hold("floats", card.arithmetic_rate("float"), 19387);
    card.hold("doubles", card.arithmetic_rate("double"), 9723);
    card.hold("integers", card.arithmetic_rate("int"), 19358);
}

TEST_CASE("published microbenchmarks on an RTX 4090") {
    const Card card("rtx4090");
    card.hold("shared latency", card.latency("shared_by_index"), 30.1);
    card.hold("L1 latency", card.latency("l1_by_index"), 43.4);
    card.hold("L2 latency", card.l2_latency(), 273.0);
    const double dram_latency = card.dram_latency();
    card.hold("DRAM latency, Luo", dram_latency, 541.5);
    card.hold("DRAM latency, Dewing", dram_latency, 636);
    card.hold("L1 bandwidth", card.l1_bytes_per_cycle(), 121.2);
    card.hold("L2 bandwidth", card.l2_bytes_per_cycle(), 1708.0);
    card.hold("read", card.dram_rate("read", 1), 910);
    card.hold("floats", card.arithmetic_rate("float"), 76967);
    card.hold("doubles", card.arithmetic_rate("double"), 1365);
    card.hold("integers", card.arithmetic_rate("int"), 40810);
}

} // namespace stagesim::microbenchmarks
