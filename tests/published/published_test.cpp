// Holds the older devices to figures that their makers published. `test_published -s` prints the predictions.
#include "tests/support/catch.hpp"

#include <stagesim/import.hpp>
#include <stagesim/stagesim.hpp>

#include <fmt/format.h>

namespace stagesim {
namespace {

constexpr double tolerance = 0.25;
/// Figures that differ by less are not ranked.
constexpr double distinct = 1.1;

struct Figure {
    std::string kernel;
    /// In GB/s.
    double published = 0;
    Launch launch;
    Arguments arguments;
};

/// `bytes` is what the source counts for one launch.
void check_figures(const std::string& file, const std::string& device, double bytes,
                   const std::vector<Figure>& figures) {
    std::vector<double> predicted;
    for (const Figure& figure : figures) {
        const Kernel kernel = import_kernel("tests/published/kernels/" + file, {.kernel = figure.kernel});
        const Report report =
            profile(kernel, figure.arguments, {.launch = figure.launch, .device = device, .advises = false});
        const double rate = predicted.emplace_back(bytes / report.profile->seconds / 1e9);
        INFO(fmt::format("{}: published {} GB/s, predicted {:.1f} ({:+.0f}%)", figure.kernel,
                         figure.published, rate, 100 * (rate / figure.published - 1)));
        CHECK(std::abs(rate / figure.published - 1) <= tolerance);
    }
    for (std::size_t fast = 0; fast < figures.size(); ++fast) {
        for (std::size_t slow = 0; slow < figures.size(); ++slow) {
            if (figures[fast].published > distinct * figures[slow].published) {
                INFO(figures[fast].kernel << " should beat " << figures[slow].kernel);
                CHECK(predicted[fast] > predicted[slow]);
            }
        }
    }
}

Arguments buffers(std::uint64_t in, std::uint64_t out) {
    return {{"in", fmt::format("zeros:{}", in)}, {"out", fmt::format("zeros:{}", out)}};
}

} // namespace

TEST_CASE("Harris's seven reductions on a G80") {
    constexpr std::uint64_t count = 1 << 22;
    constexpr std::uint64_t threads = 128;
    const auto step = [&](const char* kernel, double published, std::uint64_t blocks) {
        return Figure{kernel, published, Launch::grid({blocks}, {threads}, 4 * threads),
                      buffers(count, blocks)};
    };
    Figure last = step("many_elements", 62.671, 64);
    last.arguments.emplace("count", count);
    check_figures("reductions.cu", "g80", 4 * count,
                  {step("modulo", 2.083, count / threads), step("strided", 4.854, count / threads),
                   step("sequential", 9.741, count / threads), step("first_add", 17.377, count / threads / 2),
                   step("last_warp", 31.289, count / threads / 2),
                   step("unrolled", 43.996, count / threads / 2), last});
}

TEST_CASE("the offset copy on a G80") {
    constexpr std::uint64_t count = 1 << 22;
    const auto at = [&](int offset, double published) {
        Figure figure{"offset_copy", published, {{count}, {256}}, buffers(count + offset, count + offset)};
        figure.arguments.emplace("offset", offset);
        return figure;
    };
    check_figures("offset_copy.cu", "g80", 8 * count, {at(0, 74), at(1, 7), at(8, 7), at(16, 74)});
}

TEST_CASE("Harris's transposes on a Tesla M2050") {
    constexpr std::uint64_t side = 1024;
    const auto variant = [&](const char* kernel, double published) {
        return Figure{kernel, published, Launch::grid({side / 32, side / 32}, {32, 8}),
                      buffers(side * side, side * side)};
    };
    check_figures("transposes.cu", "examples/devices/tesla_m2050.toml", 8 * side * side,
                  {variant("copy", 105.2), variant("copy_through_tile", 104.6), variant("naive", 18.8),
                   variant("tiled", 51.3), variant("padded", 99.5)});
}

TEST_CASE("AMD's copies on a Radeon HD 5870") {
    constexpr std::uint64_t floats = 1 << 22;
    const auto variant = [&](const char* kernel, double published, std::uint64_t items) {
        return Figure{kernel, published, {{items}, {64}}, buffers(items + 2, items + 2)};
    };
    check_figures("copies.cl", "cypress", 8 * floats,
                  {variant("floats", 96, floats), variant("vectors", 127, floats / 4),
                   variant("complete_path", 18, floats), variant("misaligned", 92, floats),
                   variant("rotated", 93, floats), variant("scrambled", 90, floats)});
}

} // namespace stagesim
