#include "sim/inputs/launch_file.hpp"

#include "isa/program/evaluate.hpp"
#include "sim/inputs/patterns.hpp"
#include "sim/inputs/scalar.hpp"
#include "sim/inputs/text.hpp"

#include <stagesim/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace stagesim::sim::inputs {
namespace {

constexpr std::string_view launch_file_blanks = " \t\r\n\f\v";

/// Hands out the words of a text one by one. "<" and ">" are words, and "#" starts a comment.
class Words {
public:
    explicit Words(std::string_view text) : rest_(text) {}

    /// The next word; empty at the end of the text.
    std::string_view next() {
        skip_blanks();
        const bool is_bracket = rest_.starts_with('<') || rest_.starts_with('>');
        const std::string_view word = rest_.substr(0, is_bracket ? 1 : rest_.find_first_of(" \t\r\n\f\v#<>"));
        rest_.remove_prefix(word.size());
        line_ = word.empty() ? line_ : lines_passed_ + 1;
        return word;
    }

    std::string_view require(std::string_view what) {
        const std::string_view word = next();
        if (word.empty()) {
            throw Error(fmt::format("the file ends before {}", what));
        }
        return word;
    }

    /// The line of the word last returned.
    unsigned line() const { return line_; }

private:
    void skip_blanks() {
        for (bool is_comment = false; !rest_.empty(); rest_.remove_prefix(1)) {
            const char letter = rest_.front();
            const bool ends_line = letter == '\n' || (letter == '\r' && !rest_.starts_with("\r\n"));
            lines_passed_ += ends_line ? 1 : 0;
            is_comment = !ends_line && (is_comment || letter == '#');
            if (!is_comment && launch_file_blanks.find(letter) == std::string_view::npos) {
                return;
            }
        }
    }

