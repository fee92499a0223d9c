#include "tests/support/catch.hpp"

#include <stagesim/import.hpp>
#include <stagesim/matchers.hpp>
#include <stagesim/stagesim.hpp>

namespace stagesim::verification_test {
namespace {

using Outcome = Verification::Outcome;

Kernel range_kernel(const std::string& name) {
    static const Module module = import_module("ranges.cl", {.text = R"(
kernel void plain(global const float* in, global float* out, int n) {
    float sum = 0;
    for (int k = 0; k < n; ++k) sum += in[k];
    if (get_global_id(0) == 0) out[0] = sum;
}
kernel void tiled(global const float* in, global float* out, int n) {
    local float tile[32];
    int i = get_local_id(0);
    float sum = 0;
    for (int first = 0; first < n; first += 32) {
        if (first > 0)
            barrier(CLK_LOCAL_MEM_FENCE);
        tile[i] = first + i < n ? in[first + i] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 31; k >= 0; --k) sum += tile[k];
    }
    if (i == 0) out[0] = sum;
    if (n > 1000)
        out[1] = 0;
}
kernel void ragged(global const float* values, global float* total, int count) {
    float sum = 0;
    for (int k = 0; k < (count > 40 ? count & ~3 : count); ++k) sum += values[k];
    if (get_global_id(0) == 0) total[0] = sum;
}
kernel void lookup(global const int* keys, global int* out, int n) {
    int g = get_global_id(0);
    if (g < n) out[g] = keys[g] == 77 && g == 5 ? out[n] : keys[keys[g] & 1];
}
kernel void area(global int* out, int width, int height) {
    if (get_global_id(0) == 0) out[width > 16 && height > 8 ? 1 : 0] = 1;
})"});
    return module.kernel(name);
}

const VerifyOptions one_group{.sizes = {.global = "32", .local = "32"}};

Arguments sum_arguments(const std::string& range) {
    return {{"in", "any:n"}, {"out", "zeros:1"}, {"n", range}};
}

std::vector<unsigned> lines_of(const Report& report, std::string_view kind) {
    std::vector<unsigned> lines;
    for (const Finding& finding : report.findings) {
        lines.insert(lines.end(), finding.kind == kind ? 1 : 0,
                     finding.locations.empty() ? 0 : finding.locations[0].line);
    }
    return lines;
}

} // namespace

TEST_CASE("a range whose launches do not depend on data is proved") {
    const Report report = verify(range_kernel("tiled"), sum_arguments("1..100"), one_group);
    REQUIRE_THAT(report, IsProved());
    CHECK(report.verification->launches_run == 100);
    CHECK(report.coverage.unreached_lines("ranges.cl") == std::vector{21U});
    // The barrier on line 13 is needed only from the second tile on.
    CHECK(lines_of(report, "redundant-barrier") == std::vector{16U});
    const Report one_tile = verify(range_kernel("tiled"), sum_arguments("1..32"), one_group);
    CHECK(one_tile.coverage.unreached_barriers("ranges.cl") == std::vector{13U});
}

TEST_CASE("the counterexample is the smallest") {
    const Report report = verify(range_kernel("tiled"), sum_arguments("1..100000"), one_group);
    REQUIRE_THAT(report, HasFinding("out-of-bounds", 21));
    CHECK(report.verification->counterexample->values == "n=1001");
    CHECK(report.verification->counterexample->arguments.at("in") == "zeros:1001");

    const Report area = verify(range_kernel("area"),
                               {{"out", "zeros:1"}, {"width", "1..500"}, {"height", "1..500"}}, one_group);
    CHECK(area.verification->counterexample->values == "height=9, width=17");
}

TEST_CASE("contents that the kernel compares with are tried, within their bounds") {
    const auto outcome_for = [](const std::string& keys) {
        return verify(range_kernel("lookup"), {{"keys", keys}, {"out", "zeros:n"}, {"n", "2..32"}},
                      one_group);
    };
    const Report unbounded = outcome_for("any:n");
    CHECK(unbounded.verification->counterexample->arguments.at("keys") == "fill:6:77");
    const Report bounded = outcome_for("any:n:0..n+40");
    CHECK(bounded.verification->outcome == Outcome::unrefuted);
    CHECK_THAT(bounded.verification->reason, ContainsSubstring("on line 30, "));
    CHECK_THAT(bounded, IsClean() && !IsProved());
    CHECK_THAT(outcome_for("iota:n"), IsProved());
}

TEST_CASE("a value that is changed before it is compared is found, and so is a bug at no edge") {
    const std::string test = GENERATE("(in[i] & 0xffff) == 0xbeef", "in[i] >> 16 == 0x4afe",
                                      "in[i] > 0 && in[i] + in[n - 1 - i] == 1000 && in[i] < 600",
                                      "n * n % 101 == 20 && n > 40 && in[i] < 0 && in[i] > -9");
    const Kernel kernel = import_kernel(
        "magic.cl",
        {.text = "kernel void k(global int* in, global int* out, int n) { int i = get_global_id(0) + n - 1;"
                 "if (i < n && " +
                 test + ") out[n] = 1; }"});
    INFO(test);
    CHECK_THAT(verify(kernel, {{"in", "any:n"}, {"out", "zeros:n"}, {"n", "1..300"}}, one_group),
               HasFinding("out-of-bounds"));
}

TEST_CASE("outputs are compared with a reference's") {
    VerifyOptions against = one_group;
    against.reference = range_kernel("plain");
    CHECK(verify(range_kernel("tiled"), sum_arguments("1..70"), against).verification->outcome ==
          Outcome::unrefuted);
    const Arguments arguments{{"values", "any:count"}, {"total", "zeros:1"}, {"count", "1..70"}};
    const Report wrong = verify(range_kernel("ragged"), arguments, against);
    REQUIRE_THAT(wrong, HasFinding("wrong-output"));
    CHECK(wrong.verification->counterexample->values == "count=41");
    CHECK_THAT(verify(range_kernel("ragged"), arguments, one_group), IsProved());
}

TEST_CASE("a range too large for the work is unrefuted, and the same on any number of threads") {
    VerifyOptions brief = one_group;
    brief.work_limit = 2'000'000;
    const Report alone = verify(range_kernel("plain"), sum_arguments("0..100000"), brief, {.threads = 1});
    CHECK(alone.verification->outcome == Outcome::unrefuted);
    CHECK(alone.verification->launches_run > 10);
    CHECK(to_json(alone) ==
          to_json(verify(range_kernel("plain"), sum_arguments("0..100000"), brief, {.threads = 2})));
}

TEST_CASE("the shards of a range run each launch once") {
    std::uint64_t launches = 0;
    for (std::uint64_t first = 0; first < 3; ++first) {
        VerifyOptions part = one_group;
        part.shard = {first, 3};
        launches += verify(range_kernel("plain"), sum_arguments("1..100"), part).verification->launches_run;
    }
    CHECK(launches == 100);
}

TEST_CASE("sizes may be ranges, and formulas may name them") {
    const Report report =
        verify(range_kernel("plain"), {{"in", "any:2*local"}, {"out", "zeros:1"}, {"n", "global-local"}},
               {.sizes = {.global = "3*local", .local = "16..64:16"}});
    CHECK_THAT(report, IsProved());
    CHECK(report.verification->launches == 4);
}

TEST_CASE("what cannot be read or run is named with its values") {
    const auto [in, n, global, message] = GENERATE(table<std::string, std::string, std::string, std::string>({
        {"any:n", "5..1", "32", "the range n=5..1 is empty"},
        {"any:n", "0.5..2", "32", "not a range of whole numbers"},
        {"any:m", "1..5", "32", "there is no number named 'm'"},
        {"any:n+", "1..5", "32", "argument in: in the formula \"n+\""},
        {"any:3*n/2", "2..5", "32", "with n=3: argument in: \"3*n/2\" is 4.5"},
        {"any:n:9..n", "1..5", "32", "with n=1: argument in: no float lies within 9..1"},
        {"any:n", "0..5", "round_up(n,32)", "with n=0: --global: \"round_up(n,32)\" is 0"},
    }));
    CHECK_THROWS_WITH(verify(range_kernel("plain"), {{"in", in}, {"out", "zeros:1"}, {"n", n}},
                             {.sizes = {.global = global, .local = "32"}}),
                      ContainsSubstring(message));
}

TEST_CASE("a check says whether it holds for all data, and warns of a kernel that does nothing") {
    const Options options{.launch = Launch{{32}, {32}}};
    CHECK(check(range_kernel("plain"), {{"in", "iota:9"}, {"out", "zeros:1"}, {"n", 9}}, options)
              .holds_for_all_data);
    const Report lookup =
        check(range_kernel("lookup"), {{"keys", "iota:9"}, {"out", "zeros:9"}, {"n", 9}}, options);
    CHECK_FALSE(lookup.holds_for_all_data);
    CHECK(lookup.data_dependence.value().location.line == 30);
    CHECK_THAT(lookup, !HasFinding("no-memory-access"));
    CHECK_THAT(check(range_kernel("lookup"), {{"keys", "iota:9"}, {"out", "zeros:9"}, {"n", 0}}, options),
               HasFinding("no-memory-access"));
}

} // namespace stagesim::verification_test
