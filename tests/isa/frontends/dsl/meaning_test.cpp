#include "tests/isa/frontends/dsl/spellings.hpp"
#include "tests/support/catch.hpp"

#include <stagesim/dsl.hpp>
#include <stagesim/stagesim.hpp>

#include <bit>
#include <numeric>
#include <random>

namespace {

using namespace stagesim::dsl;
using Ints = std::vector<int>;

/// The buffer after a clean run by one group.
template <class T, class Body>
std::vector<T> after(std::vector<T> buffer, std::uint64_t items, Body body) {
    const stagesim::Report report = stagesim::check(record("k", "a", body), {{"a", buffer}},
                                                    {.launch = {{{items}, {items}}}, .advises = false});
    INFO(to_text(report));
    REQUIRE(report.is_clean());
    return buffer;
}

/// One generic lambda, run by C++ and as a kernel, on random operands that cannot overflow a signed type.
template <class A, class B, class Formula>
void agrees_with_cpp(Formula formula) {
    constexpr std::size_t items = 32;
    constexpr long span = 20001;
    std::mt19937 random(1);
    std::vector<long> buffer(3 * items);
    for (long& number : buffer) {
        number = (static_cast<long>(random() % span) - span / 2) | 1;
    }
    const std::vector<long> results = after(buffer, items, [&](Global<long> a) {
        auto own = a + 3 * local_id(0);
        own[2] = cast<long>(formula(cast<A>(own[0]), cast<B>(own[1])));
    });
    for (std::size_t first = 0; first < buffer.size(); first += 3) {
        CHECK(results[first + 2] ==
              static_cast<long>(formula(static_cast<A>(buffer[first]), static_cast<B>(buffer[first + 1]))));
    }
}

template <class A, class B>
void operators_agree_with_cpp() {
    agrees_with_cpp<A, B>([](auto x, auto y) { return (x + y) * 3 - x * y + x / y - x % y; });
    agrees_with_cpp<A, B>([](auto x, auto y) { return (x >> (y & 7)) ^ (~x & y) ^ (1L << (y & 31)) ^ -y; });
    agrees_with_cpp<A, B>(
        [](auto x, auto y) { return (x - y > 0) + 2 * (x - y <= 9) + 4 * (!x || (y > 5 && x != 3)); });
}

} // namespace

TEST_CASE("integers of mixed types behave as in C++") {
    operators_agree_with_cpp<int, int>();
    operators_agree_with_cpp<int, uint>();
    operators_agree_with_cpp<uint, long>();
    operators_agree_with_cpp<uchar, short>();
    operators_agree_with_cpp<signed char, ulong>();
}

TEST_CASE("a fused product is rounded once") {
    const float near_one = 1 + 0x1p-12F;
    const std::vector<float> results = after(std::vector<float>{near_one, 0, 0, 1}, 1, [](Global<float> a) {
        auto x = a[0];
        auto product = x * x;
        a[1] = x * x - 1;
        a[2] = product - 1;
        a[3] -= x * x;
    });
    CHECK(results == std::vector<float>{near_one, 0x1p-11F + 0x1p-24F, 0x1p-11F, -0x1p-11F - 0x1p-24F});
}

TEST_CASE("packed and rounded functions agree with their definitions") {
    using namespace stagesim::test::spellings;
    const std::vector<Spelling> all = spellings();
    std::vector<Bits> buffer = all_operands();
    const int operands = static_cast<int>(buffer.size());
    buffer.resize(operands + all.size() * sample_count);
    buffer = after(buffer, 64, [&](Global<ulong> a) { compute_all(all, a, a + operands); });
    check_all(all, std::span(buffer).subspan(operands));
}

TEST_CASE("rounded arithmetic has the line of its call") {
    const Rounded up(Rounding::up);
    const int next_line = __LINE__ + 1;
    const stagesim::Kernel kernel = record("k", "x", [&](Value<float> x) { up.sqrt(x); });
    const std::string listing = kernel.listing();
    const std::size_t root = listing.find("sqrt");
    CHECK(listing.substr(root, listing.find('\n', root) - root).ends_with(" " + std::to_string(next_line)));
}

TEST_CASE("a copy of a variable is independent of it") {
    CHECK(after(Ints(7), 1, [](Global<int> a) {
              Var<int> n = a[0] + 1;
              auto variable = n;
              Value<int> value = n;
              auto converted = cast<int>(n);
              n += 10;
              variable += 100;
              std::swap(n, variable);
              a[0] = n;
              a[1] = variable;
              a[2] = value;
              a[3] = converted;
              a[4] = n++; // NOLINT(bugprone-inc-dec-in-conditions): this is no condition
              a[5] = n;
              Var<uchar> small = 250;
              small += 10;
              a[6] = small;
          }) == Ints{101, 11, 1, 1, 101, 102, 4});
}

TEST_CASE("a swizzle reads all its components before any is assigned") {
    CHECK(after(Ints{1, 2, 3, 4, 0, 0, 0, 0, 0, 0, 0, 0}, 1, [](Global<int> a) {
              auto vectors = pointer_cast<int4>(a);
              Var<int4> v = vectors[0];
              v = v.swizzle<3, 2, 1, 0>();
              v = v * v.x();
              vectors[1] = v;
              vectors[0].swizzle<0, 2>() = vectors[0].swizzle<2, 0>();
              v = {v.y(), v.x(), v.w(), v.w()};
              vectors[2] = v;
          }) == Ints{3, 2, 1, 4, 16, 12, 8, 4, 12, 16, 4, 4});
}

TEST_CASE("a condition guards the loads to its right") {
    CHECK(after(Ints{5, 0, 0, 0}, 4, [](Global<int> a) {
              auto far = local_id(0) * 1000;
              auto is_first = far == 0;
              auto guarded =
                  (is_first && a[far] > 0) + 2 * (far > 0 || a[far] < 0) + 4 * (false && a[far + 9] > 0);
              auto chosen = select(is_first, a[far], 100) + select(!is_first, 0, 10 / (1 - min(far, 1)));
              barrier();
              a[local_id(0)] = guarded + chosen;
          }) == Ints{16, 102, 102, 102});
}

TEST_CASE("loops and branches follow each work-item") {
    CHECK(after(Ints(4), 4, [](Global<int> a) {
              auto i = local_id(0);
              Var<int> digits = 0;
              For(k, 6, 0, -1) {
                  If(k == i + 3) {
                      Continue;
                  }
                  Else If(k == i) {
                      Break;
                  }
                  digits = digits * 10 + k;
              }
              While(true) {
                  a[i] = digits;
                  If(digits < 1000) {
                      Return;
                  }
                  digits /= 100;
              }
          }) == Ints{654, 65, 643, 54});
}

TEST_CASE("arrays of several dimensions, structs and bit casts have C's layout") {
    struct Pair {
        short low;
        short high[1];
    };
    CHECK(after(Ints(3), 1, [](Global<int> a) {
              Private<int, 3> cube("cube", 2, 3, 4);
              auto one = a[0] + 1;
              cube[one][one + 1][3] = 7;
              a[0] = cube.data()[23];
              pointer_cast<Pair>(a)[one].member(&Pair::high)[0] = 2;
              a[2] = bit_cast<int>(bit_cast<uchar4>(one * 0x01020304).swizzle<3, 2, 1, 0>());
          }) == Ints{7, 0x20000, 0x04030201});
}
