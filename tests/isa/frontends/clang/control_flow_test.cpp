#include "tests/isa/frontends/clang/kernels.hpp"
#include "tests/support/catch.hpp"

#include <fmt/format.h>
#include <random>

// Random graphs of gotos that shuffle a few variables. They make loops with several entries, and phis that
// feed each other, which is where leaving single assignment goes wrong.
namespace {

constexpr unsigned variable_count = 4;
constexpr unsigned step_count = 7;
constexpr unsigned steps_per_run = 30;
constexpr unsigned graph_items = 16;

/// Swaps two variables or adds one to the other, then branches on a bit of a third.
struct Step {
    bool swaps;
    unsigned first;
    unsigned second;
    unsigned tested;
    /// 0 makes the condition a constant.
    unsigned mask;
    std::array<unsigned, 2> next;
};

std::vector<Step> random_steps(unsigned seed) {
    std::mt19937 random(seed);
    const auto below = [&](unsigned limit) -> unsigned {
        return random() % limit;
    };
    std::vector<Step> steps(step_count);
    for (Step& step : steps) {
        step = {below(2) == 0,
                below(variable_count),
                below(variable_count),
                below(variable_count),
                below(4),
                {below(step_count), below(step_count)}};
    }
    return steps;
}

std::string source_of(const std::vector<Step>& steps) {
    std::string text = "int masked(uint value, uint mask) { return mask ? value & mask : 0; }\n"
                       "kernel void graph(global int* out) {\n"
                       "uint id = get_local_id(0), v0 = id, v1 = 3 * id, v2 = 5, v3 = 7, t, steps = 0;\n";
    for (unsigned index = 0; index < steps.size(); ++index) {
        const Step& step = steps[index];
        text += fmt::format("s{}: if (steps++ == {}) goto end;\n", index, steps_per_run);
        text += step.swaps ? fmt::format("t = v{0}; v{0} = v{1}; v{1} = t;\n", step.first, step.second)
                           : fmt::format("v{} += v{} + 1;\n", step.first, step.second);
        text += fmt::format("if (masked(v{}, {})) goto s{}; else goto s{};\n", step.tested, step.mask,
                            step.next[1], step.next[0]);
    }
    return text + "end: vstore4(as_int4((uint4)(v0, v1, v2, v3)), id, out); }";
}

std::vector<int> expected_output(const std::vector<Step>& steps) {
    std::vector<int> out;
    for (unsigned id = 0; id < graph_items; ++id) {
        std::array<unsigned, variable_count> values{id, 3 * id, 5, 7};
        const Step* step = steps.data();
        for (unsigned count = 0; count < steps_per_run; ++count) {
            if (step->swaps) {
                std::swap(values[step->first], values[step->second]);
            } else {
                values[step->first] += values[step->second] + 1;
            }
            step = &steps[step->next[(values[step->tested] & step->mask) != 0 ? 1 : 0]];
        }
        out.insert(out.end(), values.begin(), values.end());
    }
    return out;
}

} // namespace

TEST_CASE("any graph of branches computes what it says") {
    using namespace stagesim::test;
    const std::vector<Step> steps = random_steps(GENERATE(range(0U, 80U)));
    const std::string source = source_of(steps);
    CAPTURE(source);
    CHECK(output_of(import_text(source), graph_items * variable_count, graph_items) ==
          expected_output(steps));
}
