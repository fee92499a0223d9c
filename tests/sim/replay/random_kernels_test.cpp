#include "tests/sim/replay/both_ways.hpp"

#include <stagesim/import.hpp>

#include <fmt/format.h>

#include <random>

namespace stagesim::replay_test {
namespace {

/// An OpenCL kernel whose work-groups mostly do the same. Some of them are racy, and some go wrong in a few
/// groups.
class RandomKernel {
public:
    explicit RandomKernel(unsigned seed) : random_(seed) {
        items = pick({8U, 32U, 48U, 64U, 96U, 128U});
        source = fmt::format(R"(
#define N {}
kernel void k(global const uint* in, global uint* out, global uint* both, global uint* sums, constant uint* table) {{
    local uint tile[N], other[2 * N], bins[8];
    local uchar bytes[N];
    local ulong longs[N];
    uint own[4] = {{1, 2, 3, 4}};
    uint i = get_local_id(0), w = get_group_id(0), g = get_global_id(0);
    uint a = in[g], b = i * 3, c = w;
    float f = a;
    tile[i] = a; other[i] = b; other[N + i] = c; bytes[i] = a; longs[i] = b;
    if (i < 8) bins[i] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
)",
                             items);
        for (unsigned count = 2 + below(7); count > 0; --count) {
            source += together(0) + "\n";
        }
        source += "out[g] = a + b + c + as_uint(f) + own[1] + own[2];\n}\n";
    }

    unsigned items = 0;
    std::string source;

private:
    unsigned below(std::size_t limit) { return random_() % limit; }
    template <class Choice>
    Choice pick(std::initializer_list<Choice> choices) {
        return choices.begin()[below(choices.size())];
    }
    std::string variable() { return pick({"a", "a", "b", "c"}); }
    std::string value() {
        return fmt::format(
            fmt::runtime(pick({"{0}", "({0} + {1})", "({0} ^ i)", "({0} * 7 + w)", "({0} >> 2)", "i",
                               "({0} / ({1} | 1))", "table[i % 4]", "min({0}, {1})", "(uint)f % 9"})),
            variable(), variable());
    }
    /// Below N.
    std::string index() {
        return fmt::format(fmt::runtime(pick({"i", "i", "(N - 1 - i)", "((i + 5) % N)", "(i / 4)", "3",
                                              "(i ^ 1)", "({} % N)", "((i + w) % N)"})),
                           variable());
    }
    std::string condition() {
        return fmt::format(
            fmt::runtime(pick({"{0} % 3 == 0", "{0} < {1}", "i < N / 2", "i % 2 == 0 && {0} % 4 != 1",
                               "w % 4 == 1", "g < 11 * N + 5", "w == 0 || {0} % 2 == 0", "f > 300"})),
            variable(), variable());
    }
    std::string barrier() { return below(12) == 0 ? "" : "barrier(CLK_LOCAL_MEM_FENCE);\n"; }

    /// What each work-item does by itself. It reads `other`, and touches only its own element of `tile`.
    std::string alone(unsigned depth) {
        switch (below(depth < 2 ? 17 : 12)) {
        case 0:
            return fmt::format("{} = {};", variable(), value());
        case 1:
            return fmt::format("f = f * 0.5f + {} % 100;", value());
        case 2:
            return fmt::format("{} += other[{}];", variable(), index());
        case 3:
            return fmt::format("tile[i] = tile[i] * 3 + {};", value());
        case 4:
            return fmt::format("own[{}] += {};", pick({"1", "i % 4", "a % 4"}), value());
        case 5:
            return fmt::format("{} += in[w * N + {}];", variable(), index());
        case 6:
            return fmt::format("both[g] += {};", value());
        case 7:
            return fmt::format("atomic_add(&{}[{} % 8], {});", pick({"bins", "sums"}), value(), value());
        case 8:
            return fmt::format("{} += bytes[{}] + (uint)(longs[{}] >> 1);", variable(), index(), index());
        case 9:
            return fmt::format("{{ uint2 v = vload2({}, other); a += v.x; b ^= v.y; }}", index());
        case 10:
            return fmt::format("{} = tile[i];", variable());
        case 11:
            return pick({"c += 1000 / (a % 701);", "b += in[g + (a % 509 == 0 ? 100000 : 0)];",
                         "a += atomic_inc(&bins[i % 8]);", "b += atomic_add(&sums[1], 2) % 2;",
                         "{ uint u; if (a % 301 != 0) u = 1; c += u; }", "a += own[3];",
                         "b += table[a % 4];"});
        case 12:
            return fmt::format("for (uint k = 0; k < {}; ++k) {{ {} if ({}) {}; {} }}",
                               pick({"3", "i % 3", "in[g] % 4"}), alone(depth + 1), condition(),
                               pick({"break", "continue"}), alone(depth + 1));
        case 13:
            return fmt::format("if ({}) {{ {} }} else {{ {} }}", condition(), alone(depth + 1),
                               alone(depth + 1));
        default:
            return fmt::format("if ({}) {{ {}\n{} }}", condition(), alone(depth + 1), alone(depth + 1));
        }
    }

    std::string together(unsigned depth) {
        switch (below(depth == 0 ? 14 : 12)) {
        case 0:
            return fmt::format("{}other[i] = {}; bytes[i] = b; longs[i] = a;\n{}", barrier(), value(),
                               barrier());
        case 1:
            return fmt::format("{}{} += tile[{}] + bins[i % 8];\n{}", barrier(), variable(), index(),
                               barrier());
        case 2:
            return fmt::format("{}if (i % 2 == 0 && tile[i] > tile[i + 1]) {{\n"
                               "uint t = tile[i]; tile[i] = tile[i + 1]; tile[i + 1] = t; }}\n{}",
                               barrier(), barrier());
        case 3:
            return fmt::format("{}{{ event_t e = async_work_group_copy(other, in + w * N, N, 0);\n"
                               "wait_group_events(1, &e); }}\n{}",
                               barrier(), barrier());
        case 4:
            return fmt::format(
                "{} = {};", variable(),
                pick({"sub_group_shuffle_xor(a, 1)", "sub_group_shuffle(b, a % 8)", "sub_group_reduce_add(a)",
                      "work_group_reduce_max(a)", "work_group_scan_inclusive_add(c)",
                      "work_group_broadcast(a, 2)", "sub_group_any(a % 7 == 0)"}));
        case 5:
            return fmt::format("{}other[{}] = a;\n{}", barrier(), pick({"(i + a) % N", "(i + w) % N"}),
                               barrier());
        case 12:
            return fmt::format("for (int pass = 0; pass < 3; ++pass) {{\n{}\n{} }}", together(1),
                               together(1));
        case 13:
            return fmt::format("if (w % 3 == 0) {{\n{} }}", together(1));
        default:
            return alone(0);
        }
    }

    std::mt19937 random_;
};

/// `--rng-seed N` tries other kernels.
constexpr unsigned random_kernels = 400;
constexpr unsigned groups = 16;

} // namespace

TEST_CASE("replayed work-groups of random kernels give what interpreted ones give") {
    unsigned replayed_kernels = 0;
    for (unsigned number = 0; number < random_kernels; ++number) {
        const unsigned seed = Catch::getSeed() * random_kernels + number;
        const RandomKernel random(seed);
        INFO("seed " << seed << random.source);
        const Kernel kernel = import_kernel("random.cl", {.text = random.source});
        const std::uint64_t all = std::uint64_t{groups} * random.items;
        const sim::inputs::Inputs inputs(
            kernel.program(), Launch::grid({groups}, {random.items}),
            {{"in", fmt::format("random:{}:{}", all, seed)},
             {"out", fmt::format("{}:{}", seed % 3 == 0 ? "noinit" : "zeros", all)},
             {"both", fmt::format("iota:{}", all)},
             {"sums", "zeros:8"},
             {"table", "3,1,4,1"}},
            {});
        const Schedule schedule{seed % 5 == 0 ? Schedule::Order::reverse : Schedule::Order::forward};
        const std::uint64_t replayed = require_same_both_ways(
            kernel.program(), inputs.invocation(),
            {.threads = 1 + seed % 2, .schedule = schedule, .measures_reach = seed % 7 == 0});
        replayed_kernels += replayed >= groups / 2 ? 1 : 0;
    }
    WARN(replayed_kernels << " of " << random_kernels << " kernels were mostly replayed");
    CHECK(replayed_kernels > random_kernels / 3);
}

} // namespace stagesim::replay_test
