#include "tests/sim/checks/verdicts.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/launch_line.hpp"
#include "tests/support/mutants.hpp"

// Properties of the checker on the kernels under tests/cases. Their verdicts are held in tests/tools/cli.
namespace stagesim::checks_test {
namespace {

struct Case : test_support::KernelCase {
    explicit Case(const KernelCase& text)
        : KernelCase(text), request(test_support::request_for(path, launch())),
          loaded(tools::request::load_kernel(request)),
          inputs(
              tools::request::make_inputs(request, loaded, tools::request::choose_launch(request, loaded))) {}

    const isa::Program& program() const { return loaded.kernel.program(); }

    sim::checks::Outcome verdict(unsigned threads, const Schedule& schedule = {}) const {
        return verdict_on(program(), inputs.invocation(),
                          {.wavefront_width = program().required_wavefront_width,
                           .threads = threads,
                           .schedule = schedule,
                           .accepts_equal_stores = request.options.accepts_equal_stores});
    }

    /// The oracle keeps every access of every work-item, and knows only the usual rules.
    bool suits_oracle() const {
        constexpr std::uint64_t most_items = 1 << 12;
        return inputs.invocation().launch.global.count() <= most_items &&
               program().required_wavefront_width == 0 && !request.options.accepts_equal_stores &&
               path.parent_path().filename() != "tensor" && path.extension() != ".ptx";
    }

    tools::request::Request request;
    tools::request::LoadedKernel loaded;
    sim::inputs::Inputs inputs;
};

/// Compiled once for all tests.
const std::map<std::string, Case>& all_cases() {
    static const std::map<std::string, Case> cases = [] {
        std::map<std::string, Case> found;
        for (const test_support::KernelCase& text : test_support::kernel_cases()) {
            // The verdict on a range, or on what was left out, comes from several launches. These tests make
            // one.
            if (!text.is_refused() && !text.is_range() && text.path.parent_path().filename() != "inputs") {
                found.try_emplace(text.path, text);
            }
        }
        return found;
    }();
    REQUIRE_FALSE(cases.empty());
    return cases;
}

} // namespace

TEST_CASE("the findings on each case are the same on 1, 2 and 7 threads") {
    for (const auto& [path, sample] : all_cases()) {
        INFO(path);
        const sim::checks::Outcome alone = sample.verdict(1);
        for (const unsigned threads : {2, 7}) {
            CHECK(sample.verdict(threads).findings == alone.findings);
        }
    }
}

TEST_CASE("a clean case is clean under every schedule") {
    const std::array<Schedule, 3> schedules{
        {{Schedule::Order::reverse}, {Schedule::Order::random, 1}, {Schedule::Order::random, 2}}};
    for (const auto& [path, sample] : all_cases()) {
        for (const Schedule& schedule :
             std::span(schedules).first(sample.is_clean() ? schedules.size() : 0)) {
            INFO(path << ", seed " << schedule.seed);
            CHECK(error_kinds(sample.verdict(1, schedule)).empty());
        }
    }
}

TEST_CASE(
    "a clean case without one of its barriers, waits or fences is reported, or harmless by the oracle") {
    unsigned reported = 0;
    unsigned harmless = 0;
    for (const auto& [path, sample] : all_cases()) {
        if (!sample.is_clean() || !sample.suits_oracle()) {
            continue;
        }
        for (const test_support::SourceInstruction& site :
             test_support::synchronizations_in(sample.program())) {
            INFO(path << " without the " << isa::info(site.first).name << " on line "
                      << sample.program().locations[site.second].line);
            const isa::Program mutant = test_support::without(sample.program(), site);
            if (error_kinds(verdict_on(mutant, sample.inputs.invocation())).empty()) {
                CHECK(races_by_oracle(mutant, sample.inputs.invocation()) == LinePairs{});
                ++harmless;
            } else {
                ++reported;
            }
        }
    }
    WARN(reported << " mutants were reported, and " << harmless << " are harmless");
    CHECK(reported > harmless);
}

TEST_CASE("on each racy case the oracle and the checker name the same lines") {
    for (const auto& [path, sample] : all_cases()) {
        if (sample.expected().ends_with("race") && sample.suits_oracle()) {
            INFO(path);
            const sim::checks::Outcome outcome =
                verdict_on_one_run(sample.program(), sample.inputs.invocation());
            const std::optional<LinePairs> all =
                races_by_oracle(sample.program(), sample.inputs.invocation());
            CHECK(all == (outcome.finished ? std::optional(racing_lines(outcome)) : std::nullopt));
        }
    }
}

} // namespace stagesim::checks_test
