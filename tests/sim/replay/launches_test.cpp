#include "tests/support/catch.hpp"

#include <stagesim/import.hpp>
#include <stagesim/stagesim.hpp>

#include <numeric>
#include <random>

// A launch that repeats an earlier one is spared some or all of its run. A monitor shows whether it ran.
namespace stagesim::replay_test {
namespace {

const Module& repeated_kernels() {
    static const Module module = import_module("repeated.cl", {.text = R"(
        kernel void scale(global const int* in, global int* out, int factor) {
            out[get_global_id(0)] = in[get_global_id(0)] * factor;
        }
        kernel void step(global const int* in, global int* out, int factor) {
            out[get_global_id(0)] += in[get_global_id(0) ^ 1] + factor;
        }
        kernel void scatter(global const int* in, global int* out, int factor) {
            out[in[get_global_id(0)] & 127] = factor;
        })"});
    return module;
}

constexpr std::size_t repeated_items = 128;
constexpr Launch repeated_launch{{repeated_items}, {32}};

struct Repetitions {
    Repetitions() {
        std::vector<int> counting(repeated_items);
        std::iota(counting.begin(), counting.end(), 0);
        session.write(in, counting);
    }

    Report launch(const std::string& name, int factor) {
        monitor.groups_total = 0;
        return session.launch(repeated_kernels().kernel(name), repeated_launch,
                              {{"in", in}, {"out", out}, {"factor", factor}});
    }
    bool has_run() const { return monitor.groups_total != 0; }

    Monitor monitor;
    Session session{{.monitor = &monitor}};
    Buffer<int> in = session.allocate<int>(repeated_items);
    Buffer<int> out = session.allocate<int>(repeated_items);
};

} // namespace

TEST_CASE_METHOD(Repetitions, "a launch that repeats a clean one on the same inputs is not run") {
    launch("scale", 3);
    CHECK(has_run());
    session.write(out, std::vector<int>(repeated_items, -1));
    CHECK(launch("scale", 3).is_clean());
    CHECK_FALSE(has_run());
    CHECK(session.read(out).back() == 381);

    launch("scale", 4);
    CHECK(has_run());
    session.write(in + 127, std::vector{1});
    launch("scale", 3);
    CHECK(has_run());
    CHECK(session.read(out).back() == 3);
}

TEST_CASE_METHOD(Repetitions, "a race that new contents bring is found in a repeated launch") {
    CHECK(launch("scatter", 1).is_clean());
    session.write(in + 5, std::vector{100});
    CHECK(launch("scatter", 1).find("data-race") != nullptr);
}

TEST_CASE_METHOD(Repetitions, "any run of launches and writes gives what fresh sessions give") {
    std::mt19937 random(Catch::getSeed());
    for (unsigned step = 0; step < 300; ++step) {
        if (random() % 4 == 0) {
            session.write((random() % 2 == 0 ? in : out) + random() % 4,
                          std::vector{static_cast<int>(random() % 4)});
        }
        const std::string name = std::array{"scale", "step", "scatter"}[random() % 3];
        const int factor = static_cast<int>(random() % 2);
        std::vector<int> fresh_in = session.read(in);
        std::vector<int> fresh_out = session.read(out);
        const Report fresh =
            check(repeated_kernels().kernel(name), {{"in", fresh_in}, {"out", fresh_out}, {"factor", factor}},
                  {.launch = repeated_launch});
        const Report report = launch(name, factor);
        INFO("step " << step);
        REQUIRE(report.findings.size() == fresh.findings.size());
        REQUIRE(report.holds_for_all_data == fresh.holds_for_all_data);
        REQUIRE(session.read(out) == fresh_out);
    }
}

} // namespace stagesim::replay_test
