#include "isa/frontends/dsl/source_text.hpp"
#include "isa/program/listing.hpp"
#include "tests/support/catch.hpp"

#include <stagesim/dsl.hpp>

#include <optional>

#include <regex>

namespace {

using namespace stagesim::dsl;

/// The mnemonics, without address arithmetic and the final exit.
template <class Body>
std::string mnemonics(Body body) {
    const stagesim::Kernel kernel = record("k", "a", body);
    std::string text;
    for (const stagesim::isa::Instruction* instruction : flatten(kernel.program())) {
        if (const std::string word = mnemonic(*instruction); word != "lea" && word != "exit") {
            text += (text.empty() ? "" : " ") + word;
        }
    }
    return text;
}

/// The line of the call, as an error names it.
std::string line(unsigned ahead, std::source_location where = std::source_location::current()) {
    return "recording_test.cpp:" + std::to_string(where.line() + ahead) + ":";
}

} // namespace

TEST_CASE("every access is recorded where it is written") {
    CHECK(mnemonics([](Global<int> a) {
              a[0] = 1;
              a[0] = 1;
          }) == "st.global st.global");
    CHECK(mnemonics([](Global<int> a) { a[0] += 1; }) == "ld.global add st.global");
    CHECK(mnemonics([](Global<int> a) { [[maybe_unused]] auto unused = a[0]; }) == "ld.global");
    CHECK(mnemonics([](Global<int> a) { atomic_add(&a[0], 1); }) == "atomic.global.add");
    CHECK(mnemonics([](Global<int> a) {
              auto early = a[0];
              barrier();
              a[1] = early + early;
          }) == "ld.global barrier add st.global");
    CHECK(mnemonics([](Global<int> a) {
              auto first = a[0];
              auto second = atomic_add(a, 1);
              a[1] = second + first;
          }) == "ld.global atomic.global.add add st.global");
}

TEST_CASE("vector accesses keep their width and alignment") {
    CHECK(mnemonics([](Global<float> a) { vstore4(vload4(0, a), 1, a); }) == "vload4.global vstore4.global");
    const std::string listing = record("k", "a", [](Global<float> a) {
                                    auto wide = pointer_cast<float4>(a);
                                    wide[0] = wide[1];
                                    wide[2].z() = wide[3].y();
                                }).listing();
    CHECK_THAT(listing, ContainsSubstring("ld.global.v4.f32 [&a+16]") &&
                            ContainsSubstring("ld.global.f32 [&a+48+4]") &&
                            ContainsSubstring("st.global.f32 [&a+32+8]"));
}

TEST_CASE("a product is fused within its expression, and only there") {
    const auto arithmetic = [](auto expression) {
        return mnemonics([&](Value<float> x) { expression(x); });
    };
    using X = const Value<float>&;
    CHECK(arithmetic([](X x) { return x * x + x; }) == "fma");
    CHECK(arithmetic([](X x) { return x + 2 * x; }) == "fma");
    CHECK(arithmetic([](X x) { return x * x - 1; }) == "fma");
    CHECK(arithmetic([](X x) { return x - x * x; }) == "fneg fma");
    CHECK(arithmetic([](X x) { return -(x * x) + x; }) == "fneg fma");
    CHECK(arithmetic([](X x) { return x * x + x * 3; }) == "fmul fma");
    CHECK(arithmetic([](X x) {
              auto product = x * x;
              return product + x;
          }) == "fmul fadd");
    CHECK(arithmetic([](X x) { return x * x + cast<double>(x); }) == "fmul cvt.f cvt.f fadd");
}

TEST_CASE("each instruction has the line of its statement") {
    const unsigned first = __LINE__ + 2;
    const stagesim::Kernel kernel = record("k", "a", [](Global<int> a) {
        Var<int> n = a[0];
        Var<int> m = 1;
        m = n;
        ++m;
        a[1] = !m;
    });
    std::vector<unsigned> lines;
    for (const stagesim::isa::Instruction* instruction : flatten(kernel.program())) {
        lines.push_back(kernel.program().locations[instruction->location].line - first);
    }
    lines.pop_back();
    CHECK(lines == std::vector<unsigned>{0, 1, 2, 3, 4, 4, 4, 4});
}

TEST_CASE("arrays of variables on one line keep their own names") {
    const stagesim::Kernel kernel = record("k", "out", [](Global<int> out) {
        Var<int> a[2], b[2]; // NOLINT(readability-isolate-declaration): this is what is tested.
        a[0] = 10;
        a[1] = 11;
        b[0] = 20;
        b[1] = 21;
        out[0] = a[0] + a[1] + b[0] + b[1];
    });
    CHECK_THAT(kernel.listing(),
               ContainsSubstring("%a_1.1 = mov.i32 11") && ContainsSubstring("%b_0.2 = mov.i32 20"));
}

TEST_CASE("braces give variables zeros, as in C") {
    // Within a macro's brackets, a compiler gives every variable the macro's own line.
    const auto zeros = [](Global<float> a) {
        Var<float> none[2] = {};
        Var<float> rest[2] = {1};
        Var<float> one{};
        std::vector<Var<float>> many(2);
        a[0] = none[1] + rest[1] + one + many[1];
    };
    CHECK_THAT(mnemonics(zeros), !ContainsSubstring("undef"));
    // A container's elements have no names, and borrow none.
    CHECK_THAT(record("k", "a", zeros).listing(),
               ContainsSubstring("%one.2 = mov") && ContainsSubstring("%3 = mov"));
    const auto mixed = [](Global<float> a) {
        // NOLINTNEXTLINE(readability-isolate-declaration): this is what is tested.
        Var<float> first[2] = {}, others[2];
        a[0] = first[1] + others[1];
    };
    CHECK_THAT(mnemonics(mixed), StartsWith("mov undef"));
}

