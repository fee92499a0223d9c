#include "tools/dev/piglit/test_file.hpp"

#include "isa/program/builder.hpp"
#include "isa/program/evaluate.hpp"
#include "sim/inputs/text.hpp"
#include "sim/launch/invocation.hpp"

#include <stagesim/error.hpp>

#include <algorithm>
#include <fmt/format.h>
#include <iterator>
#include <sstream>

namespace stagesim::tools::piglit {
namespace {

using Section = std::multimap<std::string, std::string, std::less<>>;

std::vector<std::string> words_of(const std::string& text) {
    std::istringstream stream(text);
    return {std::istream_iterator<std::string>(stream), {}};
}

/// The [config] section, then each [test].
std::vector<Section> read_sections(std::string_view text) {
    std::vector<Section> sections;
    std::string entry;
    for (std::string_view line : sim::inputs::split(text, '\n')) {
        entry += sim::inputs::trim(line.substr(0, line.find('#')));
        if (entry.ends_with('\\')) {
            entry.back() = ' ';
            continue;
        }
        const std::size_t colon = entry.find(':');
        if (entry.starts_with('[')) {
            sections.emplace_back();
        } else if (colon != std::string::npos && !sections.empty()) {
            sections.back().emplace(sim::inputs::trim(entry.substr(0, colon)),
                                    sim::inputs::trim(entry.substr(colon + 1)));
        }
        entry.clear();
    }
    if (sections.empty()) {
        throw Error("it has no [config] section");
    }
    return sections;
}

std::string value_of(const Section& section, std::string_view key, const std::string& otherwise = {}) {
    const auto found = section.find(key);
    return found == section.end() ? otherwise : found->second;
}

isa::ElementType element_named(const std::string& name) {
    using enum isa::Type;
    for (const isa::Type type : {i8, i16, i32, i64, f16, f32, f64}) {
        for (const unsigned components : {1, 2, 3, 4, 8, 16}) {
            isa::ElementType element = isa::element_type(type, name.starts_with('u'), components);
            if (element.name == name) {
                return element;
            }
        }
    }
    throw Error(fmt::format("the type {} is unknown", name));
}

/// As in C, a number that does not fit wraps around, or becomes infinite.
std::uint64_t bits_of_number(const std::string& word, isa::Type type) {
    if (isa::is_float(type)) {
        return isa::float_bits(type, std::strtod(word.c_str(), nullptr));
    }
    return std::strtoull(word.c_str(), nullptr, 0) & isa::value_mask(type);
}

/// Such as "0 buffer float4[2] repeat 1 2 tolerance 4 ulp".
std::pair<std::size_t, TestArgument> read_argument(const std::string& text) {
    const std::vector<std::string> words = words_of(text);
    const std::size_t type_position = words.at(1) == "buffer" ? 2 : 1;
    const std::string& type = words.at(type_position);
    const std::size_t bracket = type.find('[');
    TestArgument argument{.element = element_named(type.substr(0, bracket))};
    if (bracket != std::string::npos) {
        argument.length = std::stoul(type.substr(bracket + 1));
    }
    const auto tolerance = std::ranges::find(words, "tolerance");
    if (words.end() - tolerance > 1) {
        argument.tolerance = std::stod(tolerance[1]);
        argument.tolerance_is_in_ulps = words.back() == "ulp";
    }
    std::vector<std::string> numbers(words.begin() + type_position + 1, tolerance);
    std::erase_if(numbers, [](const std::string& word) {
        return word == "repeat" || word == "NULL" || word == "random";
    });
    const std::vector<isa::Field>& fields = argument.element.fields;
    for (std::size_t index = 0; !numbers.empty() && index < argument.length * fields.size(); ++index) {
        argument.values.push_back(bits_of_number(numbers[index % numbers.size()], fields.front().type));
    }
    return {sim::inputs::parse_count(words.front()), std::move(argument)};
}

Extent read_extent(const std::string& text, unsigned dimensions, std::uint64_t otherwise = 1) {
    const std::vector<std::string> words = words_of(text);
    const auto along = [&](unsigned dimension) {
        return dimension < dimensions ? sim::inputs::parse_count(words.at(dimension)) : otherwise;
    };
    return {along(0), along(1), along(2)};
}

Test read_test(const Section& section, const Section& config) {
    const auto setting = [&](std::string_view key, const std::string& otherwise = {}) {
        return value_of(section, key, value_of(config, key, otherwise));
    };
    Test test{.name = value_of(section, "name"), .kernel = setting("kernel_name")};
    Launch& launch = test.launch;
    launch.dimensions = sim::inputs::parse_count(setting("dimensions", "1"));
    launch.global = read_extent(setting("global_size", "1 1 1"), launch.dimensions);
    launch.offset = read_extent(setting("global_offset", "0 0 0"), launch.dimensions, 0);
    // Without a size the choice is the implementation's, and some tests race in any group larger than one.
    launch.local = read_extent(setting("local_size", "1 1 1"), launch.dimensions);
    for (const auto& [key, value] : section) {
        if (key == "arg_in" || key == "arg_out") {
            (key == "arg_in" ? test.inputs : test.outputs).insert(read_argument(value));
        }
    }
    return test;
}

std::vector<std::string> defines_among(const std::vector<std::string>& options) {
    std::vector<std::string> defines;
    for (std::size_t index = 0; index < options.size(); ++index) {
        if (options[index].starts_with("-D")) {
            defines.push_back(options[index] == "-D" ? options.at(++index) : options[index].substr(2));
        }
    }
    return defines;
}

} // namespace

TestFile read_test_file(const std::filesystem::path& path) {
    const std::string text = sim::inputs::read_text(path);
    std::string_view description = text;
    if (path.extension() == ".cl") {
        description.remove_prefix(std::min(description.find("/*!"), description.size()));
        description = description.substr(0, description.find("!*/"));
    }
    const std::vector<Section> sections = read_sections(description);
    const Section& config = sections.front();
    if (config.contains("device_regex")) {
        return {.exclusion = "it is for AMD's devices"};
    }
    if (text.find("image2d_t") != std::string::npos || text.find("sampler_t") != std::string::npos) {
        return {.exclusion = "it tests images or samplers"};
    }
    // Sources that several tests share end in .inc.
    const std::filesystem::path source =
        path.parent_path() / value_of(config, "program_source_file", path.filename());
    TestFile file{.source = std::filesystem::path(source).replace_extension(".cl"),
                  .options = {.defines = defines_among(words_of(value_of(config, "build_options"))),
                              .text = sim::inputs::read_text(source)}};
    for (const Section& section : std::span(sections).subspan(1)) {
        const Test& test = file.tests.emplace_back(read_test(section, config));
        if (test.launch.local.x > sim::launch::largest_group) {
            return {.exclusion = "it is meant to be skipped"};
        }
    }
    return file;
}

} // namespace stagesim::tools::piglit