    std::string_view rest_;
    unsigned lines_passed_ = 0;
    unsigned line_ = 1;
};

Extent read_extent(Words& words, std::string_view what) {
    const std::string expected = fmt::format("the three numbers of the {}", what);
    const auto number = [&] {
        const std::string_view word = words.require(expected);
        if (word.find_first_not_of("0123456789") != std::string_view::npos) {
            throw Error(fmt::format("expected {}, but found {}", expected, in_quotes(word)));
        }
        return parse_count(word);
    };
    return {number(), number(), number()};
}

std::optional<isa::Field> type_named(std::string_view name) {
    using isa::Type;
    for (const Type type : {Type::i8, Type::i16, Type::i32, Type::i64, Type::f16, Type::f32, Type::f64}) {
        for (const isa::Field field : {isa::Field{type, false}, isa::Field{type, !isa::is_float(type)}}) {
            if (type_name(field) == name) {
                return field;
            }
        }
    }
    return std::nullopt;
}

template <class Value>
void set_once(std::optional<Value>& setting, Value value, std::string_view word) {
    if (setting) {
        throw Error(fmt::format("{} contradicts an earlier word of the same header", in_quotes(word)));
    }
    setting = std::move(value);
}

void read_header_word(LaunchFileArgument& argument, std::string_view word) {
    const std::string value(word.substr(word.find('=') + 1));
    if (word.starts_with("size=")) {
        set_once(argument.bytes, parse_count(value), word);
    } else if (word.starts_with("fill=")) {
        set_once(argument.fill, value, word);
    } else if (word.starts_with("range=")) {
        set_once(argument.range, value, word);
    } else if (word == "hex") {
        argument.is_hex = true;
    } else if (word == "dump") {
        argument.is_dumped = true;
    } else if (word == "null") {
        argument.is_null = true;
    } else if (word == "noinit") {
        argument.is_uninitialized = true;
    } else if (const std::optional<isa::Field> type = type_named(word)) {
        set_once(argument.type, *type, word);
    } else if (word == "ro" || word == "wo") {
        set_once(argument.permission,
                 word == "ro" ? memory::Permission::read_only : memory::Permission::write_only, word);
    } else {
        throw Error(
            fmt::format("a header cannot hold {}: it takes size=, a type, fill=, range=, noinit, null, "
                        "hex, dump, ro and wo, and ends with '>'",
                        in_quotes(word)));
    }
}

LaunchFileArgument read_argument_header(Words& words) {
    LaunchFileArgument argument{.line = words.line()};
    for (std::string_view word; (word = words.require("the header's '>'")) != ">";) {
        read_header_word(argument, word);
    }
    if (argument.is_null == argument.bytes.has_value()) {
        throw Error("a header needs either size=BYTES or null");
    }
    return argument;
}

void read_launch(Words& words, LaunchFile& file) {
    file.source = words.require("the name of the kernel's source");
    file.kernel = words.require("the name of the kernel");
    file.launch.global = read_extent(words, "global size");
    file.launch.local = read_extent(words, "work-group size");
    file.launch.dimensions = 3;
    for (std::string_view word; !(word = words.next()).empty();) {
        if (word == "<") {
            file.arguments.push_back(read_argument_header(words));
        } else if (file.arguments.empty()) {
            throw Error(fmt::format("expected a header such as <size=4>, but found {}", in_quotes(word)));
        } else {
            file.arguments.back().values.append(word).append(" ");
        }
    }
}

isa::Field number_type(const LaunchFileArgument& argument, const isa::Parameter& parameter) {
    const isa::Field first = element_of(parameter).fields[0];
    return argument.type.value_or(isa::Field{first.type, first.is_unsigned});
}

long double number_value(std::uint64_t bits, const isa::Field& field) {
    if (isa::is_float(field.type)) {
        return isa::float_value(field.type, bits);
    }
    return field.is_unsigned ? static_cast<long double>(bits) : isa::sign_extend(bits, field.type);
}

Recipe range_recipe(const LaunchFileArgument& argument, const isa::Field& field, std::uint64_t count) {
    const std::vector<std::string_view> parts = split(*argument.range, ':');
    if (parts.size() != 3) {
        throw Error("write a range as range=FIRST:STEP:LAST");
    }
    const std::uint64_t first = parse_scalar(parts[0], field, argument.is_hex);
    const std::uint64_t step = parse_scalar(parts[1], field, argument.is_hex);
    const std::uint64_t last = parse_scalar(parts[2], field, argument.is_hex);
    const long double stride =
        number_value(step, {field.type, field.is_unsigned && !parts[1].starts_with('-')});
    const long double steps = (number_value(last, field) - number_value(first, field)) / stride;
    // A step such as 0.1 is not exact in binary, so a range of floats may fall just short of its end.
    const long double slack = isa::is_float(field.type) ? std::min(steps * 1e-6L, 0.5L) : 0;
    if (!(std::floor(steps + slack) + 1 == static_cast<long double>(count))) {
        throw Error(fmt::format("range={} does not give the {} values that size={} holds", *argument.range,
                                count, *argument.bytes));
    }
    return {.bytes = *argument.bytes, .fill = [=](std::span<std::byte> memory) {
                fill_steps(memory, field.type, first, step);
            }};
}

Recipe listed_recipe(const LaunchFileArgument& argument, const isa::Field& field, std::uint64_t count) {
    const auto listed = static_cast<std::uint64_t>(std::ranges::count(argument.values, ' '));
    if (listed != count) {
        throw Error(fmt::format("size={} holds {} values of the type {}, but {} follow; fill=V or range= can "
                                "stand for them",
                                *argument.bytes, count, type_name(field), listed));
    }
    std::vector<std::byte> bytes(*argument.bytes);
    Words words(argument.values);
    for (std::size_t at = 0; at < bytes.size(); at += isa::size_of(field.type)) {
        store_field(&bytes[at], field, parse_scalar(words.next(), field, argument.is_hex));
    }
    return {.bytes = *argument.bytes, .fill = [bytes = std::move(bytes)](std::span<std::byte> memory) {
                std::ranges::copy(bytes, memory.begin());
            }};
}

Recipe contents_recipe(const LaunchFileArgument& argument, const isa::Field& field) {
    const unsigned size = isa::size_of(field.type);
    if (*argument.bytes % size != 0) {
        throw Error(fmt::format("size={} is not a multiple of the {} bytes of one {}", *argument.bytes, size,
                                type_name(field)));
    }
    if (argument.range) {
        return range_recipe(argument, field, *argument.bytes / size);
    }
    if (!argument.fill && !argument.is_uninitialized) {
        return listed_recipe(argument, field, *argument.bytes / size);
    }
    const std::uint64_t bits = argument.fill ? parse_scalar(*argument.fill, field, argument.is_hex) : 0;
    if (bits == 0) {
        return {.bytes = *argument.bytes};
    }
    return {.bytes = *argument.bytes, .fill = [=](std::span<std::byte> memory) {
                store_field(memory.data(), field, bits);
                repeat_first(memory, size);
            }};
}

Recipe argument_recipe(const LaunchFileArgument& argument, const isa::Parameter& parameter) {
    using Kind = isa::Parameter::Kind;
    const std::array sources{argument.fill.has_value(), argument.range.has_value(), argument.is_uninitialized,
                             argument.is_null, !argument.values.empty()};
    if (std::ranges::count(sources, true) > 1) {
        throw Error("give only one of fill=, range=, noinit, null and listed values");
    }
    if (parameter.kind != Kind::buffer &&
        (argument.is_null || argument.is_dumped || argument.is_uninitialized)) {
        throw Error("null, dump and noinit are for global and constant buffers only");
    }
    if (argument.is_null) {
        return {.address = 0};
    }
    if (parameter.kind == Kind::local_buffer) {
        if (!argument.values.empty()) {
            throw Error("local memory takes a size, but no values");
        }
        return {.bytes = *argument.bytes};
    }
    const isa::ElementType element = element_of(parameter);
    if (parameter.kind != Kind::buffer && *argument.bytes != element.bytes) {
        throw Error(fmt::format("one {} has size={}, not {}", element.name, element.bytes, *argument.bytes));
    }
    Recipe recipe = contents_recipe(argument, number_type(argument, parameter));
    if (parameter.kind == Kind::buffer) {
        recipe.permission = argument.permission.value_or(recipe.permission);
        recipe.is_unwritten = argument.is_uninitialized;
    }
    if (parameter.kind != Kind::scalar) {
        return recipe;
    }
    std::uint64_t bits = 0;
    if (recipe.fill) {
        recipe.fill(std::as_writable_bytes(std::span(&bits, 1)).first(recipe.bytes));
    }
    return {.bits = bits};
}

} // namespace

