#include "tests/sim/checks/kernels.hpp"

// A launch that a card refuses is refused, and the largest that it takes is not.
namespace stagesim::checks_test {
namespace {

struct LimitCase {
    std::string source;
    Launch launch;
    std::string device;
    /// Empty if the launch is accepted.
    std::string refusal;
};

std::string with_shared(unsigned bytes) {
    return "__global__ void k() { __shared__ char tile[" + std::to_string(bytes) + "]; tile[0] = 1; }";
}

std::string with_parameters(unsigned bytes) {
    return "struct Big { char bytes[" + std::to_string(bytes) + "]; }; __global__ void k(Big big) {}";
}

} // namespace

TEST_CASE("a launch is refused just past each limit of the card") {
    const std::string empty = "__global__ void k() {}";
    const std::string bounded = "template <int N> __global__ void __launch_bounds__(2 * N, 4) k() {}\n"
                                "template __global__ void k<64>();";
    const std::string reads_table = " __global__ void k(int* out) { *out = table[threadIdx.x]; }";
    const Launch one = Launch::grid({1}, {1});
    const LimitCase sample = GENERATE_COPY(values<LimitCase>({
        {empty, Launch::grid({1, 65'535}, {1}), "", ""},
        {empty, Launch::grid({1, 65'536}, {1}), "", "65535 blocks along y"},
        {empty, Launch::grid({1, 1, 65'536}, {1}), "h100", "65535 blocks along z"},
        {empty, Launch::grid({65'536}, {1}), "h100", ""},
        {empty, Launch::grid({65'536}, {1}), "fermi", "blocks along x to 65535"},
        {empty, Launch::grid({1, 1, 2}, {1}), "g80", "blocks along z to 1"},
        {empty, Launch::grid({1}, {1, 16, 64}), "", ""},
        {empty, Launch::grid({1}, {1, 1, 65}), "", "64 threads along z"},
        {empty, Launch::grid({1}, {32, 33}), "", "more than 1024"},
        {empty, Launch::grid({1}, {1}, 232'448), "", ""},
        {empty, Launch::grid({1}, {1}, 232'449), "", "dynamic shared memory"},
        {with_shared(49'152), one, "", ""},
        {with_shared(49'153), one, "", "49152 bytes of static shared memory"},
        {with_shared(16), Launch::grid({1}, {1}, 232'448), "", "dynamic shared memory"},
        {with_parameters(32'764), one, "", ""},
        {with_parameters(32'765), one, "", "32764 bytes of parameters"},
        {with_parameters(257), one, "g80", "bytes of parameters to 256"},
        {"__global__ void k() { char own[524289]; own[threadIdx.x] = 1; }", one, "", "'own'"},
        {bounded, Launch::grid({1}, {16, 8}), "", ""},
        {bounded, Launch::grid({1}, {43, 3}), "", "__launch_bounds__"},
        {"__constant__ int table[16384] = {1};" + reads_table, one, "h100", ""},
        {"__constant__ int table[16384] = {1}, other[1];" + reads_table, one, "",
         "65536 bytes of __constant__"},
        {"__device__ const int table[20000] = {1};" + reads_table, one, "h100", ""},
        {"kernel void k() {}", {{1, 70'000}, {1}}, "h100", ""},
        {"kernel void k() {}", {{1, 1, 128}, {1, 1, 128}}, "", ""},
        {"kernel void k() {}", {{1, 1, 128}, {1, 1, 128}}, "h100", "along z in a work-group to 64"},
        {"constant int table[16385] = {1}; kernel void k(global int* out) { *out = table[get_global_id(0)]; "
         "}",
         one, "cypress", "constant variables to 65536"},
        {"__attribute__((reqd_work_group_size(8, 2, 1))) kernel void k() {}", {{16}, {16}}, "", "8,2,1"},
    }));
    CAPTURE(sample.source, sample.device, sample.refusal);
    Arguments arguments;
    if (sample.source.starts_with("struct Big")) {
        arguments.emplace("big", "zeros:1");
    }
    const Options options{.launch = sample.launch, .device = sample.device};
    if (sample.refusal.empty()) {
        CHECK_THAT(checked(sample.source, arguments, options), IsClean());
    } else {
        CHECK_THROWS_WITH(checked(sample.source, arguments, options), ContainsSubstring(sample.refusal));
    }
}

} // namespace stagesim::checks_test
