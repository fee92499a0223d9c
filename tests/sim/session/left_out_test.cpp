#include "tests/support/catch.hpp"

#include <stagesim/dsl.hpp>
#include <stagesim/matchers.hpp>
#include <stagesim/stagesim.hpp>

#include <random>

namespace stagesim::left_out_test {
namespace {

using namespace dsl;

const Launch two_groups{.global = {128}, .local = {64}};
const Options options{.launch = two_groups};

STAGESIM_KERNEL(strided, Global<const int> in, Global<int> out, Value<int> stride) {
    out[global_id(0)] = in[global_id(0) * stride];
}

STAGESIM_KERNEL(gather, Global<const int> indices, Global<const int> table, Global<int> out) {
    out[global_id(0)] += table[indices[global_id(0)]];
}

STAGESIM_KERNEL(staged, Local<int> tile, Global<int> out, Value<int> stride) {
    tile[local_id(0) * stride] = 1;
    out[global_id(0)] = tile[local_id(0) * stride];
}

STAGESIM_KERNEL(scaled, Global<int> out) {
    Constant<int> gain("gain");
    Global<int> calls("calls");
    Global<int> bias("bias", 2);
    host_sets("bias");
    out[global_id(0)] = *gain + bias[1];
    If(global_id(0) == 0) {
        *calls += 1;
    }
}

STAGESIM_KERNEL(shifted, Global<int> out, Value<int2> shift) {
    out[global_id(0)] = 10 * shift.x() + shift.y();
}

TEST_CASE("a need is the least size that takes the kernel without an overrun") {
    std::mt19937 engine(1);
    for (int round = 0; round < 6; ++round) {
        const int stride = 1 + static_cast<int>(engine() % 5000);
        const Task task = round % 2 == 0 ? Task::check : Task::run;
        const Report report = Session().launch(strided, two_groups, {{"stride", stride}}, task);
        INFO(stride);
        REQUIRE_THAT(report, IsClean());
        const std::uint64_t elements = report.needs.at(0).elements;
        CHECK(report.needs.at(1) == Need{"out", 128, 128 * sizeof(int)});
        const auto with_size = [&](std::uint64_t size) {
            return check(strided, {{"stride", stride}, {"in", "zeros:" + std::to_string(size)}}, options);
        };
        CHECK_THAT(with_size(elements), IsClean());
        CHECK_THAT(with_size(elements - 1), HasFinding("out-of-bounds"));
    }
}

TEST_CASE("every format says what the verdict rests on") {
    const Report report = check(strided, {{"stride", 1}}, options);
    CHECK_THAT(to_text(report), ContainsSubstring("strided: no errors if in and out hold 128 elements\n"));
    CHECK_THAT(to_json(report), ContainsSubstring("\"elements\": 128"));
    CHECK_THAT(to_html(report), ContainsSubstring("if in and out hold 128 elements"));
}

TEST_CASE("a profile takes no made-up size or index for an error") {
    const Report far = profile(strided, {{"stride", 4000}}, options);
    CHECK(far.findings.empty());
    CHECK(far.profile);
    const Report astray = profile(gather, {{"table", "iota:4"}}, options);
    CHECK(astray.is_clean());
    CHECK_THAT(astray, HasFinding("out-of-bounds"));
}

TEST_CASE("a local array that was left out is timed at the size that the kernel needs") {
    const Task task = GENERATE(Task::run, Task::profile);
    const int stride = GENERATE(1, 100);
    const std::string size = "local:" + std::to_string(63 * stride + 1);
    const Report left_out = Session().launch(staged, two_groups, {{"stride", stride}}, task);
    const Report given = Session().launch(staged, two_groups, {{"stride", stride}, {"tile", size}}, task);
    REQUIRE(left_out.profile);
    CHECK(left_out.profile->occupancy.local_bytes == given.profile->occupancy.local_bytes);
    CHECK(left_out.profile->cycles == given.profile->cycles);
}

TEST_CASE("a device that cannot hold the need refuses it, and the memory stays as it was") {
    std::vector<int> out(128);
    CHECK_THROWS_WITH(check(staged, {{"stride", 100}, {"out", out}}, {.launch = two_groups, .device = "g80"}),
                      ContainsSubstring("local memory"));
    CHECK(out == std::vector<int>(128));
}

TEST_CASE("work-groups that run in packs need only their own local array") {
    const Report report = check(staged, {{"stride", 3}}, {.launch = Launch{{64}, {4}}});
    CHECK(report.needs.at(0).elements == 10);
}

TEST_CASE("the results are those of one run on values that count up, whatever else was tried") {
    const Task task = GENERATE(Task::check, Task::run);
    std::vector<int> out(128, 1000);
    const Report report = Session().launch(gather, two_groups, {{"table", "iota:256"}, {"out", out}}, task);
    CHECK_THAT(to_text(report), ContainsSubstring("were tried too"));
    CHECK(out.front() == 1001);
    CHECK(out.back() == 1128);
}

TEST_CASE("contents that cannot steer the kernel are tried only once") {
    CHECK_THAT(to_text(check(strided, {{"stride", 1}}, options)), !ContainsSubstring("were tried too"));
}

TEST_CASE("the report on what was left out is the same on any number of threads") {
    const auto on = [](unsigned threads) {
        return to_json(
            check(gather, {{"table", "iota:100"}}, {.launch = Launch{{8192}, {64}}, .threads = threads}));
    };
    CHECK(on(1) == on(5));
}

TEST_CASE("a variable that the host sets is asked for, until the session has a value for it") {
    Session session;
    const Buffer<int> out = session.allocate<int>(128);
    CHECK_THROWS_WITH(session.launch(scaled, two_groups, {{"out", out}}), ContainsSubstring("gain=<int>"));
    session.launch(scaled, two_groups, {{"out", out}, {"gain", 9}, {"bias", "0,0"}}, Task::profile);
    CHECK_THROWS_WITH(session.launch(scaled, two_groups, {{"out", out}}), ContainsSubstring("gain=<int>"));
    CHECK(session.read(session.variable<int>(scaled, "gain")).front() == 0);

    session.launch(scaled, two_groups, {{"out", out}, {"gain", 3}, {"bias", "10,20"}, {"calls", 5}});
    session.launch(scaled, two_groups, {{"out", out}});
    CHECK(session.read(out).front() == 23);
    CHECK(session.read(session.variable<int>(scaled, "calls")).front() == 7);

    Session written;
    written.write(written.variable<int>(scaled, "gain"), std::vector{4});
    CHECK_THAT(to_text(written.launch(scaled, two_groups, {{"out", "zeros:128"}})),
               ContainsSubstring("bias was left out"));
}

TEST_CASE("an array variable takes contents, and no more than it holds") {
    const auto with_bias = [](const Argument& bias) {
        return check(scaled, {{"gain", 1}, {"bias", bias}}, options);
    };
    CHECK_THROWS_WITH(with_bias("iota:3"), ContainsSubstring("it has 2 elements, but 3 were given"));
    CHECK_THROWS_WITH(with_bias("@out"), ContainsSubstring("no pointer"));
    CHECK_THROWS_WITH(with_bias("null"), ContainsSubstring("no pointer"));
}

TEST_CASE("a vector is given whole, or by its components") {
    std::vector<int> out(128);
    check(shifted, {{"out", out}, {"shift.y", 2}, {"shift.x", 1}}, options);
    CHECK(out.front() == 12);
    check(shifted, {{"out", out}, {"shift", "3,4"}, {"shift.y", 5}}, options);
    CHECK(out.front() == 35);
    CHECK_THROWS_WITH(check(shifted, {}, options), ContainsSubstring("shift=<int2>"));
    CHECK_THROWS_WITH(check(shifted, {{"shift.x", 1}}, options), ContainsSubstring("shift.y=<int>"));
    CHECK_THROWS_WITH(check(shifted, {{"shift.z", 1}}, options),
                      ContainsSubstring("it has shift.x, shift.y"));
}

TEST_CASE("the marks on a buffer hold, in every run of the launch") {
    const Task task = GENERATE(Task::check, Task::run);
    const auto with = [&](const char* table, const char* out) {
        return Session().launch(gather, two_groups, {{"indices", "iota:128"}, {"table", table}, {"out", out}},
                                task);
    };
    CHECK_THAT(with("ro:iota:128", "zeros:128"), IsClean());
    CHECK_THAT(with("iota:128", "ro:zeros:128"), HasFinding("constant-write"));
    CHECK_THAT(with("iota:128", "wo:zeros:128"), HasFinding("write-only-read"));
    // Reading and writing one array makes the race checker start the launch again.
    const Report unwritten = with("iota:128", "noinit:128");
    REQUIRE_THAT(unwritten, HasFinding("uninitialized-read"));
    CHECK(unwritten.findings.front().count == 128);
}

} // namespace
} // namespace stagesim::left_out_test
