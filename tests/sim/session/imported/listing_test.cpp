// What a report says about an instruction beside its counts.
#include "tests/support/catch.hpp"

#include <stagesim/dsl.hpp>
#include <stagesim/import.hpp>
#include <stagesim/stagesim.hpp>

#include <set>
#include <source_location>

namespace stagesim::listing_test {
namespace {

using Lines = std::set<std::pair<unsigned, unsigned>>;

const Options one_group{.launch = Launch{{32}, {32}}, .advises = false};

/// The `line` and the `kernel_line` of each store to global memory.
Lines lines_of_stores(const Report& report) {
    Lines lines;
    for (const InstructionProfile& instruction : report.profile.value().instructions) {
        if (instruction.opcode == "st.global") {
            lines.emplace(instruction.line, instruction.kernel_line);
        }
    }
    return lines;
}

constexpr unsigned line_of_helpers = std::source_location::current().line() + 1;
void put_once(dsl::Pointer<int> data) {
    data[dsl::local_id(0)] = 1;
}
void put_twice(dsl::Pointer<int> data, int start) {
    data[dsl::local_id(0) + start] = 2;
}

} // namespace

TEST_CASE("kernel_line is the outermost call, in instructions and in findings") {
    const std::string body = R"(
        DEVICE void put(GLOBAL int* data, int at) {
            int value = data[at + 32];
            data[at] = value + 1;
        }
        DEVICE void through(GLOBAL int* data, int at) { put(data, at); }
        KERNEL void calls(GLOBAL int* data) {
            put(data, ID);
            through(data, ID + 64);
            data[ID + 128] = 3;
        })";
    const std::vector<std::pair<std::string, std::vector<std::string>>> languages{
        {"calls.cu", {"DEVICE=__device__", "GLOBAL=", "KERNEL=__global__", "ID=threadIdx.x"}},
        {"calls.cl", {"DEVICE=", "GLOBAL=global", "KERNEL=kernel", "ID=get_local_id(0)"}}};
    for (const auto& [file, defines] : languages) {
        INFO(file);
        const Kernel kernel = import_kernel(file, {.defines = defines, .text = body});
        const Report report = run(kernel, {{"data", "zeros:160"}}, one_group);
        CHECK(lines_of_stores(report) == Lines{{4, 8}, {4, 9}, {10, 10}});
        CHECK_THAT(to_json(report), ContainsSubstring("\"kernel_line\": 9"));

        const Report overrun = check(kernel, {{"data", "zeros:96"}}, one_group);
        const Finding* const finding = overrun.find("out-of-bounds", 3);
        REQUIRE(finding != nullptr);
        CHECK(finding->locations.front().kernel_line == 9);
    }
}

TEST_CASE("in the DSL, kernel_line is known for a helper that the kernel names once") {
    const unsigned first = std::source_location::current().line() + 2;
    const Kernel kernel = dsl::record("calls", "data", [](dsl::Global<int> data) {
        put_once(data);
        put_twice(data, 32);
        put_twice(data, 64);
        data[dsl::local_id(0) + 96] = 3;
    });
    CHECK(lines_of_stores(run(kernel, {{"data", "zeros:128"}}, one_group)) ==
          Lines{{line_of_helpers + 1, first}, {line_of_helpers + 4, 0}, {first + 3, first + 3}});
}

TEST_CASE("each instruction that the compiler adds is explained") {
    const Kernel kernel = import_kernel("added.cu", {.text = R"(
        #include <cuda_pipeline.h>
        __global__ void added(const float* in, int* count) {
            __shared__ float tile[32];
            __pipeline_memcpy_async(&tile[threadIdx.x], &in[threadIdx.x], 4);
            __pipeline_commit();
            __pipeline_wait_prior(0);
            if (rsqrtf(tile[threadIdx.x]) > 0) atomicAdd(count, 1);
        })"});
    const Report report = run(kernel, {{"in", "iota:32"}, {"count", "zeros:1"}}, one_group);
    std::size_t extras = 0;
    for (const InstructionProfile& instruction : report.profile.value().instructions) {
        INFO(instruction.text);
        const bool is_extra = instruction.opcode == "extra";
        extras += is_extra ? 1 : 0;
        CHECK(instruction.note.empty() != (is_extra || instruction.opcode.starts_with("atomic")));
        CHECK(instruction.text.starts_with("extra: ") == is_extra);
    }
    CHECK(extras > 0);
    CHECK_THAT(to_text(report, {.is_full = true}),
               ContainsSubstring("'extra'") && !ContainsSubstring("marker"));
}

TEST_CASE("every report on a kernel with acks says how many there are, and why") {
    const Kernel kernel = import_kernel("acks.cl", {.text = R"(
        kernel void acks(global const int* in, global int* out, int last) {
            local int tile[64];
            int item = get_local_id(0);
            tile[item] = in[item];
            tile[item + 32] = in[item + 32];
            barrier(CLK_LOCAL_MEM_FENCE);
            out[min(item, last)] = tile[63 - item];
        })"});
    const auto arguments = [](int last) {
        return Arguments{{"in", "iota:64"}, {"out", "zeros:32"}, {"last", last}};
    };
    const Options options{.launch = one_group.launch, .device = "rv730", .advises = false};
    const auto says_why = ContainsSubstring("rv730 keeps");

    const Report clean = run(kernel, arguments(31), options);
    CHECK(clean.profile.value().acks.before_reads == 1);
    CHECK(clean.profile.value().acks.before_barriers == 1);
    const Report racy = run(kernel, arguments(0), options);
    REQUIRE_FALSE(racy.is_clean());
    for (const std::string& text : {to_text(clean), to_text(racy), to_html(clean)}) {
        CHECK_THAT(text, ContainsSubstring("2 executed: 1 before reads and 1 before barriers"));
        CHECK_THAT(text, ContainsSubstring("overtake"));
    }
    CHECK_THAT(to_json(clean), ContainsSubstring("\"before_reads\": 1") && says_why);
    CHECK_THAT(check(kernel, arguments(31), options).notes.at(0),
               ContainsSubstring("2 wait_ack instructions") && says_why);

    Session session(options);
    session.launch_as_declared(kernel, arguments(31), Task::run);
    session.launch_as_declared(kernel, arguments(31), Task::run);
    CHECK(session.report().launches.at(0).acks == 4);
    CHECK_THAT(session.report().notes.at(0), says_why);
    CHECK(run(kernel, arguments(31), one_group).profile.value().acks == Acknowledgements{});
}

} // namespace stagesim::listing_test
