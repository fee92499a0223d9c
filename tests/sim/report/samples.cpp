#include "tests/sim/report/samples.hpp"

#include "isa/program/builder.hpp"

namespace stagesim::tests {
namespace {

constexpr std::string_view sample_source =
    R"(__kernel void mirror(__global const int* in, __global int* out) {
    __local int tile[2048];
    int i = get_local_id(0);
    int value = in[get_global_id(0)];
    tile[i * 32] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = tile[(63 - i) * 32];
}
)";

Kernel sample_kernel() {
    isa::Program program{.name = "mirror", .files = {{"kernels/mirror.cl", std::string(sample_source)}}};
    isa::Builder builder(program);
    builder.set_location(builder.intern({.line = 1}));
    builder.exit();
    return Kernel(std::move(program));
}

Report sample_start() {
    return {.kernel = "mirror", .file = "kernels/mirror.cl", .launch = {{65536}, {64}}, .checked = true};
}

std::vector<InstructionProfile> sample_instructions() {
    std::vector<InstructionProfile> rows;
    const auto add = [&](unsigned line, std::string opcode, std::string text) -> InstructionProfile& {
        InstructionProfile row;
        row.executed = row.issued = 2048;
        row.active_lanes = 65536;
        row.index = rows.size();
        row.opcode = std::move(opcode);
        row.text = std::move(text);
        row.file = "kernels/mirror.cl";
        row.line = line;
        row.kernel_line = line;
        return rows.emplace_back(std::move(row));
    };
    InstructionProfile& load = add(4, "ld.global", "%2 = ld.global.i32 [%1]");
    load.global_transactions = load.ideal_global_transactions = 8192;

    InstructionProfile& store = add(5, "st.local", "st.local.i32 [%3], %2");
    store.stalls[Stall::global_memory] = 1'200'000;
    store.exposed[Stall::global_memory] = 900'000;
    store.stalls[Stall::bank_conflict] = 200'000;
    store.exposed[Stall::bank_conflict] = 100'000;
    store.local_passes = 65536;
    store.ideal_local_passes = 2048;
    store.causes = {{0, Stall::global_memory, 1'200'000}};

    add(6, "barrier", "barrier.local").stalls[Stall::barrier] = 90'000;
    return rows;
}

} // namespace

Report sample_findings() {
    const FindingLocation write{"kernels/mirror.cl", 5, "write", "    tile[i * 32] = value;", 5};
    const FindingLocation read{"kernels/mirror.cl", 7, "read",
                               "    out[get_global_id(0)] = tile[(63 - i) * 32];", 7};
    Report report = sample_start();
    report.findings = {
        {.kind = "data-race",
         .message = "Work-item 0 writes tile[0] and work-item 63 reads it, in work-group 0.",
         .explanation =
             "No barrier with the local fence flag lies between the two accesses, so either may come first.",
         .count = 65536,
         .locations = {write, read},
         .fix = Fix{"Put a barrier before line 7.", read},
         .witness = {.kernel = "mirror",
                     .participants = {{.location = write, .group = Position{}, .work_item = Position{}},
                                      {.location = read, .group = Position{}, .work_item = Position{63}}},
                     .element = ArrayElement{.array = "tile", .space = "local", .indices = {0}}}},
        {.kind = "needless-barrier", .severity = Severity::warning, .message = "It ordered nothing."}};
    report.suppressed = {{.kind = "out-of-bounds", .message = "Past the end of in.", .locations = {write}}};
    return report;
}

Report sample_profile() {
    Profile profile{.device = "card",
                    .validation = Validation::fitted,
                    .validation_note = "Held to published figures.",
                    .wavefront_width = 32,
                    .transaction_bytes = 32,
                    .cycles = 48'210,
                    .overhead_cycles = 4000,
                    .seconds = 2.41e-5,
                    .range = {0.8, 1.25, "kernels that mostly wait for latencies", 0.05},
                    .lane_use = 1,
                    .instructions = sample_instructions(),
                    .occupancy = {24, 48, "local_memory", 0.75, 0.5, 16, 8192},
                    .private_memory = {{"counts", 256, "kernels/mirror.cl", 3}, {.bytes = 40}},
                    .bandwidth = {262'144, 0, 1e10, 2e11},
                    .utilization = {{"load_store", 0.5}, {"issue", 0.125}},
                    .copies = {{"kernels/mirror.cl", 4, false, 0.25}},
                    .sampling = {128, 1024},
                    .lowered = sample_kernel()};
    for (const InstructionProfile& row : profile.instructions) {
        profile.total += row;
    }
    profile.resident_cycles = profile.total.issued + profile.total.stalls.total();
    Report report = sample_start();
    report.device = profile.device;
    report.profile = std::move(profile);
    return report;
}

} // namespace stagesim::tests
