#include "tests/support/catch.hpp"

#include <stagesim/dsl.hpp>
#include <stagesim/matchers.hpp>
#include <stagesim/stagesim.hpp>

#include <numeric>

namespace stagesim::session_test {
namespace {

using namespace dsl;

constexpr int items = 64;
const Launch one_group{.global = {items}, .local = {items}};
const Launch one_item{.global = {1}, .local = {1}};

std::vector<int> counting_from(int first, std::size_t count = items) {
    std::vector<int> numbers(count);
    std::iota(numbers.begin(), numbers.end(), first);
    return numbers;
}

STAGESIM_KERNEL(add_one, Global<const int> in, Global<int> out) {
    out[global_id(0)] = in[global_id(0)] + 1;
}

STAGESIM_KERNEL(keep_pointer, Global<int> target, Global<int*> table) {
    table[0] = target + 1;
}

STAGESIM_KERNEL(follow_pointer, Global<int*> table) {
    Pointer<int> target = table[0];
    target[global_id(0)] = 7;
}

STAGESIM_KERNEL(write_and_hang, Global<int> data) {
    data[1] = 5;
    While(data[0] == 0) {
    }
}

STAGESIM_KERNEL(mark_if_given, Global<int> optional, Global<int> out) {
    If(optional) {
        out[0] = 1;
    }
    Else {
        out[0] = 2;
    }
}

/// The barrier is needed unless `turn` is 0.
STAGESIM_KERNEL(rotate, Global<int> out, Value<int> turn) {
    Local<int> tile("tile", items);
    tile[local_id(0)] = 1;
    barrier();
    out[global_id(0)] = tile[(local_id(0) + turn) % items];
}

STAGESIM_KERNEL(look_up, Global<const int> indices, Global<int> table) {
    atomic_add(&table[indices[global_id(0)]], 1);
}

TEST_CASE("what one kernel writes, the next one reads") {
    Session session;
    const Buffer<int> first = session.allocate(counting_from(0));
    const Buffer<int> second = session.allocate<int>(items);
    session.launch(add_one, one_group, {{"in", first}, {"out", second}});
    session.launch(add_one, one_group, {{"in", second}, {"out", first}}, Task::run);
    CHECK(session.read(first) == counting_from(2));

    session.launch(add_one, one_group, {{"in", first}, {"out", second}}, Task::profile);
    CHECK(session.read(second) == counting_from(1));
}

TEST_CASE("a stored pointer leads to the same elements in a later kernel, with their bounds") {
    Session session;
    const Buffer<int> target = session.allocate<int>(items, "target");
    const Buffer<int*> table = session.allocate<int*>(1);
    session.launch(keep_pointer, one_item, {{"target", target}, {"table", table}});

    const Report timed = session.launch(follow_pointer, one_item, {{"table", table}}, Task::run);
    CHECK_THAT(timed, IsClean());
    CHECK(timed.profile);
    CHECK(session.read(target)[1] == 7);

    const Report overrun = session.launch(follow_pointer, one_group, {{"table", table}});
    REQUIRE_THAT(overrun, HasFinding("out-of-bounds"));
    CHECK(overrun.findings.front().witness.element ==
          ArrayElement{"target", "global", {items}, items * sizeof(int)});

    session.free(target);
    CHECK_THAT(session.launch(follow_pointer, one_item, {{"table", table}}), HasFinding("use-after-free"));
}

TEST_CASE("arguments may overlap, and race only where their elements do") {
    Session session;
    const Buffer<int> data = session.allocate(counting_from(0, 2 * items));
    CHECK_THAT(session.launch(add_one, one_group, {{"in", data}, {"out", data}}), IsClean());
    CHECK_THAT(session.launch(add_one, one_group, {{"in", data}, {"out", data + items}}), IsClean());
    CHECK(session.read(data + items) == counting_from(2));
    CHECK_THAT(session.launch(add_one, one_group, {{"in", data}, {"out", data + 1}}),
               HasFinding("data-race"));
}

TEST_CASE("the caller's own overlapping memory is one buffer too") {
    std::vector<int> data = counting_from(0, items + 1);
    const Options options{.launch = one_group};
    CHECK_THAT(check(add_one, {{"in", data}, {"out", data}}, options), IsClean());
    CHECK(data.front() == 1);
    CHECK_THAT(check(add_one, {{"in", data}, {"out", std::span(data).subspan(1)}}, options),
               HasFinding("data-race"));
}

TEST_CASE("one kernel takes a null pointer in one launch, and a buffer in the next") {
    Session session;
    const Buffer<int> out = session.allocate<int>(1);
    const Task task = GENERATE(Task::check, Task::run);
    session.launch(mark_if_given, one_item, {{"optional", "null"}, {"out", out}}, task);
    CHECK(session.read(out).front() == 2);
    session.launch(mark_if_given, one_item, {{"optional", out}, {"out", out}}, task);
    CHECK(session.read(out).front() == 1);
}

TEST_CASE("a kernel that cannot finish leaves the memory as it was") {
    Session session;
    const Buffer<int> data = session.allocate<int>(2);
    CHECK_FALSE(session.launch(write_and_hang, one_item, {{"data", data}}).finished);
    CHECK(session.read(data) == std::vector{0, 0});
    CHECK_FALSE(session.report().is_clean());
}

TEST_CASE("the report counts every launch, and gives each finding once") {
    Session session;
    const Buffer<int> data = session.allocate<int>(items + 1);
    const Buffer<int*> table = session.allocate<int*>(1);
    const Arguments racing{{"in", data}, {"out", data + 1}};
    session.launch(keep_pointer, one_item, {{"target", data}, {"table", table}});
    const Report first = session.launch(add_one, one_group, racing);
    session.launch(add_one, one_group, racing, Task::run);

    const Report report = session.report();
    CHECK(report.kernel == "keep_pointer, add_one");
    REQUIRE(report.launches.size() == 2);
    CHECK(report.launches[1].count == 2);
    CHECK(report.launches[1].profiled == 1);
    REQUIRE(report.count(Severity::error) == 1);
    CHECK(report.findings.front().count == 2 * first.findings.front().count);
    CHECK(report.findings.front().witness.kernel == "add_one");
    CHECK_THAT(to_text(report), ContainsSubstring("keep_pointer") && ContainsSubstring("data-race"));
    CHECK_THAT(to_json(report), ContainsSubstring("\"launches\""));
}

TEST_CASE("a session is clean only if all of its launches were checked") {
    Session session;
    CHECK_THAT(session.report(), !IsClean());
    session.launch(add_one, one_group);
    CHECK_THAT(session.report(), IsClean());
    session.launch(add_one, one_group, {}, Task::profile);
    CHECK_THAT(session.report(), !IsClean());
}

TEST_CASE("a barrier is redundant in a session if it is so in every checked launch") {
    Session session;
    session.launch(rotate, one_group, {{"turn", 1}}, Task::profile);
    session.launch(rotate, one_group, {{"turn", 0}});
    session.launch(rotate, one_group, {{"turn", 1}}, Task::profile);
    session.launch(rotate, one_group, {{"turn", 0}});
    REQUIRE_THAT(session.report(), HasFinding("redundant-barrier"));
    CHECK(session.report().findings.front().count == 2);
    session.launch(rotate, one_group, {{"turn", 1}});
    session.launch(rotate, one_group, {{"turn", 0}});
    CHECK(session.report().findings.empty());
}

TEST_CASE("a session is not clean if one of its launches was not") {
    const int first_turn = GENERATE(0, 1);
    Session strict(Options{.warnings_are_errors = true});
    strict.launch(rotate, one_group, {{"turn", first_turn}});
    strict.launch(rotate, one_group, {{"turn", 1 - first_turn}});
    CHECK_FALSE(strict.report().is_clean());

    Session session;
    CHECK_THAT(session.launch(look_up, one_group, {{"table", "zeros:4"}}),
               IsClean() && HasFinding("out-of-bounds"));
    session.launch(look_up, one_group, {{"table", "zeros:4"}, {"indices", "iota:64"}});
    CHECK(session.report().count(Severity::error) == 1);
}

TEST_CASE("a session's page lists its launches, and an empty one has no verdict") {
    Session session;
    CHECK(to_text(session.report()) == "no kernel was launched\n");
    CHECK_THAT(to_html(session.report()), ContainsSubstring("no kernel was launched"));
    session.launch(add_one, one_group);
    session.launch(add_one, one_item);
    CHECK_THAT(to_html(session.report()), ContainsSubstring("1 launch of 64 work-items in groups of 64") &&
                                              ContainsSubstring("1 launch of 1 work-item in groups of 1"));
}

TEST_CASE("the library's remedies name no command") {
    std::vector<int> data(items + 1);
    const std::string text = to_text(Session().launch(
        add_one, one_group, {{"in", data}, {"out", std::span(data).subspan(1)}}, Task::profile));
    CHECK_THAT(text, ContainsSubstring("which Task::run shows") && ContainsSubstring("Task::run does both") &&
                         !ContainsSubstring("stagesim run"));
}

TEST_CASE("a buffer that cannot be used is refused, with the remedy") {
    Session session(Options{.limits = {.buffer_bytes = 1024}});
    const Buffer<int> data = session.allocate<int>(items, "data");
    CHECK_THROWS_WITH(session.write(data, counting_from(0, items + 1)), ContainsSubstring("allocate more"));
    CHECK_THROWS_WITH(session.free(data + 1), ContainsSubstring("only a part of data"));
    CHECK_THROWS_WITH(session.allocate<int>(1024), ContainsSubstring("Limits::buffer_bytes"));
    CHECK_THROWS_WITH(session.allocate<int>(~std::size_t{0}), ContainsSubstring("more than memory can hold"));
    CHECK_THROWS_WITH(Session().launch(add_one, one_group, {{"in", data}}),
                      ContainsSubstring("another session"));
    session.free(data);
    CHECK_THROWS_WITH(session.read(data), ContainsSubstring("has been freed"));
    CHECK_THROWS_WITH(session.launch(add_one, one_group, {{"in", data}}), ContainsSubstring("argument in"));
}

} // namespace
} // namespace stagesim::session_test
