#include "isa/program/image_operations.hpp"
#include "isa/program/image_text.hpp"
#include "tests/isa/export/support.hpp"
#include "tests/support/catch.hpp"
#include "tools/support/process/process.hpp"
#include "tools/support/process/temporary_directory.hpp"

#include <stagesim/stagesim.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <fstream>

// Holds images and samplers against PoCL, by way of an exported host program.
namespace stagesim::images_test {
namespace {

constexpr std::size_t items = 64;

/// A kernel with a parameter for each image or sampler. Each read fills a row of `out`.
struct Trial {
    std::vector<std::string> parameters{"global float4* out"};
    std::vector<std::string> names{"out"};
    std::vector<std::string> arguments{""};
    std::vector<std::string> reads;
    std::string writes;
    std::map<std::string, std::vector<std::uint8_t>> written;

    std::string add(std::string_view type, std::string argument) {
        names.push_back(fmt::format("p{}", names.size()));
        parameters.push_back(fmt::format("{} {}", type, names.back()));
        arguments.push_back(std::move(argument));
        return names.back();
    }

    /// The coordinates lie between the centres and the edges of texels, and also well outside the image.
    Kernel kernel() const {
        std::string body = "int i = get_global_id(0) - get_global_offset(0);\n"
                           "int4 n = (int4)(i, i * 7, i * 13, 0) % 64;\n"
                           "float4 f = (convert_float4(n) - 23.7f) * 0.23f;\n";
        for (std::size_t row = 0; row < reads.size(); ++row) {
            body += fmt::format("out[{} + i] = convert_float4({});\n", row * items, reads[row]);
        }
        return import_kernel("trial.cl", {.text = fmt::format("kernel void trial({}) {{\n{}{}}}\n",
                                                              fmt::join(parameters, ", "), body, writes)});
    }
};

void add_samplers(Trial& trial) {
    std::vector<std::pair<std::string, bool>> samplers;
    for (const char* const filter : {"nearest", "linear"}) {
        for (const std::string_view mode :
             {"clamp", "clamp_to_edge", "clamp,normalized", "clamp_to_edge,normalized", "repeat,normalized",
              "mirrored_repeat,normalized"}) {
            samplers.emplace_back(trial.add("sampler_t", fmt::format("{},{}", filter, mode)),
                                  mode.ends_with("normalized"));
        }
    }
    struct Shape {
        const char* type;
        const char* size;
        const char* place;
        const char* normalized_place;
    };
    // PoCL normalises the layer too, which the specification does not. They agree outside the layers.
    constexpr std::array<Shape, 5> shapes{{
        {"image1d_t", "5", "f.x", "f.x * 0.3f"},
        {"image1d_array_t", "5x3", "f.xy", "(float2)(f.x * 0.3f, 9 * sign(f.y))"},
        {"image2d_t", "5x4", "f.xy", "f.xy * 0.3f"},
        {"image2d_array_t", "5x4x3", "f", "(float4)(f.xy * 0.3f, 9 * sign(f.zw))"},
        {"image3d_t", "5x4x3", "f", "f * 0.3f"},
    }};
    for (const Shape& shape : shapes) {
        const std::string image = trial.add(fmt::format("read_only {}", shape.type),
                                            fmt::format("image:{}:rgba:float:random", shape.size));
        for (const auto& [sampler, is_normalized] : samplers) {
            trial.reads.push_back(fmt::format("read_imagef({}, {}, {})", image, sampler,
                                              is_normalized ? shape.normalized_place : shape.place));
        }
    }
}

void add_format(Trial& trial, isa::ImageFormat format) {
    const isa::ChannelTypeInfo& type = info(format.type);
    const std::string layout = fmt::format("image:8x8:{}:{}", info(format.order).name, type.name);
    const std::string_view suffix = isa::suffix_of(type.color);
    const std::string source = trial.add("read_only image2d_t", layout + ":iota");
    trial.reads.push_back(fmt::format("read_image{}({}, n.xy % 8)", suffix, source));

    constexpr std::array colors{"f * 0.2f", "(n - 30) * n * n", "convert_uint4(n * n * n)"};
    const std::string target = trial.add("write_only image2d_t", layout);
    trial.writes += fmt::format("write_image{}({}, (int2)(i % 8, i / 8), {});\n", suffix, target,
                                colors[static_cast<unsigned>(type.color)]);
    trial.written[target].resize(items * isa::texel_bytes(format));
}

template <class Element>
std::vector<Element> saved(const std::filesystem::path& path, std::size_t count) {
    std::vector<Element> elements(count);
    std::ifstream file(path, std::ios::binary);
    REQUIRE(file.read(reinterpret_cast<char*>(elements.data()), std::span(elements).size_bytes()).good());
    return elements;
}

} // namespace

TEST_CASE("images are read and written as on PoCL, in each shape, format and mode of sampling") {
    Trial trial;
    add_samplers(trial);
    for (const isa::ChannelTypeInfo& type : isa::channel_types) {
        // A host program cannot compute halves.
        if (type.type != isa::ChannelType::half_float) {
            add_format(trial, {isa::ChannelOrder::rgba, type.type});
        }
    }
    for (const isa::ChannelOrder order :
         {isa::ChannelOrder::bgra, isa::ChannelOrder::argb, isa::ChannelOrder::a}) {
        add_format(trial, {order, isa::ChannelType::unorm_int8});
    }
    const Kernel kernel = trial.kernel();
    const Launch launch{.global = {items}, .local = {items / 2}, .offset = {5, 0, 0}};
    std::vector<float> out(4 * items * trial.reads.size());
    trial.arguments[0] = fmt::format("zeros:{}", out.size() / 4);

    Arguments arguments{{"out", out}};
    for (std::size_t index = 1; index < trial.names.size(); ++index) {
        const std::string& name = trial.names[index];
        if (trial.written.contains(name)) {
            arguments.emplace(name, trial.written.at(name));
            arguments.emplace(name + ".layout", trial.arguments[index].substr(isa::image_prefix.size()));
        } else {
            arguments.emplace(name, trial.arguments[index]);
        }
    }
    const Report report = check(kernel, arguments, {.launch = launch, .advises = false});
    INFO(to_text(report));
    REQUIRE(report.findings.empty());

    const tools::process::TemporaryDirectory folder;
    std::ofstream(folder.path() / "host.cpp")
        << export_host_program(kernel.program(), isa::exporting::Language::opencl, launch, trial.arguments);
    const auto result = tools::process::run_process(
        {"sh", "-c", R"(cd "$0" && c++ -std=c++17 host.cpp -lOpenCL && POCL_CACHE_DIR="$0" ./a.out .)",
         folder.path()});
    INFO(result.errors);
    REQUIRE(result.succeeded());

    const std::vector<float> expected = saved<float>(folder.path() / "out.bin", out.size());
    for (std::size_t row = 0; row < trial.reads.size(); ++row) {
        const auto is_close = [](float one, float other) {
            return std::abs(one - other) < 1e-5F;
        };
        const std::span own = std::span(out).subspan(4 * items * row, 4 * items);
        const auto [ours, theirs] =
            std::ranges::mismatch(own, std::span(expected).subspan(4 * items * row), is_close);
        INFO(trial.reads[row]);
        CHECKED_ELSE(ours == own.end()) {
            CAPTURE(ours - own.begin());
            CHECK(*ours == *theirs);
        }
    }
    for (const auto& [name, texels] : trial.written) {
        INFO(name);
        CHECK(texels == saved<std::uint8_t>(folder.path() / (name + ".bin"), texels.size()));
    }
}

} // namespace stagesim::images_test
