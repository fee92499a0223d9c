#include "isa/serialization/serialization.hpp"
#include "tests/support/catch.hpp"

#include <stagesim/dsl.hpp>

#include <random>

namespace {

using namespace stagesim;
using namespace stagesim::dsl;

STAGESIM_KERNEL(sample, Global<float4> out, Value<int> n) {
    default_launch({.global = {64, 2}, .local = {32}, .dynamic_local_bytes = 8});
    default_argument("n", "3");
    require_group_size({32});
    limit_group_size(64, 2);
    limit_registers(40);
    use_cuda_rules();
    Constant<float> weights("weights", {1, -2});
    unroll(2);
    For(i, 0, n) {
        out[i].y() += weights[i & 1];
    }
    out[0].x() = Rounded(Rounding::up).sqrt(cast<float>(to_bfloat(out[0]).y()));
    print("done\n");
}

std::vector<isa::Program> samples() {
    isa::Program program = sample.record().program();
    program.files.front() = {"kernel.cl", "short, so that damage falls on the instructions"};
    return {program, program};
}

} // namespace

TEST_CASE("programs come back equal") {
    CHECK(isa::serialization::deserialize(isa::serialization::serialize(samples())) == samples());
    CHECK(isa::serialization::deserialize(isa::serialization::serialize({})).empty());
}

TEST_CASE("bytes cut short, with a tail or of another version are refused") {
    std::string bytes = isa::serialization::serialize(samples());
    for (std::size_t length = 0; length < bytes.size(); length += 7) {
        CHECK_THROWS_AS(isa::serialization::deserialize(std::string_view(bytes).substr(0, length)), Error);
    }
    CHECK_THROWS_AS(isa::serialization::deserialize(bytes + '\0'), Error);
    bytes[bytes.find('1')] = '9';
    CHECK_THROWS_WITH(isa::serialization::deserialize(bytes), ContainsSubstring("version"));
}

TEST_CASE("a false length is refused without its memory being taken") {
    std::string bytes = isa::serialization::serialize({});
    bytes.pop_back();
    CHECK_THROWS_AS(isa::serialization::deserialize(bytes + std::string(8, '\xFF') + '\x01'), Error);
}

TEST_CASE("damaged bytes give an error, or programs that can be listed") {
    const std::string sound = isa::serialization::serialize(samples());
    std::mt19937 random(1);
    int refused = 0;
    constexpr int trials = 1000;
    for (int trial = 0; trial < trials; ++trial) {
        std::string bytes = sound;
        bytes[random() % bytes.size()] = static_cast<char>(random());
        std::vector<isa::Program> programs;
        try {
            programs = isa::serialization::deserialize(bytes);
        } catch (const Error&) {
            ++refused;
        }
        for (const isa::Program& program : programs) {
            REQUIRE(Kernel(program).listing().starts_with("kernel "));
        }
    }
    CHECK(refused > trials / 2);
}
