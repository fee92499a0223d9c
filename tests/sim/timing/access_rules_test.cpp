#include "isa/program/builder.hpp"
#include "sim/timing/trace/access_rules.hpp"
#include "sim/timing/trace/placement.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/hand_launch.hpp"

namespace stagesim::sim::test {
namespace {

constexpr std::uint64_t whole_warp = 0xffffffff;

std::vector<std::uint64_t> elements(unsigned bytes, auto index) {
    std::vector<std::uint64_t> addresses(32);
    for (unsigned lane = 0; lane < addresses.size(); ++lane) {
        addresses[lane] = std::uint64_t{bytes} * index(lane);
    }
    return addresses;
}

} // namespace

TEST_CASE("The banks of h100 give the passes that the card counted in passes__float2 and passes__float4") {
    const trace::BankRules rules(devices::load_device("h100"));
    const auto passes = [&](unsigned bytes, trace::BankUse use, auto index,
                            std::uint64_t lanes = whole_warp) {
        return bank_passes(rules, {elements(bytes, index), lanes, bytes}, use).count;
    };
    CHECK(passes(8, trace::BankUse::load, [](unsigned lane) { return lane; }) == 2);
    CHECK(passes(8, trace::BankUse::load, [](unsigned lane) { return lane / 2; }) == 1);
    CHECK(passes(8, trace::BankUse::load, [](unsigned lane) { return lane % 2; }) == 1);
    CHECK(passes(8, trace::BankUse::load, [](unsigned lane) { return lane % 4; }) == 2);
    CHECK(passes(8, trace::BankUse::store, [](unsigned) { return 0; }) == 2);
    CHECK(passes(16, trace::BankUse::load, [](unsigned) { return 0; }) == 2);
    CHECK(passes(16, trace::BankUse::load, [](unsigned lane) { return lane % 8; }) == 4);
    CHECK(passes(16, trace::BankUse::load, [](unsigned lane) { return lane * 2; }) == 8);
    CHECK(passes(16, trace::BankUse::load, [](unsigned lane) { return lane / 2 * 2; }) == 4);
    CHECK(passes(16, trace::BankUse::load, [](unsigned lane) { return lane; }, 0xff) == 1);
    CHECK(passes(4, trace::BankUse::atomic, [](unsigned lane) { return lane / 8; }) == 8);
}

TEST_CASE("On g80, consecutive bytes conflict four ways and 8-byte elements two ways") {
    const trace::BankRules rules(devices::load_device("g80"));
    const auto passes = [&](unsigned bytes) {
        return bank_passes(rules, {elements(bytes, [](unsigned lane) { return lane; }), whole_warp, bytes},
                           trace::BankUse::load);
    };
    CHECK(passes(4).count == 2);
    CHECK(passes(1).count == 4 * passes(1).ideal);
    CHECK(passes(8).count == 2 * passes(8).ideal);
}

TEST_CASE("An offset costs one sector on h100, and all coalescing on g80") {
    const auto transactions = [](const char* device, unsigned offset, std::uint64_t lanes = whole_warp) {
        std::vector<trace::Request> requests;
        const auto addresses = elements(4, [&](unsigned lane) { return lane + offset; });
        return coalesce(trace::CoalescingRules(devices::load_device(device)), {addresses, lanes, 4},
                        requests);
    };
    CHECK(transactions("h100", 0).count == 4);
    CHECK(transactions("h100", 1).count == 5);
    CHECK(transactions("h100", 1).ideal == 4);
    CHECK(transactions("g80", 0).count == 2);
    CHECK(transactions("g80", 16, 0x0f0f0f0f).count == 2);
    CHECK(transactions("g80", 1).count == 32);
    CHECK(transactions("g80", 1).ideal == 2);
}

TEST_CASE("A buffer lies at the same place whether or not a local array was declared before it") {
    constexpr unsigned line_bytes = 128;
    const auto place = [](bool declares_tile) {
        isa::Program program;
        isa::Builder builder(program);
        const isa::ElementType word = isa::element_type(isa::Type::i32);
        if (declares_tile) {
            builder.add_array(
                {.name = "tile", .space = isa::Space::local, .element = word, .bytes = word.bytes});
        }
        builder.add_array_parameter("data", isa::Parameter::Kind::buffer, isa::Space::global, word);
        std::vector<std::byte> memory(std::size_t{8} * line_bytes);
        const test_support::HandLaunch call(program, {{1}, {1}}, {memory});
        const launch::AddressSpace space(program, call.invocation);
        std::array requests{trace::Request{call.invocation.arguments[0].address / line_bytes + 5}};
        trace::Placement(program, space, line_bytes).apply(requests);
        return requests[0].line;
    };
    CHECK(place(false) == isa::base_address(0) / line_bytes + 5);
    CHECK(place(true) == place(false));
}

} // namespace stagesim::sim::test
