#include "tests/support/catch.hpp"

#include <stagesim/dsl.hpp>
#include <stagesim/matchers.hpp>
#include <stagesim/stagesim.hpp>

#include <numeric>

// These use the public headers alone, as a user's tests would.
namespace {

using namespace stagesim::dsl;
using stagesim::Options;
using stagesim::Report;
using stagesim::Stall;

constexpr int group_items = 64;
const Options two_groups{.launch = stagesim::Launch{.global = {2 * group_items}, .local = {group_items}}};

constexpr unsigned mirror_write_line = __LINE__ + 7;

/// Reverses each group's elements through a tile in which neighbours lie `stride` words apart.
stagesim::Kernel mirror(int stride, bool has_barrier = true) {
    return record("mirror", "in, out", [=](Global<const int> in, Global<int> out) {
        Local<int> tile("tile", group_items * stride);
        auto i = local_id(0);
        tile[i * stride] = in[global_id(0)];
        if (has_barrier) {
            barrier();
        }
        out[global_id(0)] = tile[(group_items - 1 - i) * stride];
    });
}

/// Only on its first run over zeros does it take the branch.
STAGESIM_KERNEL(count_once, Global<int> counts) {
    If(counts[global_id(0)] == 0) {
        counts[global_id(0)] = 1;
    }
}

STAGESIM_KERNEL(wait_for_ever, Global<int> flag) {
    While(flag[0] == 0) {
    }
}

Options changed(Options options, const std::function<void(Options&)>& change) {
    change(options);
    return options;
}

TEST_CASE("check leaves the results in the caller's vector") {
    std::vector<int> in(2 * group_items);
    std::iota(in.begin(), in.end(), 0);
    std::vector<int> out(in.size());
    const Report report = stagesim::check(mirror(1), {{"in", std::as_const(in)}, {"out", out}}, two_groups);
    CHECK_THAT(report, stagesim::IsClean());
    CHECK(report.device.empty());
    CHECK_FALSE(report.profile);
    CHECK(out.front() == 63);
    CHECK(out.back() == 64);
}

TEST_CASE("run profiles from the original inputs, and profile leaves them alone") {
    std::vector<int> counts(2 * group_items);
    const Report profiled = stagesim::profile(count_once, {{"counts", counts}}, two_groups);
    CHECK(counts == std::vector<int>(counts.size(), 0));
    CHECK_THAT(profiled, !stagesim::IsClean());
    const Report first = stagesim::run(count_once, {{"counts", counts}}, two_groups);
    CHECK(counts == std::vector<int>(counts.size(), 1));
    const Report second = stagesim::run(count_once, {{"counts", counts}}, two_groups);

    CHECK(first.device == "h100");
    CHECK(first.profile.value().total == profiled.profile.value().total);
    CHECK(second.profile.value().total.global_bytes < first.profile.value().total.global_bytes);
}

TEST_CASE("run profiles after errors, unless the kernel cannot finish") {
    const Report racy = stagesim::run(mirror(1, false), {}, two_groups);
    CHECK_THAT(racy,
               stagesim::HasFinding("data-race", mirror_write_line) && !stagesim::HasFinding("data-race", 1));
    CHECK(racy.profile);

    const Options impatient =
        changed(two_groups, [](Options& options) { options.limits.instructions_per_wavefront = 9999; });
    const Report endless = stagesim::run(wait_for_ever, {{"flag", "zeros:1"}}, impatient);
    CHECK_THAT(endless, stagesim::HasFinding("deadlock"));
    CHECK_FALSE(endless.finished);
    CHECK_FALSE(endless.profile);
}

TEST_CASE("a kernel can bound the size of its work-groups") {
    const auto bounded = [](int items) {
        return record("bounded", "", [=] { limit_group_size(items); });
    };
    CHECK(stagesim::check(bounded(group_items), {}, two_groups).is_clean());
    CHECK_THROWS_WITH(stagesim::check(bounded(group_items - 1), {}, two_groups),
                      ContainsSubstring("allow 63"));
}

TEST_CASE("a device that cannot take the kernel leaves run its findings") {
    const stagesim::Kernel large = mirror(128, false);
    const Options on_g80 = changed(two_groups, [](Options& options) { options.device = "g80"; });
    const Report report = stagesim::run(large, {}, on_g80);
    CHECK_THAT(report, stagesim::HasFinding("data-race"));
    CHECK_THAT(report.device_refusal, ContainsSubstring("local memory"));
    CHECK_THROWS_WITH(stagesim::check(large, {}, on_g80), ContainsSubstring("local memory"));
    CHECK_THROWS_WITH(stagesim::profile(large, {}, on_g80), ContainsSubstring("local memory"));
    CHECK_THAT(stagesim::check(mirror(128), {}, two_groups), stagesim::IsClean());
}

TEST_CASE("a suppression takes only its kind, line and file") {
    const auto suppressing = [](const stagesim::Suppression& suppression) {
        return stagesim::check(mirror(1, false), {}, changed(two_groups, [&](Options& options) {
                                   options.suppressions = {suppression};
                               }));
    };
    const Report report = suppressing({"data-race", mirror_write_line, "session/library_test.cpp"});
    CHECK_THAT(report, !stagesim::HasFinding("data-race"));
    CHECK(report.suppressed.size() == 1);
    CHECK_THAT(suppressing({"data-race"}), !stagesim::HasFinding("data-race"));
    CHECK_THAT(suppressing({"data-race", 1}), stagesim::HasFinding("data-race"));
    CHECK_THAT(suppressing({"data-race", mirror_write_line, "ary_test.cpp"}),
               stagesim::HasFinding("data-race"));
    CHECK_THAT(suppressing({"deadlock"}).notes.back(), ContainsSubstring("matched no finding"));
}

TEST_CASE("warnings can be made errors") {
    Options options{.launch = stagesim::Launch{{256}, {128}}, .device = "rv730"};
    const stagesim::Kernel wide = record("wide", "out", [](Global<int> out) {
        barrier();
        out[global_id(0)] = 1;
    });
    const Report lenient = stagesim::check(wide, {}, options);
    CHECK_THAT(lenient, stagesim::IsClean());
    options.warnings_are_errors = true;
    const Report strict = stagesim::check(wide, {}, options);
    CHECK_THAT(strict, !stagesim::IsClean());
    CHECK(strict.count(stagesim::Severity::error) == lenient.count(stagesim::Severity::warning));
}

TEST_CASE("a budget fails a kernel only once it is passed") {
    const stagesim::Kernel conflicted = mirror(32);
    const auto within = [&](const stagesim::Budgets& budgets) {
        return stagesim::profile(conflicted, {},
                                 changed(two_groups, [&](Options& options) { options.budgets = budgets; }));
    };
    const Report free = within({});
    const std::uint64_t cycles = free.profile.value().cycles;
    // Four wavefronts store and load once each, in 32 passes where one would do.
    constexpr std::uint64_t conflicts = 4 * 2 * 31;
    CHECK(within({.cycles = cycles, .conflicts = conflicts, .stall_shares = {{Stall::global_memory, 1}}})
              .is_clean());
    CHECK_THAT(within({.cycles = cycles - 1}), stagesim::HasFinding("over-budget"));
    CHECK_THAT(within({.conflicts = conflicts - 1}), stagesim::HasFinding("over-budget"));
    CHECK_THAT(within({.stall_shares = {{Stall::global_memory, 0.001}}}),
               stagesim::HasFinding("over-budget"));
    CHECK_THAT(free, stagesim::CyclesBelow(cycles + 1) && !stagesim::CyclesBelow(cycles));
    CHECK_THAT(free, stagesim::StallsBelow(Stall::async_copy, 0.001) &&
                         !stagesim::StallsBelow(Stall::global_memory, 0.001));
}

TEST_CASE("a stop request gives a partial report") {
    stagesim::Monitor monitor;
    monitor.stop_requested = true;
    const Options watched = changed(two_groups, [&](Options& options) { options.monitor = &monitor; });
    const Report report = stagesim::run(wait_for_ever, {{"flag", "zeros:1"}}, watched);
    CHECK(report.interrupted);
    CHECK_FALSE(report.is_clean());
}

TEST_CASE("a failed match prints the report") {
    CHECK_THAT(Catch::Detail::stringify(stagesim::check(mirror(1, false), {}, two_groups)),
               ContainsSubstring("error: data-race"));
}

TEST_CASE("a kernel without a launch is an Error") {
    CHECK_THROWS_WITH(stagesim::check(mirror(1)), ContainsSubstring("Options::launch"));
}

} // namespace
