// The values of CUDA's packed and rounded intrinsics.

#include "isa/program/library_semantics.hpp"
#include "tests/isa/frontends/clang/kernels.hpp"
#include "tests/isa/references.hpp"

#include <map>

namespace stagesim::test::references {
namespace {

/// Each key is an expression in the words a, b and c, or in one of the views of them that the kernel
/// declares.
using Expressions = std::map<std::string, Reference>;
using OfParts = std::function<Number(Number, Number, Number)>;

constexpr const char* kernel_start = R"(
    #include <cuda_bf16.h>
    using Bits = unsigned long long;
    template <class T> __device__ T as(Bits bits) { return *(T*)&bits; }
    template <class T> __device__ Bits bits_of(T value) { Bits bits = 0; *(T*)&bits = value; return bits; }
    __global__ void k(const Bits* in, Bits* out) {
        in += 3 * threadIdx.x;
        const unsigned a = in[0], b = in[1], c = in[2];
        const int sa = a, sb = b, sc = c;
        const float fa = as<float>(a), fb = as<float>(b), fc = as<float>(c);
        const double da = as<double>(in[0]), db = as<double>(in[1]), dc = as<double>(in[2]);
        const Pair pa = as<Pair>(a), pb = as<Pair>(b), pc = as<Pair>(c);
        bool high, low;
        float sine, cosine;
)";

void check_expressions(const Expressions& expressions, const std::string& pair_type = "half2") {
    std::string text = kernel_start;
    std::size_t length = 0;
    for (const auto& entry : expressions) {
        text += "out[" + std::to_string(length) + " + threadIdx.x] = bits_of((" + entry.first + "));\n";
        length += sample_count;
    }
    const Kernel kernel = import_kernel("k.cu", {.defines = {"Pair=" + pair_type}, .text = text + "}"});
    std::vector<Bits> in = all_operands();
    std::vector<Bits> out(length);
    const Report report = check_group(kernel, {{"in", in}, {"out", out}}, sample_count);
    INFO(to_text(report));
    REQUIRE(report.is_clean());
    std::span<const Bits> rest = out;
    for (const auto& [expression, reference] : expressions) {
        check_agreement(expression, reference, rest);
        rest = rest.subspan(sample_count);
    }
}

/// Adds the SIMD intrinsics that have a form for signed parts and one for unsigned parts.
void add_simd_of_either_sign(Expressions& expressions, Parts parts) {
    const std::string ending = (parts.is_signed ? "s" : "u") + std::to_string(parts.count()) + "(a, b)";
    const std::string saturating = (parts.is_signed ? "ss" : "us") + ending.substr(1);
    expressions["__vadd" + saturating] =
        parts.each([=](Number a, Number b, Number) { return parts.clamp(a + b); });
    expressions["__vsub" + saturating] =
        parts.each([=](Number a, Number b, Number) { return parts.clamp(a - b); });
    expressions["__vavg" + ending] =
        parts.each([](Number a, Number b, Number) { return std::lround((a + b) / 2.0); });
    expressions["__vmax" + ending] = parts.each([](Number a, Number b, Number) { return std::max(a, b); });
    expressions["__vmin" + ending] = parts.each([](Number a, Number b, Number) { return std::min(a, b); });
    expressions["__vabsdiff" + ending] = distances(parts);
    expressions["__vsad" + ending] = sum_of_distances(parts, false);

    const std::map<std::string, std::function<bool(Number, Number)>> comparisons{
        {"lt" + ending, std::less()},
        {"le" + ending, std::less_equal()},
        {"gt" + ending, std::greater()},
        {"ge" + ending, std::greater_equal()},
        {"eq" + ending.substr(1), std::equal_to()},
        {"ne" + ending.substr(1), std::not_equal_to()}};
    for (const auto& entry : comparisons) {
        const auto& holds = entry.second;
        expressions["__vset" + entry.first] =
            parts.each([=](Number a, Number b, Number) { return holds(a, b); });
        expressions["__vcmp" + entry.first] =
            parts.each([=](Number a, Number b, Number) { return -holds(a, b); });
    }
}

TEST_CASE("The SIMD intrinsics work on each part") {
    Expressions expressions;
    for (const Parts parts : {s8, u8, s16, u16}) {
        add_simd_of_either_sign(expressions, parts);
        const auto add = [&](const std::string& name, const std::string& arguments,
                             const OfParts& operation) {
            expressions[(name + std::to_string(parts.count())).append(arguments)] = parts.each(operation);
        };
        if (parts.is_signed) {
            add("__vabs", "(a)", [](Number a, Number, Number) { return std::abs(a); });
            add("__vneg", "(a)", [](Number a, Number, Number) { return -a; });
            add("__vabsss", "(a)", [=](Number a, Number, Number) { return parts.clamp(std::abs(a)); });
            add("__vnegss", "(a)", [=](Number a, Number, Number) { return parts.clamp(-a); });
        } else {
            add("__vadd", "(a, b)", [](Number a, Number b, Number) { return a + b; });
            add("__vsub", "(a, b)", [](Number a, Number b, Number) { return a - b; });
            add("__vhaddu", "(a, b)", [](Number a, Number b, Number) { return (a + b) / 2; });
        }
    }
    check_expressions(expressions);
}

void add_dpx(Expressions& expressions, Parts parts, const std::string& extreme) {
    const std::string type =
        std::string(parts.is_signed ? "_s" : "_u") + (parts.count() == 1 ? "32" : "16x2");
    const auto best = [=](Number a, Number b) {
        return extreme == "max" ? std::max(a, b) : std::min(a, b);
    };
    const auto add = [&](const std::string& name, const std::string& arguments, const OfParts& operation) {
        expressions[name + type + arguments] = parts.each(operation);
    };
    const auto add_relu = [&](const std::string& name, const std::string& arguments,
                              const OfParts& operation) {
        if (parts.is_signed) {
            add(name, "_relu" + arguments,
                [=](Number a, Number b, Number c) { return std::max<Number>(operation(a, b, c), 0); });
        }
    };
    const std::map<std::string, OfParts> of_three{{"__vi" + extreme + "3",
                                                   [=](Number a, Number b, Number c) {
                                                       return best(best(a, b), c);
                                                   }},
                                                  {"__viadd" + extreme, [=](Number a, Number b, Number c) {
                                                       return best(parts.wrap(a + b), c);
                                                   }}};
    for (const auto& [name, operation] : of_three) {
        add(name, "(a, b, c)", operation);
        add_relu(name, "(a, b, c)", operation);
    }
    const OfParts of_two = [=](Number a, Number b, Number) {
        return best(a, b);
    };
    add_relu("__vi" + extreme, "(a, b)", of_two);

    const std::string telling = parts.count() == 1 ? "(a, b, &low)" : "(a, b, &high, &low)";
    add("__vib" + extreme, telling, of_two);
    add("__vib" + extreme, telling + (parts.count() == 1 ? ", low" : ", high << 16 | low"),
        [=](Number a, Number b, Number) { return best(a, b) == a; });
}

TEST_CASE("The DPX intrinsics and the other functions of words agree with their definitions") {
    Expressions expressions{
        {"__funnelshift_l(a, b, c)", funnel_shift(true)},
        {"__funnelshift_r(a, b, c)", funnel_shift(false)},
        {"__funnelshift_lc(a, b, c)", funnel_shift(true, true)},
        {"__funnelshift_rc(a, b, c)", funnel_shift(false, true)},
        {"__builtin_rotateleft32(a, b)",
         u32.each([](std::uint32_t a, Number b, Number) { return std::rotl(a, b % 32); })},
        {"__builtin_rotateright32(a, b)",
         u32.each([](std::uint32_t a, Number b, Number) { return std::rotr(a, b % 32); })},
        {"__builtin_bswap32(a)",
         u32.each([](std::uint32_t a, Number, Number) { return __builtin_bswap32(a); })},
        {"__byte_perm(a, b, c)", permutation(false)},
        {"__sad(sa, sb, c)", sum_of_distances(s32)},
        {"__usad(a, b, c)", sum_of_distances(u32)},
        {"__dp4a(sa, sb, sc)", dot_product(s8, s8)},
        {"__dp4a(a, b, c)", dot_product(u8, u8)},
        {"__dp4a(as<char4>(a), as<char4>(b), sc)", dot_product(s8, s8)},
        {"__dp4a(as<uchar4>(a), as<uchar4>(b), c)", dot_product(u8, u8)},
        {"__dp2a_lo(sa, sb, sc)", dot_product(s16, s8)},
        {"__dp2a_hi(sa, sb, sc)", dot_product(s16, s8, 2)},
        {"__dp2a_lo(a, b, c)", dot_product(u16, u8)},
        {"__dp2a_hi(a, b, c)", dot_product(u16, u8, 2)},
        {"__dp2a_hi(as<short2>(a), as<char4>(b), sc)", dot_product(s16, s8, 2)},
        {"__dp2a_lo(as<ushort2>(a), as<uchar4>(b), c)", dot_product(u16, u8)},
    };
    for (const Parts parts : {s16, u16, s32, u32}) {
        add_dpx(expressions, parts, "max");
        add_dpx(expressions, parts, "min");
    }
    check_expressions(expressions);
}

TEST_CASE("Arithmetic on half and bfloat16 rounds once, alone and in pairs") {
    const auto [name, format] =
        GENERATE(table<std::string, ShortFloat>({{"half", halves}, {"bfloat16", bfloats}}));
    // A # stands for the 2 of the form for pairs, and a @ for the part that the other form takes.
    const std::map<std::string, ShortFloat::Operation> operations{
        {"pa@ + pb@", short_sum},
        {"__hsub#(pa@, pb@)", short_difference},
        {"__hmul#_rn(pa@, pb@)", short_product},
        {"pa@ / pb@",
         [](double a, double b, double) {
             return Exact<double>{a / b};
         }},
        {"__hfma#(pa@, pb@, pc@)", short_fma},
        {"__hfma#_relu(pa@, pb@, pc@)", short_fma_relu},
        {"__hadd#_sat(pa@, pb@)", saturated(short_sum)},
        {"__hsub#_sat(pa@, pb@)", saturated(short_difference)},
        {"__hmul#_sat(pa@, pb@)", saturated(short_product)},
        {"__hfma#_sat(pa@, pb@, pc@)", saturated(short_fma)},
        {"__hmin#(pa@, pb@)", short_minimum},
        {"__hmax#(pa@, pb@)", short_maximum},
        {"-pa@", short_negation},
        {"__habs#(pa@)", short_absolute},
        {"h#floor(pa@)",
         [](double a, double, double) {
             return Exact<double>{std::floor(a)};
         }},
    };
    // 1 + 2^-8 and 1 + 2^-11 are ties of the two types. A float cannot hold what is added to them here.
    const auto near_tie = [format = format](Bits a, Bits, Bits) {
        return format.nearest({1 + std::ldexp(1, -1 - format.fraction_bits) + std::ldexp(s8.at(a, 0), -40)});
    };
    Expressions expressions{{"__floats2" + name + "2_rn(fa, fb)", format.pair_of_floats()},
                            {"__double2" + name + "(1 + 1.0 / (2 << " + std::to_string(format.fraction_bits) +
                                 ") + (signed char)a * 0x1p-40)",
                             {near_tie}}};
    for (const auto& [pattern, operation] : operations) {
        std::string alone;
        std::string paired;
        for (const char letter : pattern) {
            alone += letter == '@' ? ".x" : std::string(letter == '#' ? 0 : 1, letter);
            paired += letter == '#' ? "2" : std::string(letter == '@' ? 0 : 1, letter);
        }
        expressions[alone] = lower_half_of(format.each(operation));
        expressions[paired] = format.each(operation);
    }
    check_expressions(expressions, name == "half" ? "half2" : "nv_bfloat162");
}

TEST_CASE("The rounding intrinsics round as their names say") {
    constexpr std::array suffixes{"_rn", "_rz", "_ru", "_rd"};
    Expressions expressions;
    for (const Direction direction : directions) {
        const auto add = [&](const std::string& name, const char* arguments, const Reference& reference) {
            expressions[name + suffixes[static_cast<int>(direction)] + arguments] = reference;
        };
        for (const std::string name : {"add", "sub", "mul", "div", "rcp", "sqrt"}) {
            const bool is_unary = name == "rcp" || name == "sqrt";
            add("__f" + name, is_unary ? "(fa)" : "(fa, fb)", Directed<float>{direction}[name]);
            add("__d" + name, is_unary ? "(da)" : "(da, db)", Directed<double>{direction}[name]);
        }
        add("__fmaf", "(fa, fb, fc)", Directed<float>{direction}["fma"]);
        add("__fma", "(da, db, dc)", Directed<double>{direction}["fma"]);
    }
    check_expressions(expressions);
}

TEST_CASE("The functions that give two results give those of the single ones") {
    const auto of_float = [](double (*function)(double)) {
        return on_reals<float>([=](float a, float, float) { return static_cast<float>(function(a)); });
    };
    check_expressions(
        {{"sincospif(fa, &sine, &cosine), sine", of_float(isa::semantics::sine_of_half_turns)},
         {"sincospif(fa, &sine, &cosine), cosine", of_float(isa::semantics::cosine_of_half_turns)},
         {"sincosf(fa, &sine, &cosine), cosine", of_float([](double a) { return std::cos(a); })}});
}

} // namespace
} // namespace stagesim::test::references
