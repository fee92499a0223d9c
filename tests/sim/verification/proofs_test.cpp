#include "sim/checks/data/dependence.hpp"
#include "sim/inputs/inputs.hpp"
#include "sim/trials/launcher.hpp"
#include "tests/support/catch.hpp"

#include <stagesim/import.hpp>
#include <stagesim/stagesim.hpp>

#include <fmt/format.h>

#include <random>
#include <utility>

namespace stagesim::verification_test {
namespace {

using sim::checks::Flow;

/// Each gives `v`, which is 0 if `in` holds zeros and the schedule is the usual one.
constexpr auto chain_sources = std::to_array<std::string_view>({
    "uint v = in[g] % 8;",
    "uint v = in[g] % 8;",
    "uint v = in[w] % 8;",
    "uint v = i / 64;",
    "uint v = fixed[g];",
    "event_t e = async_work_group_copy(staged, in + w * 32, 32, 0); wait_group_events(1, &e); uint v = "
    "staged[i] % 8;",
    "uint v = (atomic_inc(tickets) - g) % 8;",
});

/// Each passes `v` on, and keeps a 0. The braces take a name of its own.
constexpr auto chain_hops = std::to_array<std::string_view>({
    "uint {0} = {1} * 3 % 8;",
    "local uint t{0}[32]; t{0}[i] = {1}; barrier(CLK_LOCAL_MEM_FENCE); uint {0} = t{0}[31 - i];",
    "uint p{0}[2] = {{0, 0}}; p{0}[i % 2] = {1}; uint {0} = p{0}[0] + p{0}[1];",
    "uint {0} = 0; if ({1} > 2) {0} = i % 8;",
    "uint {0} = sub_group_shuffle_xor({1}, 1);",
    "uint {0} = work_group_reduce_max({1});",
    "uint {0} = 0; for (int k = 0; k < 2; ++k) {0} = max({0}, {1});",
});

/// All but the last three go wrong for some value.
constexpr auto chain_sinks = std::to_array<std::string_view>({
    "out[g + {0}] = 1;",
    "if ({0} == 3) out[0] = g;",
    "if ({0} > 1) barrier(CLK_LOCAL_MEM_FENCE); out[g] = i;",
    "out[g] = 100 / ({0} - 3);",
    "uint u; if ({0} != 3) u = i; out[g] = u;",
    "local uint unset[32]; uint u = unset[i]; out[g] = u & {0};",
    "out[g] = {0};",
    "out[g] = {0} > 3 ? {0} * 2 : i;",
    "uint m = 1; if ({0} < 4) m = {0} + 2; out[g] = m / 3;",
});

std::string random_chain(unsigned seed) {
    std::mt19937 random(seed);
    const auto one_of = [&](const auto& choices) {
        return fmt::runtime(choices[random() % choices.size()]);
    };
    std::string body(chain_sources[random() % chain_sources.size()]);
    std::string last = "v";
    for (unsigned hop = random() % 3; hop > 0; --hop) {
        const std::string name = fmt::format("v{}", hop);
        body += "\n" + fmt::format(one_of(chain_hops), name, std::exchange(last, name));
    }
    return fmt::format(
        "kernel void k(global const uint* in, global const uint* fixed, global uint* tickets, global uint* "
        "out) {{\n"
        "local uint staged[32]; uint i = get_local_id(0), w = get_group_id(0), g = get_global_id(0);\n"
        "{}\n{}\n}}",
        body, fmt::format(one_of(chain_sinks), last));
}

constexpr Launch chain_launch{{64}, {32}};

Arguments chain_arguments(const std::string& contents) {
    return {{"in", contents}, {"fixed", "zeros:64"}, {"tickets", "zeros:1"}, {"out", "zeros:64"}};
}

bool fails_somehow(const Kernel& kernel) {
    constexpr std::array orders{Schedule::Order::forward, Schedule::Order::reverse, Schedule::Order::random};
    for (std::uint64_t seed = 0; seed < 9; ++seed) {
        const Options options{
            .launch = chain_launch, .schedule = {orders[seed % orders.size()], seed}, .advises = false};
        if (!check(kernel, chain_arguments(fmt::format("random:64:{}", seed)), options).is_clean()) {
            return true;
        }
    }
    return false;
}

/// Whether one run on zeros and the analysis would call the kernel proved, if that forgot the flow.
bool is_proved_without(Flow flow, const Kernel& kernel) {
    const sim::inputs::Inputs inputs(kernel.program(), chain_launch, chain_arguments("zeros:64"), {});
    const sim::decoding::Executable executable(kernel.program());
    const sim::checks::CheckedLaunch launch(executable, inputs.invocation());
    const sim::machine::ExecutionOptions options;
    sim::memory::Snapshot snapshot(*inputs.invocation().memory);
    const sim::checks::Results results = sim::trials::Launcher(launch, options, snapshot).run({});
    std::vector<bool> is_free(launch.space.arrays().size());
    is_free[launch.space.position_of(inputs.address_of(0))] = true;
    return !results.has_errors() &&
           !find_dependence(
               launch,
               {.is_free = is_free, .has_unwritten_values = results.has_unwritten_values, .ignored = {flow}});
}

constexpr unsigned random_chains = 300;

} // namespace

TEST_CASE(
    "what is proved survives random contents and schedules, and would not if a flow of data were forgotten") {
    std::set<Flow> uncaught{Flow::addresses, Flow::branches,  Flow::divisors,
                            Flow::choices,   Flow::memory,    Flow::copies,
                            Flow::atomics,   Flow::exchanges, Flow::unwritten_values};
    unsigned proved = 0;
    for (unsigned number = 0; number < random_chains; ++number) {
        const std::string source = random_chain(Catch::getSeed() * random_chains + number);
        INFO(source);
        const Kernel kernel = import_kernel("chain.cl", {.text = source});
        const Report report =
            verify(kernel, chain_arguments("any:64:0..0"), {.work_limit = 1}, {.launch = chain_launch});
        const bool fails = fails_somehow(kernel);
        if (report.verification->outcome == Verification::Outcome::proved) {
            REQUIRE_FALSE(fails);
            ++proved;
        }
        std::erase_if(uncaught, [&](Flow flow) { return fails && is_proved_without(flow, kernel); });
    }
    CHECK(proved > random_chains / 4);
    CHECK(uncaught.empty());
}

} // namespace stagesim::verification_test
