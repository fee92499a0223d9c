#include "tests/support/catch.hpp"

#include <stagesim/dsl.hpp>
#include <stagesim/matchers.hpp>
#include <stagesim/stagesim.hpp>

#include <functional>
#include <set>

// The bounds, lifetimes and alignments of the DSL's arrays. Each kernel's `n` is 8.
namespace stagesim::source_rules_test {
namespace {

using namespace dsl;
using Body = std::function<void(Global<int>&, Value<int>&)>;
using Kinds = std::set<std::string>;

struct Pair {
    int keys[8];
    int values[8];
};

Kinds kinds_in(const Body& body) {
    const Kernel kernel = record("k", "out, n", [&](Global<int> out, Value<int> n) { body(out, n); });
    Kinds kinds;
    for (const Finding& finding :
         check(kernel, {{"out", "zeros:64"}, {"n", 8}}, {.launch = Launch{{1}, {1}}, .advises = false})
             .findings) {
        kinds.insert(finding.kind);
    }
    return kinds;
}

#define KINDS_IN(...)                                                                                        \
    kinds_in([]([[maybe_unused]] Global<int>& out, [[maybe_unused]] Value<int>& n) { __VA_ARGS__; })

const Kinds outside{"out-of-bounds"};
const Kinds misaligned{"misaligned-access"};

TEST_CASE("a row of the DSL has bounds of its own, and a pointer to an element has the array's") {
    CHECK(KINDS_IN(Local<int, 2> tile("tile", 4, 8); tile[1][n] = 1) == outside);
    CHECK(KINDS_IN(Local<int, 2> tile("tile", 4, 8); atomic_add(&tile[n - 8][n], 1)) == outside);
    CHECK(KINDS_IN(Private<int, 3> cube("cube", 2, 4, 8); out[0] = cube[1][n - 9][0]) == outside);
    CHECK(KINDS_IN(Local<int, 2> tile("tile", 4, 8); tile[0][n] = 1; tile.data()[n] = 1; (&tile[1][0])[n] = 1;
                   auto row = tile[1]; row[n] = 1; *(tile[1] + n) = 1)
              .empty());
}

TEST_CASE("a member array of the DSL has bounds of its own") {
    CHECK(KINDS_IN(Local<Pair> pair("pair"); (*pair).member(&Pair::keys)[n] = 1) == outside);
    CHECK(KINDS_IN(auto values = pointer_cast<Pair>(out)[1].member(&Pair::values); *(values + n) = 1) ==
          outside);
    CHECK(KINDS_IN(Local<Pair> pair("pair"); pointer_cast<int>(pair)[n] = 1;
                   pair[0].member(&Pair::keys)[n - 1] = 1)
              .empty());
}

TEST_CASE("a private array of the DSL ends with its block, and is new in each pass") {
    const Body dangling = [](Global<int>& out, Value<int>& n) {
        Var<int*> kept = out;
        If(n > 0) {
            Private<int> own("own", 2);
            own[0] = 1;
            kept = own;
        }
        out[0] = kept[0];
    };
    const Body carried = [](Global<int>& out, Value<int>& /*n*/) {
        For(pass, 0, 2) {
            Private<int> own("own", 2);
            If(pass == 0) {
                own[0] = 1;
            }
            out[pass] = own[0];
        }
    };
    CHECK(kinds_in(dangling) == outside);
    CHECK(kinds_in(carried) == Kinds{"uninitialized-read"});
}

TEST_CASE("the DSL's local arrays lie in order, and a component needs its vector's alignment") {
    CHECK(KINDS_IN(out[0] = pointer_cast<int4>(out + 1)[n].y()) == misaligned);
    CHECK(KINDS_IN(Local<int> three("three", 3); Local<int> tile("tile", 8, Aligned(4));
                   pointer_cast<int4>(tile)[0] = 1) == misaligned);
    CHECK(KINDS_IN(Local<int> tile("tile", 8, Aligned(4)); pointer_cast<int4>(tile)[0] = 1) ==
          Kinds{"lucky-alignment"});
    CHECK(KINDS_IN(Local<int> three("three", 3); Local<int> tile("tile", 8); pointer_cast<int4>(tile)[0] = 1)
              .empty());
    CHECK_THROWS_WITH(KINDS_IN(Local<int> tile("tile", 8, Aligned(12))), ContainsSubstring("power of two"));
}

#undef KINDS_IN

} // namespace
} // namespace stagesim::source_rules_test
