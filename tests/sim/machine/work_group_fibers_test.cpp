#include "sim/inputs/inputs.hpp"
#include "sim/trials/check.hpp"
#include "tests/support/catch.hpp"

#include <stagesim/dsl.hpp>

#include <boost/fiber/operations.hpp>
#include <fmt/ranges.h>

#include <set>

namespace stagesim::fibers_test {
namespace {

using namespace dsl;
using namespace sim::machine;

/// Group 0 waits for the last group's message, with a value of its own in a register and in local memory.
Kernel relay(bool has_fences) {
    return record("relay", "flag, message, out", [=](Global<int> flag, Global<int> message, Global<int> out) {
        const auto order = [=] {
            if (has_fences) {
                fence();
            }
        };
        Local<int> own("own", 1);
        auto hundreds = 100 * (group_id(0) + 1);
        own[0] = 10 * (group_id(0) + 1);
        If(group_id(0) == 0) {
            While(atomic_add(flag, 0) == 0) {
            }
            order();
            out[0] = hundreds + own[0] + message[0];
        }
        If(group_id(0) == group_count(0) - 1) {
            message[0] = 7;
            order();
            atomic_exchange(flag, 1);
        }
    });
}

/// Writes down what became of the work-groups in the last run of a launch.
class GroupLog final : public Observer {
public:
    std::vector<std::string> entries;
    std::map<std::uint64_t, std::set<boost::fibers::fiber::id>> fibers;

    void on_launch_start() override {
        entries.clear();
        fibers.clear();
    }

    void on_step(const Step& step) override { fibers[step.group].insert(boost::this_fiber::get_id()); }

    void on_event(std::uint64_t group, const sim::machine::Event& event) override {
        note<GroupStarted>(group, event, "starts");
        note<GroupSuspended>(group, event, "is suspended");
        note<GroupResumed>(group, event, "is resumed");
        note<GroupFinished>(group, event, "finishes");
    }

private:
    template <class Happened>
    void note(std::uint64_t group, const sim::machine::Event& event, std::string_view words) {
        if (std::holds_alternative<Happened>(event)) {
            entries.push_back(fmt::format("{} {}", group, words));
        }
    }
};

struct Observed {
    explicit Observed(const Kernel& kernel) {
        const sim::inputs::Inputs inputs(kernel.program(), {.global = {2}, .local = {1}},
                                         {{"flag", "zeros:1"}, {"message", "zeros:1"}, {"out", out}}, {});
        outcome = sim::trials::check_launch(kernel.program(), inputs.invocation(),
                                            {.advises = false, .observer = &log});
    }

    std::vector<int> out{0};
    GroupLog log;
    sim::checks::Outcome outcome;
};

TEST_CASE("a work-group is suspended on another's flag in mid-kernel, and is resumed with its state") {
    Observed run(relay(true));
    CHECK(run.outcome.findings.empty());
    const std::string story = fmt::format("{}", fmt::join(run.log.entries, ", "));
    CHECK(story.starts_with("0 starts, 0 is suspended, 1 starts"));
    CHECK(story.ends_with("1 finishes, 0 is resumed, 0 finishes"));
    CHECK(run.out.front() == 117);
    CHECK(run.log.fibers[0].size() == 1);
    CHECK(run.log.fibers[0] != run.log.fibers[1]);
}

TEST_CASE("the checkers still find a race while an observer is attached") {
    const Observed run(relay(false));
    REQUIRE(run.outcome.findings.size() == 1);
    CHECK(run.outcome.findings.front().kind == "data-race");
    CHECK(run.log.fibers.size() == 2);
}

} // namespace
} // namespace stagesim::fibers_test