TEST_CASE("values that share a line, or start on the next, have their own names") {
    // clang-format off
    const auto body = [](Global<int> a) {
        auto left = a[0] - 1; auto right = a[1] * 3;
        auto far =
            a[2] ^ 5;
        a[3] = left + right + far;
        printf("%d", far);
    };
    // clang-format on
    const std::string listing = record("k", "a", body).listing();
    for (const char* const definition :
         {R"(%left\.\d+ = sub)", R"(%right\.\d+ = mul)", R"(%far\.\d+ = xor)", "print"}) {
        CHECK(std::regex_search(listing, std::regex(definition)));
    }
}

TEST_CASE("names are read off the source") {
    using Names = std::vector<std::string>;
    const auto names_declared_in = [](std::string_view text) {
        Names names;
        for (const detail::Declarator& declarator : detail::declarators_in(text)) {
            names.push_back(declarator.name);
        }
        return names;
    };
    CHECK(detail::parameter_names("Global<vec<int, 2>> in, const Value<int>& n, Global<int>") ==
          Names{"in", "n", ""});
    CHECK(names_declared_in("  Var<vec<int, 2>> low = f(a, b), high{1}; // x, y = 2") ==
          Names{"low", "high"});
    CHECK(names_declared_in("const auto i = a < b;\r") == Names{"i"});
    CHECK(names_declared_in("sum = 0;").empty());
    CHECK(names_declared_in("Value<int> ").empty());
}

TEST_CASE("a value cannot leave its block or its kernel") {
    std::optional<Value<int>> escaped;
    const std::string where = line(5);
    const auto leaves_block = [&](Global<int> a) {
        If(a[0] > 0) {
            escaped.emplace(a[1]);
        }
        a[2] = *escaped;
    };
    CHECK_THROWS_WITH(mnemonics(leaves_block),
                      ContainsSubstring(where) && ContainsSubstring("Declare a Var before"));
    CHECK_THROWS_WITH(mnemonics([&](Global<int> a) { a[0] = *escaped; }),
                      ContainsSubstring("another kernel"));
    CHECK_THROWS_WITH(local_id(0), ContainsSubstring(line(0)) && ContainsSubstring("inside a kernel"));
}

TEST_CASE("C++ jumps out of a block are refused") {
    const std::string where = line(2);
    const auto returns = [](Global<int> a) {
        If(a[0] > 0) {
            return;
        }
    };
    const auto breaks = [](Global<int> a) {
        For(i, 0, 4) {
            If(a[i] > 0) {
                break;
            }
        }
    };
    const auto continues = [](Global<int> a) {
        for (int i = 0; i < 2; ++i) {
            If(a[i] > 0) {
                continue;
            }
            a[i] = 1;
        }
    };
    CHECK_THROWS_WITH(mnemonics(returns), ContainsSubstring(where) && ContainsSubstring("Write Return"));
    CHECK_THROWS_WITH(mnemonics(breaks), ContainsSubstring("Break"));
    CHECK_THROWS_WITH(mnemonics(continues), ContainsSubstring("write Continue"));
    CHECK_THROWS_WITH(mnemonics([](Global<int>) { Break; }), ContainsSubstring("need a For or a While"));
    CHECK_FALSE(
        detail::has_stray_continue(detail::lines_of("If(c) { // continue\n x = 1;\n}\nif (h) continue;")));
    CHECK_FALSE(detail::has_stray_continue(detail::lines_of("If(c) {\n for (;;) continue;\n}")));
}

TEST_CASE("constants and declarations that cannot be meant are refused") {
    CHECK_THROWS_WITH(mnemonics([](Global<float> a) { a[0] *= 0.1; }), ContainsSubstring("0.1f"));
    CHECK_THROWS_WITH(mnemonics([](Global<int> a) { a[0] = a[1] + (1L << 40); }),
                      ContainsSubstring("cast<long>(x)"));
    CHECK_THROWS_WITH(mnemonics([](Global<uchar> a) { a[0] = 256; }),
                      ContainsSubstring("does not fit in uchar"));
    CHECK_THROWS_WITH(mnemonics([](Global<int4> a) { a[0] = {1, 2, 3}; }),
                      ContainsSubstring("needs 4 components"));
    CHECK_THROWS_WITH(mnemonics([](Global<int4> a) { a[0].s(4) = 1; }),
                      ContainsSubstring("no such component"));
    CHECK_THROWS_WITH(mnemonics([](Global<float> a) { atomic_xor(a, 1); }),
                      ContainsSubstring("integers only"));
    CHECK_THROWS_WITH(mnemonics([](Global<int>) { local_id(3); }), ContainsSubstring("0, 1 or 2"));
    CHECK_THROWS_WITH(mnemonics([](Global<int>) { Local<int> none("none", 0); }),
                      ContainsSubstring("positive size"));
    CHECK_THROWS_WITH(mnemonics([](Global<int>) { default_argument("b", "1"); }),
                      ContainsSubstring("It has: a"));
}

TEST_CASE("runaway unrolling is charged to the line that records most") {
    const std::string where = line(3);
    const auto unrolls = [](Global<int> a) {
        for (int i = 0; i < 1000; ++i) {
            a[i] = a[i] * a[i] + a[i] / 3;
            barrier();
        }
    };
    for (std::uint64_t limit = 100; limit < 110; ++limit) {
        CHECK_THROWS_WITH(record("k", "a", unrolls, limit),
                          ContainsSubstring(where) && ContainsSubstring("For(i, 0, n)"));
    }
}