LaunchFile parse_launch_file(std::string_view text, std::string name) {
    if (text.find('\0') != std::string_view::npos) {
        throw Error(fmt::format("{} is not plain text: save it as UTF-8", name));
    }
    LaunchFile file{.name = std::move(name)};
    Words words(text);
    try {
        read_launch(words, file);
    } catch (const Error& error) {
        throw Error(fmt::format("{}:{}: {}", file.name, words.line(), error.what()));
    }
    return file;
}

LaunchFile read_launch_file(const std::filesystem::path& path) {
    LaunchFile file = parse_launch_file(read_text(path), path.string());
    std::error_code ignored;
    if (const auto beside = path.parent_path() / file.source; std::filesystem::exists(beside, ignored)) {
        file.source = beside;
    } else if (!std::filesystem::exists(file.source, ignored)) {
        throw Error(
            fmt::format("{} names the source {}, which is neither beside it nor in the working directory",
                        file.name, in_quotes(file.source.string())));
    }
    return file;
}

Recipe launch_file_recipe(const LaunchFile& file, std::string_view kernel,
                          std::span<const isa::Parameter> parameters, std::size_t position) {
    if (file.arguments.size() != parameters.size()) {
        throw Error(fmt::format("{} has {} <...> headers, but {} has {} parameters: give one header for each",
                                file.name, file.arguments.size(), kernel, parameters.size()));
    }
    const LaunchFileArgument& argument = file.arguments[position];
    const isa::Parameter& parameter = parameters[position];
    try {
        return argument_recipe(argument, parameter);
    } catch (const Error& error) {
        throw Error(
            fmt::format("{}:{}: argument {}: {}", file.name, argument.line, parameter.name, error.what()));
    }
}

std::string dump_text(const LaunchFileArgument& argument, const isa::Parameter& parameter,
                      std::span<const std::byte> memory) {
    const isa::Field field = number_type(argument, parameter);
    const unsigned size = isa::size_of(field.type);
    std::string text = fmt::format("\nArgument '{}': {} bytes\n", parameter.name, memory.size());
    for (std::size_t index = 0; index < memory.size() / size; ++index) {
        text += fmt::format("  {}[{}] = {}\n", parameter.name, index,
                            scalar_text(load_field(&memory[index * size], field), field, argument.is_hex));
    }
    return text + "\n";
}

} // namespace stagesim::sim::inputs
